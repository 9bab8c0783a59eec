import type { Access } from "@/lib/model/access";
import { RequestError } from "@/lib/model/errors";
import type { IncidentRecord } from "@/lib/model/incident";
import type { Mark } from "@/lib/model/mark";
import type { Millis } from "@/lib/model/time";
import type { Sql } from "@/lib/storage/schema";
import type { IncidentIndex } from "./incident-index";
import { type Standing, standingOf } from "./standing";

/** One viewer's look at the store. Every query goes through it, and so through the viewer's access. */
export interface Reading {
  sql: Sql;
  index: IncidentIndex;
  access: Access;
  now: Millis;
}

export async function visibleRecords({ index, access }: Reading): Promise<readonly IncidentRecord[]> {
  if (!access.viewer) return index.records;
  const narrowed = await Promise.all(index.records.map((record) => access.narrow(record)));
  return narrowed.filter((record) => record !== null);
}

export function standingIn({ index, now }: Reading, record: IncidentRecord): Standing {
  return standingOf(record, now, index.mutes.get(record.id));
}

export async function visibleIncidents(reading: Reading): Promise<Standing[]> {
  return (await visibleRecords(reading)).map((record) => standingIn(reading, record));
}

/** An incident that the viewer may not see is not found, so that ids reveal nothing. */
export async function requireIncident({ index, access }: Reading, id: string): Promise<IncidentRecord> {
  const stored = await index.find(id);
  const record = stored && (await access.narrow(stored));
  if (record) return record;
  throw new RequestError(
    "not-found",
    `There is no incident with this id here${access.viewer ? " that you may see" : ""}. It may have expired, or belong to another Retrace.`,
  );
}

export async function filterAsync<T>(items: readonly T[], keep: (item: T) => Promise<boolean>): Promise<T[]> {
  const kept = await Promise.all(items.map(keep));
  return items.filter((_, index) => kept[index]);
}

export function canReadWorkload(
  access: Access,
  scope: string,
  workload: { namespace: string; name: string },
): Promise<boolean> {
  return access.canRead(scope, { kind: "Pod", namespace: workload.namespace, name: workload.name });
}

export function visibleMarks<M extends Pick<Mark, "object" | "workload">>(
  { access }: Reading,
  scope: string,
  marks: M[],
): Promise<M[]> {
  return filterAsync(marks, async ({ object, workload }) => {
    if (object) return access.canRead(scope, object);
    return workload ? canReadWorkload(access, scope, workload) : true;
  });
}
