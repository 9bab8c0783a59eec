import { codeOf, messageOf, RequestError, UserError } from "@/lib/model/errors";
import { migrate } from "./migrate";
import type { Database } from "./schema";
import { scrubIfRequested } from "./scrub";

/** Plain data, so that it can be handed to a thread. */
export type DatabaseLocation = { file: string } | { url: string };

/** Opens a database that `openAndMigrate` has already prepared, on one connection unless it is `pooled`. */
export async function openDatabase(location: DatabaseLocation, { pooled = false } = {}): Promise<Database> {
  return "url" in location
    ? (await import("./postgres")).openPostgres(location.url, pooled)
    : (await import("./sqlite")).openSqlite(location.file);
}

/** For the first to open a database, who is also the last to close it. */
export async function openAndMigrate(location: DatabaseLocation): Promise<Database> {
  let database: Database | undefined;
  try {
    database = await openDatabase(location, { pooled: true });
    if ("url" in location) await (await import("./postgres")).requireOwnSessions(location.url);
    await migrate(database);
    await scrubIfRequested(database);
    const { checkpoint, close } = database;
    // libsql's close leaves the log as it is, and a copy of the database file alone would then miss what is in it.
    return { ...database, close: () => checkpoint("truncate").then(close) };
  } catch (error) {
    await database?.close();
    const label = database?.label ?? ("file" in location ? `The database ${location.file}` : "The database");
    throw new UserError(explainStorageError(label, error));
  }
}

const FULL = "is on a full disk; free some space, and Retrace carries on from what it has stored";
const DAMAGED = "is damaged and is left as it is; move it aside to start afresh, or restore it from a backup";
const REFUSED = "refused the user name or password; check --database-url";

const EXPLANATIONS: [code: RegExp, explanation: string][] = [
  [/^(SQLITE_FULL|ENOSPC|EDQUOT|SQLITE_IOERR_SHMSIZE|53100)$/, FULL],
  [/^(SQLITE_CORRUPT|SQLITE_NOTADB|XX001|XX002)/, DAMAGED],
  [/^SQLITE_(READONLY|CANTOPEN|PERM)/, "cannot be written; check its permissions, or choose another --data-dir"],
  [/^SQLITE_BUSY/, "is busy, as with a large import; try again when that has finished"],
  [/^(28P01|28000)$/, REFUSED],
  [/^3D000$/, "does not exist; create it with createdb, and Retrace makes its tables"],
  [/^42501$/, "does not let this user create or change tables; make the user its owner"],
  [
    /^(ECONNREFUSED|ECONNRESET|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|EHOSTUNREACH|57P0\d)$/,
    "cannot be reached; check that it is running",
  ],
];

/** One sentence with the cause and the next step. */
export function explainStorageError(label: string, error: unknown): string {
  if (error instanceof UserError) return error.message;
  const explanation = EXPLANATIONS.find(([code]) => code.test(codeOf(error) ?? ""))?.[1];
  return explanation ? `${label} ${explanation}.` : `${label} failed: ${messageOf(error)}.`;
}

/** Whether it is a failure of the database that `explainStorageError` knows the cause of. */
export function isStorageFault(error: unknown): boolean {
  return EXPLANATIONS.some(([code]) => code.test(codeOf(error) ?? ""));
}

/** Has a failure of the work say what is wrong with the database, and not blame the request. */
export function explained<T>({ label }: Database, work: Promise<T>): Promise<T> {
  return work.catch((error) => {
    throw error instanceof UserError ? error : new RequestError("unavailable", explainStorageError(label, error));
  });
}
