import type { FailureRecord } from "@/lib/model/incident";
import type { Millis } from "@/lib/model/time";
import type { Sql } from "./schema";

export interface FailureQuery {
  incidentId: string;
  /** Only these resources' failures; null stands for those that name no object. */
  resourceKeys?: (number | null)[];
  from?: Millis;
  to?: Millis;
  /** The position of the previous page's last row. */
  before?: [time: Millis, id: number];
  limit: number;
}

export type StoredFailure = FailureRecord & { id: number; position: [time: Millis, id: number] };

/** Latest first. */
export async function readFailures(sql: Sql, query: FailureQuery): Promise<StoredFailure[]> {
  const { incidentId, resourceKeys, from, to, before, limit } = query;
  if (resourceKeys?.length === 0) return [];
  let select = sql.selectFrom("failures").selectAll().where("incident_id", "=", incidentId);
  if (resourceKeys) {
    const keys = resourceKeys.map((key) => key ?? -1);
    select = select.where("resource_key", "in", keys);
  }
  if (from !== undefined) select = select.where("time", ">=", Math.floor(from));
  if (to !== undefined) select = select.where("time", "<=", Math.floor(to));
  if (before) select = select.where((row) => row(row.refTuple("time", "id"), "<", row.tuple(...before)));
  const rows = await select.orderBy("time", "desc").orderBy("id", "desc").limit(limit).execute();
  return rows.map(({ id, time, resource_key, body }) => ({
    ...(JSON.parse(body) as FailureRecord),
    id,
    position: [time, id],
    incidentId,
    resourceKey: resource_key < 0 ? null : resource_key,
  }));
}
