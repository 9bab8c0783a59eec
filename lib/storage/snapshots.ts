import type { IncidentRecord } from "@/lib/model/incident";
import { toRfc3339 } from "@/lib/model/time";
import type { IncidentReport, SnapshotInfo } from "@/lib/model/views";
import { nextChange } from "./changes";
import { REPEATED_WITHIN } from "./repeats";
import type { Sql, Tables } from "./schema";

export interface SnapshotContent {
  report: IncidentReport;
  /** The incident as its author could see it, with real names: what a later reader's access is decided on. */
  subject: IncidentRecord;
}

function infoOf(row: Omit<Tables["snapshots"], "body" | "scope">): SnapshotInfo {
  return {
    id: row.id,
    incidentId: row.incident_id,
    createdAt: toRfc3339(row.created_at),
    createdBy: row.created_by,
    masked: row.masked === 1,
  };
}

/** Returns the snapshot, or the one that it only repeats. */
export function saveSnapshot(sql: Sql, info: SnapshotInfo, content: SnapshotContent): Promise<SnapshotInfo> {
  return sql.transaction().execute(async (db) => {
    // This takes a lock, so a repeat that runs at the same time waits here and then sees the first.
    await nextChange(db);
    const repeated = await repeatedBy(db, info, content);
    if (repeated) return repeated;
    await db
      .insertInto("snapshots")
      .values({
        id: info.id,
        scope: content.subject.scope,
        incident_id: info.incidentId,
        created_at: Date.parse(info.createdAt),
        created_by: info.createdBy,
        masked: info.masked ? 1 : 0,
        body: JSON.stringify(content),
      })
      .execute();
    return info;
  });
}

/** A failing incident counts on between two clicks, so only a change of its history or its imports makes another snapshot of it. */
async function repeatedBy(db: Sql, info: SnapshotInfo, content: SnapshotContent): Promise<SnapshotInfo | undefined> {
  const twin = (await listSnapshots(db, info.incidentId)).find(
    ({ createdAt, createdBy, masked }) =>
      createdBy === info.createdBy &&
      masked === info.masked &&
      Date.parse(info.createdAt) - Date.parse(createdAt) < REPEATED_WITHIN,
  );
  const earlier = twin && (await readSnapshot(db, twin.id))?.content;
  const doneTo = ({ report: { incident } }: SnapshotContent): string =>
    JSON.stringify([incident.history, incident.imports]);
  return earlier && doneTo(earlier) === doneTo(content) ? twin : undefined;
}

/** The content is null for a snapshot that was revoked. */
export async function readSnapshot(
  sql: Sql,
  id: string,
): Promise<{ info: SnapshotInfo; content: SnapshotContent | null } | undefined> {
  const row = await sql.selectFrom("snapshots").selectAll().where("id", "=", id).executeTakeFirst();
  return row && { info: infoOf(row), content: row.body === null ? null : (JSON.parse(row.body) as SnapshotContent) };
}

/** Those that are not revoked, latest first. */
export async function listSnapshots(sql: Sql, incidentId?: string): Promise<SnapshotInfo[]> {
  const rows = await sql
    .selectFrom("snapshots")
    .select(["id", "incident_id", "created_at", "created_by", "masked"])
    .$if(incidentId !== undefined, (select) => select.where("incident_id", "=", incidentId ?? ""))
    .where("body", "is not", null)
    .orderBy("created_at", "desc")
    .execute();
  return rows.map(infoOf);
}

/** The content is erased; the row stays so that the link can say what became of it. */
export async function revokeSnapshot(sql: Sql, id: string): Promise<void> {
  await sql.transaction().execute(async (db) => {
    await nextChange(db);
    await db.updateTable("snapshots").set({ body: null }).where("id", "=", id).execute();
  });
}
