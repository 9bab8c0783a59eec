import { codeOf, messageOf, UserError } from "@/lib/model/errors";
import { migrate } from "./migrate";
import type { Database } from "./schema";

/** Plain data, so that it can be handed to a thread. */
export type DatabaseLocation = { file: string } | { url: string };

/** Opens a database that `openAndMigrate` has already prepared. */
export async function openDatabase(location: DatabaseLocation): Promise<Database> {
  return "url" in location
    ? (await import("./postgres")).openPostgres(location.url)
    : (await import("./sqlite")).openSqlite(location.file);
}

export async function openAndMigrate(location: DatabaseLocation): Promise<Database> {
  let database: Database | undefined;
  try {
    database = await openDatabase(location);
    await migrate(database);
    return database;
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
  [/^(SQLITE_FULL|ENOSPC|SQLITE_IOERR_SHMSIZE|53100)$/, FULL],
  [/^(SQLITE_CORRUPT|SQLITE_NOTADB|XX001|XX002)/, DAMAGED],
  [/^SQLITE_(READONLY|CANTOPEN|PERM)/, "cannot be written; check its permissions, or choose another --data-dir"],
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
