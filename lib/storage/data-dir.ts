import { join } from "node:path";
import { codeOf, UserError } from "@/lib/model/errors";
import { lockFile } from "./file-lock";

const REASONS: Record<string, string> = {
  EEXIST: "is a file, not a folder",
  ENOTDIR: "has a file in its path",
  EROFS: "is on a read-only file system",
  ENOSPC: "is on a full disk",
};

export function databaseFileIn(dataDir: string): string {
  return join(dataDir, "retrace.db");
}

/** Holds the directory until the returned function is called. Null where another Retrace holds it. */
export function tryLockDataDir(dataDir: string): (() => void) | null {
  try {
    return lockFile(join(dataDir, "lock"));
  } catch (error) {
    const reason = REASONS[codeOf(error) ?? ""] ?? "cannot be written";
    throw new UserError(`The data directory ${dataDir} ${reason}; choose another with --data-dir.`);
  }
}

export function lockDataDir(dataDir: string): () => void {
  const unlock = tryLockDataDir(dataDir);
  if (unlock) return unlock;
  throw new UserError(
    `Another Retrace is using the data directory ${dataDir}; stop it, or choose another with --data-dir.`,
  );
}
