import { setImmediate as breathe } from "node:timers/promises";
import { FILES_SCOPE } from "@/lib/model/incident";
import { DAY, type Millis } from "@/lib/model/time";
import { nextChange } from "./changes";
import { expireImports } from "./imports";
import { removeIncidents, removeStrayCursors } from "./incidents";
import { readScopes, removeScope, type StoredScope } from "./inventory";
import { inScopes } from "./rows";
import type { Database, Sql } from "./schema";
import { removeEndedMutes, triagedAmong } from "./triage";

export interface Retention {
  maxAge: number;
  maxBytes: number;
}

/** How long a removal stays readable for web replicas that are catching up. */
export const REMOVALS_KEPT = DAY;

/** Rows for one statement, so that collection is never held up for long. */
const SLICE = 2000;
/** Thinning goes a little below the limit, so that it need not run again at once. */
const THIN_TO = 0.9;

/**
 * Deletes what was stored before the cutoff, in `only` those scopes if they are given. `collecting` names the scopes that
 * this process is writing.
 */
export async function expire(
  database: Database,
  cutoff: Millis,
  now: Millis,
  collecting: Set<string>,
  only?: string[],
): Promise<void> {
  const { sql } = database;
  for (const scope of await readScopes(sql)) {
    if (only && !only.includes(scope.key)) continue;
    // A running collector holds its incidents in memory, and so must be the one to remove them.
    const claim = collecting.has(scope.key) ? null : await database.claim(scope.key);
    if (claim) await expireScope(claim.sql, scope, cutoff, now).finally(claim.release);
  }
  while (await expireEvidence(sql, cutoff, only)) await breathe();

  await sql
    .deleteFrom("marks")
    .where(inScopes(only))
    .where("stored_at", "<", cutoff)
    .where("type", "!=", "note")
    .where(({ not, exists, selectFrom }) =>
      not(exists(selectFrom("incidents").select("incidents.id").whereRef("incidents.id", "=", "marks.incident_id"))),
    )
    .execute();
  await removeEndedMutes(sql, now);
  await sql.deleteFrom("objects").where(inScopes(only)).where("stored_at", "<", cutoff).execute();
  // A cursor must outlive whatever it could read again, or a short retention would count that twice.
  await sql
    .deleteFrom("cursors")
    .where(inScopes(only))
    .where("stored_at", "<", cutoff - DAY)
    .where("incident_id", "is", null)
    .execute();
  await sql
    .deleteFrom("incident_removals")
    .where("stored_at", "<", now - REMOVALS_KEPT)
    .execute();
  await database.shrink();
}

/** A scope that nothing has written since the cutoff goes altogether, once none of its incidents has to stay. */
async function expireScope(sql: Sql, { key, seenAt }: StoredScope, cutoff: Millis, now: Millis): Promise<void> {
  const isAbandoned = seenAt < cutoff;
  const rows = await sql
    .selectFrom("incidents")
    .select("id")
    .where("scope", "=", key)
    .$if(!isAbandoned, (select) => select.where("stored_at", "<", cutoff))
    .execute();
  const old = rows.map(({ id }) => id);
  const triaged = await triagedAmong(sql, old, now);
  if (isAbandoned && triaged.size === 0) return removeScope(sql, key, now);
  const expired = old.filter((id) => !triaged.has(id));
  if (expired.length > 0) {
    await sql.transaction().execute(async (db) => {
      await removeIncidents(db, expired, await nextChange(db), now);
      await removeStrayCursors(db, key);
    });
  }
  if (key === FILES_SCOPE.key) await expireImports(sql, cutoff);
}

/** An exemplar stays for as long as its incident does. Returns whether there may be more. */
async function expireEvidence(sql: Sql, cutoff: Millis, only?: string[]): Promise<boolean> {
  const oldest = sql
    .selectFrom("failures")
    .select("id")
    .where(inScopes(only))
    .where("exemplar", "=", 0)
    .orderBy("id")
    .limit(SLICE);
  const { numDeletedRows } = await sql
    .deleteFrom("failures")
    .where("id", "in", oldest)
    .where("stored_at", "<", cutoff)
    .executeTakeFirst();
  return numDeletedRows > 0;
}

/**
 * Deletes raw evidence, oldest first and exemplars last, until the store fits, or `only` those scopes do. Counts
 * live in the incidents, which are never thinned. Returns whether it fits.
 */
export async function thin(database: Database, maxBytes: number, only?: string[]): Promise<boolean> {
  let used = await database.usedBytes(only);
  if (used <= maxBytes) return true;
  for (const exemplar of [0, 1] as const) {
    let more = true;
    while (more && used > maxBytes * THIN_TO) {
      more = await deleteOldestEvidence(database.sql, exemplar, used - maxBytes * THIN_TO, only);
      used = await database.usedBytes(only);
    }
  }
  await database.shrink();
  return used <= maxBytes;
}

/** Frees about so many bytes. Returns whether any such evidence may be left. */
async function deleteOldestEvidence(sql: Sql, exemplar: 0 | 1, bytes: number, only?: string[]): Promise<boolean> {
  for (let freed = 0; freed < bytes / 2; await breathe()) {
    const oldest = await sql
      .selectFrom("failures")
      .select((row) => ["id", row.fn<number>("length", ["body"]).as("size")])
      .where(inScopes(only))
      .where("exemplar", "=", exemplar)
      .orderBy("id")
      .limit(SLICE)
      .execute();
    let lastId: number | undefined;
    for (const { id, size } of oldest) {
      if (freed >= bytes / 2) break;
      freed += size;
      lastId = id;
    }
    if (lastId === undefined) return false;
    await sql
      .deleteFrom("failures")
      .where(inScopes(only))
      .where("exemplar", "=", exemplar)
      .where("id", "<=", lastId)
      .execute();
  }
  return true;
}
