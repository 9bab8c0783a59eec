import { setImmediate as breathe } from "node:timers/promises";
import { removeScope } from "./inventory";
import type { Database, Sql } from "./schema";
import { withClaim } from "./with-claim";

const SLICE = 500;

/**
 * Removes imported files or the demo at a person's request, which may be their way to free a full disk. A deletion
 * takes room in SQLite's log, so the evidence goes in slices that reuse the room which the log already has.
 */
export function discardScope(database: Database, scope: string): Promise<void> {
  return withClaim(database, scope, (sql) => discardClaimed(database, sql, scope));
}

/** For a caller who holds the scope's claim. */
export async function discardClaimed(database: Database, sql: Sql, scope: string): Promise<void> {
  do {
    await database.checkpoint("passive");
    await breathe();
  } while (await deleteEvidence(sql, scope));
  await removeScope(sql, scope, Date.now());
  await database.checkpoint("passive");
  // The removal stands even so, and retention shrinks the file later.
  await database.shrink().catch(() => {});
}

/** Returns whether there may be more. */
async function deleteEvidence(sql: Sql, scope: string): Promise<boolean> {
  const incidents = sql.selectFrom("incidents").select("id").where("scope", "=", scope);
  const slice = sql.selectFrom("failures").select("id").where("incident_id", "in", incidents).limit(SLICE);
  const { numDeletedRows } = await sql.deleteFrom("failures").where("id", "in", slice).executeTakeFirst();
  return numDeletedRows > 0;
}
