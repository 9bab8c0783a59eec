import type { Checkpoint } from "@/lib/model/batch";
import type { Removal } from "@/lib/model/import";
import type { IncidentRecord, ResourceRecord } from "@/lib/model/incident";
import type { Millis } from "@/lib/model/time";
import { bodiesOf, inChunks, putRows } from "./rows";
import type { Sql } from "./schema";

export type IncidentHead = Omit<IncidentRecord, "resources">;

export interface IncidentChanges {
  removed: string[];
  heads: IncidentHead[];
  /** Only those that changed, by incident id. */
  resources: Map<string, ResourceRecord[]>;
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

/** What was written after change `seq`. It may include newer changes, which are harmless to apply twice. */
export async function readIncidentChanges(sql: Sql, seq: number): Promise<IncidentChanges> {
  const removed = await sql.selectFrom("incident_removals").select("id").where("seq", ">", seq).execute();
  const heads = await sql.selectFrom("incidents").select("body").where("seq", ">", seq).execute();
  const resources = await sql
    .selectFrom("incident_resources")
    .select(["incident_id", "body"])
    .where("seq", ">", seq)
    .execute();
  return { removed: removed.map(({ id }) => id), heads: bodiesOf(heads), resources: byIncident(resources) };
}

/** With a removal, as it will be once that has deleted its rows. */
export async function readCheckpoint(sql: Sql, scope: string, removal?: Removal): Promise<Checkpoint> {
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
  const cursors = await sql.selectFrom("cursors").selectAll().where("scope", "=", scope).orderBy("stored_at").execute();
  const owned = await sql
    .selectFrom("objects")
    .select("body")
    .where("scope", "=", scope)
    .where("owner_name", "is not", null)
    .where("stored_at", "<=", removal?.keepUntil ?? Number.MAX_SAFE_INTEGER)
    .orderBy("stored_at")
    .execute();
  return {
    incidents: bodiesOf<IncidentHead>(heads.filter(stays)).map((head) => ({
      ...head,
      resources: (resources.get(head.id) ?? []).sort((a, b) => a.key - b.key),
    })),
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
  return head && { ...head, resources: bodiesOf(await resources.execute()) };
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
