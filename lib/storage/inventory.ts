import type { Scope } from "@/lib/model/incident";
import type { ControllerInfo, ObjectInfo, Source } from "@/lib/model/inventory";
import { qualifiedName, type Ref, sameObject } from "@/lib/model/ref";
import type { Millis } from "@/lib/model/time";
import { nextChange } from "./changes";
import { removeIncidents } from "./incidents";
import { bodiesOf } from "./rows";
import type { Sql } from "./schema";

/** `seenAt` is its last commit; a running collector makes one every few seconds. */
export type StoredScope = Scope & { seenAt: Millis };

const MAX_CHILDREN = 200;

export async function readScopes(sql: Sql): Promise<StoredScope[]> {
  const rows = await sql.selectFrom("scopes").selectAll().orderBy("name").execute();
  return rows.map(({ key, name, type, context, seen_at }) => ({
    key,
    name,
    type,
    ...(context !== null && { context }),
    seenAt: seen_at,
  }));
}

async function readAll<T>(sql: Sql, table: "sources" | "controllers"): Promise<[scope: string, value: T][]> {
  const rows = await sql.selectFrom(table).select(["scope", "body"]).orderBy("scope").orderBy("key").execute();
  return rows.map(({ scope, body }) => [scope, JSON.parse(body) as T]);
}

export function readSources(sql: Sql): Promise<[scope: string, source: Source][]> {
  return readAll(sql, "sources");
}

export function readControllers(sql: Sql): Promise<[scope: string, controller: ControllerInfo][]> {
  return readAll(sql, "controllers");
}

async function readObjects(sql: Sql, scope: string, column: "name" | "owner_name", ref: Ref): Promise<ObjectInfo[]> {
  const rows = await sql
    .selectFrom("objects")
    .select("body")
    .where(column, "=", qualifiedName(ref))
    // Written as an expression, or SQLite would scan the whole scope by its primary key.
    .where((row) => row(row("scope", "||", ""), "=", scope))
    .orderBy("stored_at", "desc")
    .limit(10 * MAX_CHILDREN)
    .execute();
  return bodiesOf(rows);
}

/** The latest to have the name. One that replaces another is often stored with its deletion, and made in the same second. */
export async function readObject(sql: Sql, scope: string, ref: Ref): Promise<ObjectInfo | undefined> {
  const namesakes = (await readObjects(sql, scope, "name", ref)).filter((object) => sameObject(object.ref, ref));
  const rank = ({ createdAt = 0, deletedAt }: ObjectInfo): number => createdAt + Number(deletedAt === undefined);
  return namesakes.sort((a, b) => rank(b) - rank(a))[0];
}

/** Those that have not been deleted. */
export async function readChildren(sql: Sql, scope: string, ref: Ref): Promise<ObjectInfo[]> {
  const named = await readObjects(sql, scope, "owner_name", ref);
  return named.filter(({ owner, deletedAt }) => !deletedAt && owner && sameObject(owner, ref)).slice(0, MAX_CHILDREN);
}

/** A new collector reports its own sources and controllers, and would never retract its predecessor's. */
export async function clearInventory(sql: Sql, scope: string): Promise<void> {
  await sql.deleteFrom("sources").where("scope", "=", scope).execute();
  await sql.deleteFrom("controllers").where("scope", "=", scope).execute();
}

/** Removes all that was collected in a scope. What people wrote (notes, mutes, snapshots) stays. */
export async function removeScope(sql: Sql, scope: string, now: Millis): Promise<void> {
  await sql.transaction().execute(async (db) => {
    const incidents = await db.selectFrom("incidents").select("id").where("scope", "=", scope).execute();
    const ids = incidents.map(({ id }) => id);
    await removeIncidents(db, ids, await nextChange(db), now);
    await clearInventory(db, scope);
    for (const table of ["cursors", "objects", "imports", "import_journals"] as const) {
      await db.deleteFrom(table).where("scope", "=", scope).execute();
    }
    await db
      .deleteFrom("marks")
      .where("scope", "=", scope)
      .where("type", "not in", ["note", "muted", "unmuted"])
      .execute();
    await db.deleteFrom("scopes").where("key", "=", scope).execute();
  });
}
