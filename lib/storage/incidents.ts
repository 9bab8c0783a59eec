import { setImmediate as breathe } from "node:timers/promises";
import type { SelectQueryBuilder } from "kysely";
import type { Checkpoint } from "@/lib/model/batch";
import type { Removal } from "@/lib/model/import";
import type { IncidentRecord, ResourceRecord } from "@/lib/model/incident";
import type { Millis } from "@/lib/model/time";
import { bodiesOf, inChunks, putRows } from "./rows";
import type { Sql, Tables } from "./schema";

export type IncidentHead = Omit<IncidentRecord, "resources">;

export interface IncidentChanges {
  removed: string[];
  heads: IncidentHead[];
  /** Only those that changed, by incident id. */
  resources: Map<string, ResourceRecord[]>;
}

/** Completes the head itself. V8 gives each spread copy with a new key a class of its own, and reading those is far slower. */
export function withResources(head: IncidentHead, resources: ResourceRecord[]): IncidentRecord {
  return Object.assign(head, { resources });
}

function byIncident(rows: { incident_id: string; body: string }[]): Map<string, ResourceRecord[]> {
  const resources = new Map<string, ResourceRecord[]>();
  for (const { incident_id: id, body } of rows) {
    const list = resources.get(id) ?? [];
    resources.set(id, list);
    list.push(JSON.parse(body) as ResourceRecord);
  }
  return resources;
}

/**
 * What was written after change `seq`. It may include newer changes, which are harmless to apply twice. It is read in
 * slices, so that requests are answered meanwhile.
 */
export async function readIncidentChanges(sql: Sql, seq: number): Promise<IncidentChanges> {
  const removed = await sql.selectFrom("incident_removals").select("id").where("seq", ">", seq).execute();
  const changed = await sql.selectFrom("incidents").select("id").where("seq", ">", seq).execute();
  const changes: IncidentChanges = { removed: removed.map(({ id }) => id), heads: [], resources: new Map() };
  for (const ids of inChunks(changed.map(({ id }) => id))) {
    const heads = await sql.selectFrom("incidents").select("body").where("id", "in", ids).execute();
    const resources = await sql
      .selectFrom("incident_resources")
      .select(["incident_id", "body"])
      .where("incident_id", "in", ids)
      .where("seq", ">", seq)
      .execute();
    changes.heads.push(...bodiesOf<IncidentHead>(heads));
    for (const [id, own] of byIncident(resources)) changes.resources.set(id, own);
    await breathe();
  }
  return changes;
}

type CursorRow = Pick<Tables["cursors"], "key" | "body" | "incident_id">;

function cursorsOf(sql: Sql, scope: string): SelectQueryBuilder<Tables, "cursors", CursorRow> {
  return sql.selectFrom("cursors").select(["key", "body", "incident_id"]).where("scope", "=", scope);
}

/** By two ranges of the index around `SERIES_PREFIX`. Their ends are letters, since a collation may ignore punctuation. */
async function cursorsBesideSeries(sql: Sql, scope: string): Promise<CursorRow[]> {
  const before = await cursorsOf(sql, scope).where("key", "<", "series").orderBy("stored_at").execute();
  return before.concat(await cursorsOf(sql, scope).where("key", ">", "seriet").orderBy("stored_at").execute());
}

/** Those of the keys that are stored. */
export async function readCursors(sql: Sql, scope: string, keys: string[]): Promise<Checkpoint["cursors"]> {
  const cursors: Checkpoint["cursors"] = [];
  for (const chunk of inChunks(keys)) {
    for (const { key, body } of await cursorsOf(sql, scope).where("key", "in", chunk).execute())
      cursors.push([key, JSON.parse(body)]);
  }
  return cursors;
}

/** With a removal, as it will be once that has deleted its rows. */
export async function readCheckpoint(
  sql: Sql,
  scope: string,
  { removal, withSeries = true }: { removal?: Removal; withSeries?: boolean } = {},
): Promise<Checkpoint> {
  const removed = new Set<string | null>(removal?.incidentIds);
  const stays = ({ incident_id }: { incident_id: string | null }): boolean => !removed.has(incident_id);
  const heads = await sql
    .selectFrom("incidents")
    .select(["id as incident_id", "body"])
    .where("scope", "=", scope)
    .execute();
  const resources = byIncident(
    await sql.selectFrom("incident_resources").select(["incident_id", "body"]).where("scope", "=", scope).execute(),
  );
  const aliases = await sql.selectFrom("incident_aliases").selectAll().where("scope", "=", scope).execute();
  const cursors = await (withSeries
    ? cursorsOf(sql, scope).orderBy("stored_at").execute()
    : cursorsBesideSeries(sql, scope));
  const owned = await sql
    .selectFrom("objects")
    .select("body")
    .where("scope", "=", scope)
    .where("owner_name", "is not", null)
    .where("stored_at", "<=", removal?.keepUntil ?? Number.MAX_SAFE_INTEGER)
    .orderBy("stored_at")
    .execute();
  return {
    incidents: bodiesOf<IncidentHead>(heads.filter(stays)).map((head) =>
      withResources(
        head,
        (resources.get(head.id) ?? []).sort((a, b) => a.key - b.key),
      ),
    ),
    aliases: aliases.filter(stays).map(({ alias, incident_id }) => [alias, incident_id]),
    cursors: cursors.filter(stays).map(({ key, body }) => [key, JSON.parse(body)]),
    objects: bodiesOf(owned),
  };
}

export async function readIncident(sql: Sql, id: string): Promise<IncidentRecord | undefined> {
  const [head] = bodiesOf<IncidentHead>(
    await sql.selectFrom("incidents").select("body").where("id", "=", id).execute(),
  );
  const resources = sql.selectFrom("incident_resources").select("body").where("incident_id", "=", id).orderBy("key");
  return head && withResources(head, bodiesOf(await resources.execute()));
}

export async function resolveAlias(sql: Sql, alias: string): Promise<string | undefined> {
  const row = await sql
    .selectFrom("incident_aliases")
    .select("incident_id")
    .where("alias", "=", alias)
    .executeTakeFirst();
  return row?.incident_id;
}

/** What people wrote (notes, mutes and snapshots) stays, and so does the evidence that was stored until `keepUntil`. */
export async function removeIncidents(
  transaction: Sql,
  ids: string[],
  seq: number,
  now: Millis,
  keepUntil = -1,
): Promise<void> {
  for (const chunk of inChunks(ids)) {
    await transaction.deleteFrom("incidents").where("id", "in", chunk).execute();
    for (const table of ["incident_resources", "incident_aliases", "import_journals"] as const) {
      await transaction.deleteFrom(table).where("incident_id", "in", chunk).execute();
    }
    await transaction
      .deleteFrom("failures")
      .where("incident_id", "in", chunk)
      .where("stored_at", ">", keepUntil)
      .execute();
  }
  const removals = ids.map((id) => ({ id, seq, stored_at: now }));
  await putRows(transaction, "incident_removals", removals, { key: ["id"] });
}

/** Those that were to last as long as an incident that is gone. */
export async function removeStrayCursors(transaction: Sql, scope: string): Promise<void> {
  await transaction
    .deleteFrom("cursors")
    .where("scope", "=", scope)
    .where("incident_id", "is not", null)
    .where("incident_id", "not in", transaction.selectFrom("incidents").select("id").where("scope", "=", scope))
    .execute();
}
