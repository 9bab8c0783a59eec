import { execFileSync } from "node:child_process";
import { constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface OsPipe {
  reader: Socket;
  /** A file descriptor, to hand to a child and then close. */
  writer: number;
}

/** The "pipes" of `spawn` are sockets, on which a program that opens /dev/stdout or /dev/stderr fails. */
export function openPipe(): OsPipe {
  const folder = mkdtempSync(join(tmpdir(), "retrace-"));
  try {
    const path = join(folder, "pipe");
    execFileSync("mkfifo", [path]);
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return { writer: openSync(path, "w"), reader: new Socket({ fd, writable: false }) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
