import type { Batch, Bulk } from "@/lib/model/batch";
import type { Scope } from "@/lib/model/incident";
import { qualifiedName, refKey } from "@/lib/model/ref";
import type { Millis } from "@/lib/model/time";
import { nextChange } from "./changes";
import { removeIncidents } from "./incidents";
import { markRow } from "./marks";
import { inChunks, putRows } from "./rows";
import type { Sql } from "./schema";

/** Stores a batch in one transaction, cursors with the failures that they cover. */
export async function commitBatch(sql: Sql, owner: Scope, batch: Batch, now: Millis): Promise<void> {
  await sql.transaction().execute(batchWriter(owner, batch, now));
}

/**
 * Builds the rows now, because the records in a batch keep changing, and returns the function that writes them.
 * `earlier` is the part of its bulk that did not fit in memory.
 */
export function batchWriter(
  owner: Scope,
  batch: Batch,
  now: Millis,
  earlier: AsyncIterable<Bulk> | Bulk[] = [],
): (transaction: Sql) => Promise<void> {
  const scope = owner.key;
  const incidents = batch.incidents.map(({ record: { resources: _, ...record } }) => ({
    id: record.id,
    scope,
    stored_at: record.storedAt ?? now,
    body: JSON.stringify(record),
  }));
  const resources = batch.incidents.flatMap(({ record, changedResources }) =>
    changedResources.map((resource) => ({
      incident_id: record.id,
      key: resource.key,
      scope,
      body: JSON.stringify(resource),
    })),
  );
  const writeBulk = bulkWriter(scope, batch, now);
  const marks = batch.marks.map((mark) => markRow(scope, mark, now));
  const aliases = batch.aliases.map(([alias, incident_id]) => ({ alias, scope, incident_id }));
  const inventory = { sources: encode(scope, batch.sources), controllers: encode(scope, batch.controllers) };
  const changesPages = [incidents, marks, batch.objects, batch.sources, batch.controllers].some(
    ({ length }) => length > 0,
  );

  return async (db) => {
    // First, because an incident that has just expired may be in the batch again, with new evidence.
    if (batch.removedIncidents.length > 0) await removeIncidents(db, batch.removedIncidents, await nextChange(db), now);
    await putRows(db, "scopes", [{ ...owner, context: owner.context ?? null, seen_at: now }], { key: ["key"] });
    for await (const bulk of earlier) await bulkWriter(scope, bulk, now)(db);
    await writeBulk(db);
    for (const table of ["sources", "controllers"] as const) {
      await putRows(db, table, inventory[table].rows, { key: ["scope", "key"] });
      for (const keys of inChunks(inventory[table].removed)) {
        await db.deleteFrom(table).where("scope", "=", scope).where("key", "in", keys).execute();
      }
    }
    if (!changesPages) return;

    // Other clusters' commits wait from here on, so the bulk is written above.
    const seq = await nextChange(db);
    const sequenced = <Row>(rows: Row[]): (Row & { seq: number })[] => rows.map((row) => ({ ...row, seq }));
    await putRows(db, "incident_aliases", aliases, { key: ["alias"] });
    await putRows(db, "incidents", sequenced(incidents), { key: ["id"] });
    await putRows(db, "incident_resources", sequenced(resources), { key: ["incident_id", "key"] });
    await putRows(db, "marks", sequenced(marks), { key: ["scope", "id"], keepStored: true });
  };
}

/** Builds the rows now, and returns the function that writes them. */
function bulkWriter(scope: string, bulk: Bulk, now: Millis): (transaction: Sql) => Promise<void> {
  const failures = bulk.failures.map(({ incidentId, resourceKey, exemplar, ...failure }) => ({
    scope,
    incident_id: incidentId,
    resource_key: resourceKey ?? -1,
    time: Math.floor(failure.time ?? 0),
    exemplar: exemplar ? (1 as const) : (0 as const),
    stored_at: now,
    body: JSON.stringify(failure),
  }));
  const objects = bulk.objects.map((object) => ({
    scope,
    key: `${object.ref.group ?? ""}/${refKey(object.ref)}`,
    name: qualifiedName(object.ref),
    owner_name: object.owner ? qualifiedName(object.owner) : null,
    stored_at: now,
    body: JSON.stringify(object),
  }));
  const cursors = bulk.cursors.map(([key, at, incident_id = null]) => ({
    scope,
    key,
    incident_id,
    stored_at: now,
    body: JSON.stringify(at),
  }));
  return async (db) => {
    await putRows(db, "failures", failures);
    await putRows(db, "cursors", cursors, { key: ["scope", "key"] });
    await putRows(db, "objects", lastOfEach(objects), { key: ["scope", "key"] });
  };
}

interface KeyedRow {
  scope: string;
  key: string;
  body: string;
}

function encode(scope: string, entries: [string, object | null][]): { rows: KeyedRow[]; removed: string[] } {
  return {
    rows: entries.flatMap(([key, value]) => (value ? [{ scope, key, body: JSON.stringify(value) }] : [])),
    removed: entries.flatMap(([key, value]) => (value ? [] : [key])),
  };
}

/** PostgreSQL refuses to update one row twice in a statement. */
function lastOfEach<Row extends KeyedRow>(rows: Row[]): Row[] {
  return [...new Map(rows.map((row) => [row.key, row])).values()];
}
