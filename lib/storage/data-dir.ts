import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Libsql from "libsql";
import { codeOf, messageOf, UserError } from "@/lib/model/errors";

export function databaseFileIn(dataDir: string): string {
  return join(dataDir, "retrace.db");
}

/** Holds the directory until the returned function is called. The system drops the lock even after SIGKILL. */
export function lockDataDir(dataDir: string): () => void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    const lock = new Libsql(join(dataDir, "lock"));
    lock.exec("pragma journal_mode = off; begin exclusive");
    return () => void lock.close();
  } catch (error) {
    throw new UserError(
      codeOf(error) === "SQLITE_BUSY"
        ? `Another Retrace is using the data directory ${dataDir}; stop it, or choose another with --data-dir.`
        : `The data directory ${dataDir} cannot be written (${codeOf(error) || messageOf(error)}); choose another with --data-dir.`,
    );
  }
}
