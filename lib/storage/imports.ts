import type { Batch } from "@/lib/model/batch";
import { groupBy } from "@/lib/model/group-by";
import { type Imported, type ImportRecord, type JournalPage, NO_INCIDENT, type Removal } from "@/lib/model/import";
import { FILES_SCOPE } from "@/lib/model/incident";
import type { Millis } from "@/lib/model/time";
import { nextChange } from "./changes";
import { batchWriter } from "./commit";
import { removeIncidents, removeStrayCursors } from "./incidents";
import { bodiesOf, inChunks, putRows } from "./rows";
import type { Sql } from "./schema";

const scope = FILES_SCOPE.key;

export type PageHead = Omit<JournalPage, "body">;

/** Oldest first. */
export async function readImports(sql: Sql): Promise<ImportRecord[]> {
  const rows = await sql.selectFrom("imports").select("body").execute();
  return bodiesOf<ImportRecord>(rows).sort((a, b) => a.importedAt - b.importedAt);
}

/** The ids of the incidents that each import gave something to. */
export async function incidentsByImport(sql: Sql, onlyIncident?: string): Promise<Map<string, string[]>> {
  const rows = await sql
    .selectFrom("import_journals")
    .select(["import_id", "incident_id"])
    .distinct()
    .where("incident_id", onlyIncident ? "=" : "!=", onlyIncident ?? NO_INCIDENT)
    .execute();
  const byImport = groupBy(rows, ({ import_id }) => [import_id]);
  return new Map(Array.from(byImport, ([id, own]) => [id, own.map(({ incident_id }) => incident_id)]));
}

/** In order, and without their bodies, which together may not fit in memory. */
export function listPages(sql: Sql): Promise<PageHead[]> {
  return sql
    .selectFrom("import_journals")
    .select(["import_id as importId", "number", "incident_id as incidentId"])
    .orderBy("number")
    .execute();
}

export async function readPage(sql: Sql, { importId, number }: PageHead): Promise<string> {
  const page = sql.selectFrom("import_journals").select("body").where("import_id", "=", importId);
  return (await page.where("number", "=", number).executeTakeFirstOrThrow()).body;
}

/** The size of the journals that merging would free. */
export async function journalBytes(sql: Sql): Promise<number> {
  const merged = (await readImports(sql)).find(({ mergedAt }) => mergedAt !== undefined);
  const { bytes } = await sql
    .selectFrom("import_journals")
    .select(({ fn }) => fn.sum(fn("length", ["body"])).as("bytes"))
    .where("import_id", "!=", merged?.id ?? "")
    .executeTakeFirstOrThrow();
  return Number(bytes);
}

/** The positions in imported files, each with the incident that it lasts as long as. */
export async function readFileCursors(sql: Sql): Promise<Batch["cursors"]> {
  const rows = await sql.selectFrom("cursors").selectAll().where("scope", "=", scope).execute();
  return rows.flatMap(({ key, body, incident_id }) => (incident_id ? [[key, JSON.parse(body), incident_id]] : []));
}

function putRecord(db: Sql, record: ImportRecord, storedAt: Millis): Promise<void> {
  const row = { id: record.id, scope, stored_at: storedAt, body: JSON.stringify(record) };
  return putRows(db, "imports", [row], { key: ["id"] });
}

function putPages(db: Sql, pages: JournalPage[]): Promise<void> {
  const rows = pages.map(({ importId, incidentId, ...page }) => ({
    ...page,
    scope,
    import_id: importId,
    incident_id: incidentId,
  }));
  return putRows(db, "import_journals", rows);
}

async function write(db: Sql, { batches, bulk, pages }: Imported, now: Millis): Promise<void> {
  for await (const some of pages) await putPages(db, some);
  for (const [index, batch] of batches.entries()) await batchWriter(FILES_SCOPE, batch, now, index ? [] : bulk)(db);
}

export function commitImport(sql: Sql, record: ImportRecord, imported: Imported, now: Millis): Promise<void> {
  return sql.transaction().execute(async (db) => {
    await putRecord(db, record, now);
    await write(db, imported, now);
  });
}

/** Puts one import and its pages in the place of all. */
export function commitMerge(sql: Sql, merged: ImportRecord, pages: JournalPage[]): Promise<void> {
  return sql.transaction().execute(async (db) => {
    for (const table of ["imports", "import_journals"] as const) await db.deleteFrom(table).execute();
    await putRecord(db, merged, merged.importedAt);
    await putPages(db, pages);
  });
}

async function deleteImport(db: Sql, { id, sourceIds }: ImportRecord): Promise<void> {
  await db.deleteFrom("imports").where("id", "=", id).execute();
  await db.deleteFrom("import_journals").where("import_id", "=", id).execute();
  for (const keys of inChunks(sourceIds)) {
    await db.deleteFrom("sources").where("scope", "=", scope).where("key", "in", keys).execute();
  }
}

export function commitRemoval(sql: Sql, removal: Removal, rebuilt: Imported, now: Millis): Promise<void> {
  const { record, incidentIds, keepUntil } = removal;
  return sql.transaction().execute(async (db) => {
    await deleteImport(db, record);
    await removeIncidents(db, incidentIds, await nextChange(db), now, keepUntil);
    for (const ids of inChunks(incidentIds)) {
      await db
        .deleteFrom("marks")
        .where("incident_id", "in", ids)
        .where("type", "in", ["opened", "recovered", "regressed"])
        .where("stored_at", ">", keepUntil)
        .execute();
    }
    await removeStrayCursors(db, scope);
    await db.deleteFrom("import_journals").where("incident_id", "=", NO_INCIDENT).execute();
    await db.deleteFrom("objects").where("scope", "=", scope).where("stored_at", ">", keepUntil).execute();
    await write(db, rebuilt, now);
  });
}

/** An import that is past the cutoff stays listed for as long as one of its incidents is kept. */
export async function expireImports(sql: Sql, cutoff: Millis): Promise<void> {
  const inUse = sql.selectFrom("import_journals").select("import_id").where("incident_id", "!=", NO_INCIDENT);
  const old = sql.selectFrom("imports").select("body").where("stored_at", "<", cutoff).where("id", "not in", inUse);
  for (const record of bodiesOf<ImportRecord>(await old.execute())) {
    await sql.transaction().execute((db) => deleteImport(db, record));
  }
}
