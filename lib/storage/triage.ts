import type { Mute } from "@/lib/model/incident";
import type { Mark } from "@/lib/model/mark";
import { nextChange } from "./changes";
import { markRow } from "./marks";
import { putRows } from "./rows";
import type { Sql } from "./schema";

export async function readMutes(sql: Sql): Promise<Map<string, Mute>> {
  const rows = await sql.selectFrom("mutes").selectAll().execute();
  return new Map(rows.map(({ incident_id, body }) => [incident_id, JSON.parse(body) as Mute]));
}

/** Puts a person's mark on an incident's timeline, and with it sets the mute, or for null lifts it. */
export async function saveTriage(
  sql: Sql,
  scope: string,
  mark: Mark & { incidentId: string },
  mute?: Mute | null,
): Promise<void> {
  await sql.transaction().execute(async (db) => {
    await putRows(db, "marks", [{ ...markRow(scope, mark, mark.time), seq: await nextChange(db) }]);
    if (mute === null) await db.deleteFrom("mutes").where("incident_id", "=", mark.incidentId).execute();
    if (mute) {
      await putRows(db, "mutes", [{ incident_id: mark.incidentId, body: JSON.stringify(mute) }], {
        key: ["incident_id"],
      });
    }
  });
}
