import { isInForce } from "@/lib/incidents/mute";
import type { Mute } from "@/lib/model/incident";
import type { Mark } from "@/lib/model/mark";
import type { Millis } from "@/lib/model/time";
import { nextChange } from "./changes";
import { readIncident } from "./incidents";
import { markRow } from "./marks";
import { REPEATED_WITHIN } from "./repeats";
import { bodiesOf, inChunks, putRows } from "./rows";
import type { Sql } from "./schema";

export async function readMutes(sql: Sql): Promise<Map<string, Mute>> {
  const rows = await sql.selectFrom("mutes").selectAll().execute();
  return new Map(rows.map(({ incident_id, body }) => [incident_id, JSON.parse(body) as Mute]));
}

/**
 * Puts a person's mark on an incident's timeline, and with it sets the mute, or for null lifts it. Returns the mark,
 * or the one that it only repeats.
 */
export function saveTriage(
  sql: Sql,
  scope: string,
  mark: Mark & { incidentId: string },
  mute?: Mute | null,
): Promise<Mark> {
  return sql.transaction().execute(async (db) => {
    // This takes a lock, so a repeat that runs at the same time waits here and then sees the first.
    const seq = await nextChange(db);
    const repeated = await repeatedBy(db, mark);
    if (!repeated) await putRows(db, "marks", [{ ...markRow(scope, mark, mark.time), seq }]);
    if (mute === null) await db.deleteFrom("mutes").where("incident_id", "=", mark.incidentId).execute();
    if (mute) {
      await putRows(db, "mutes", [{ incident_id: mark.incidentId, body: JSON.stringify(mute) }], {
        key: ["incident_id"],
      });
    }
    return repeated ?? mark;
  });
}

/** A mute repeats only the latest change of mute, since one that was lifted in between is set anew. */
async function repeatedBy(db: Sql, mark: Mark & { incidentId: string }): Promise<Mark | undefined> {
  const isNote = mark.type === "note";
  const rows = await db
    .selectFrom("marks")
    .select("body")
    .where("incident_id", "=", mark.incidentId)
    .where("type", "in", isNote ? ["note"] : ["muted", "unmuted"])
    .where("time", ">", mark.time - REPEATED_WITHIN)
    .orderBy("seq", "desc")
    .execute();
  return bodiesOf<Mark>(isNote ? rows : rows.slice(0, 1)).find(
    ({ title, detail, by }) => title === mark.title && detail === mark.detail && by === mark.by,
  );
}

export async function readNote(sql: Sql, id: string): Promise<(Mark & { incidentId: string }) | undefined> {
  const rows = await sql
    .selectFrom("marks")
    .select("body")
    .where("scope", "in", sql.selectFrom("scopes").select("key"))
    .where("id", "=", id)
    .where("type", "=", "note")
    .execute();
  return bodiesOf<Mark & { incidentId: string }>(rows)[0];
}

/** A note that was deleted meanwhile stays deleted. */
export async function replaceNote(sql: Sql, scope: string, note: Mark): Promise<void> {
  await sql.transaction().execute(async (db) => {
    await nextChange(db);
    await db
      .updateTable("marks")
      .set({ body: JSON.stringify(note) })
      .where("scope", "=", scope)
      .where("id", "=", note.id)
      .execute();
  });
}

export async function removeNote(sql: Sql, scope: string, id: string): Promise<void> {
  await sql.transaction().execute(async (db) => {
    await nextChange(db);
    await db.deleteFrom("marks").where("scope", "=", scope).where("id", "=", id).execute();
  });
}

/** Of these incidents, those that have a note or a running mute. Retention leaves them, or it would take those too. */
export async function triagedAmong(sql: Sql, ids: string[], now: Millis): Promise<Set<string>> {
  const triaged = new Set<string>();
  for (const chunk of inChunks(ids)) {
    const notes = sql.selectFrom("marks").select("incident_id").where("type", "=", "note");
    for (const note of await notes.where("incident_id", "in", chunk).execute()) triaged.add(note.incident_id ?? "");
    for (const mute of await sql.selectFrom("mutes").selectAll().where("incident_id", "in", chunk).execute()) {
      const record = await readIncident(sql, mute.incident_id);
      if (record && isInForce(JSON.parse(mute.body) as Mute, record, now)) triaged.add(record.id);
    }
  }
  return triaged;
}

/** A mute that is still running stays without its incident, for when the same file is imported again. */
export async function removeEndedMutes(sql: Sql, now: Millis): Promise<void> {
  for (const [id, mute] of await readMutes(sql)) {
    if (mute.until === null || Date.parse(mute.until) > now) continue;
    // Matched by its body too, in case someone has just muted it again.
    await sql.deleteFrom("mutes").where("incident_id", "=", id).where("body", "=", JSON.stringify(mute)).execute();
  }
}
