import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "./free-port";
import { libraryPath } from "./programs";

export interface PgBouncer {
  /** The same database, through the pooler. */
  url: string;
  stop(): Promise<void>;
}

/** A real PgBouncer on loopback before one database, with its defaults apart from `settings`. */
export async function startPgBouncer(program: string, databaseUrl: string, settings: string[]): Promise<PgBouncer> {
  const url = new URL(databaseUrl);
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), "retrace-pgbouncer-"));
  chmodSync(folder, 0o755);
  const lines = [
    ...["[databases]", `* = host=${url.hostname} port=${url.port} user=${url.username}`],
    ...[
      "[pgbouncer]",
      "listen_addr=127.0.0.1",
      `listen_port=${port}`,
      "unix_socket_dir=",
      "auth_type=any",
      ...settings,
    ],
  ];
  writeFileSync(join(folder, "pgbouncer.ini"), lines.join("\n"));
  // It refuses to run as root.
  const user = process.getuid?.() === 0 ? ["--user=nobody"] : [];
  const child = spawn(program, [...user, join(folder, "pgbouncer.ini")], {
    env: { LD_LIBRARY_PATH: libraryPath("pgbouncer") },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "exit");
  await new Promise<void>((resolve, reject) => {
    let log = "";
    child.stderr.on("data", (chunk) => {
      log += chunk;
      if (log.includes("process up")) resolve();
    });
    exited.then(() => reject(new Error(`PgBouncer stopped:\n${log}`)), reject);
  });
  url.port = String(port);
  return {
    url: url.href,
    async stop() {
      child.kill("SIGKILL");
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}
