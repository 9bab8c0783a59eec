/** Which of a cluster's changes belong to an incident's story. */
import type { IncidentRecord } from "@/lib/model/incident";
import type { Mark, MarkType } from "@/lib/model/mark";
import { qualifiedName, type Ref, sameObject } from "@/lib/model/ref";
import { MINUTE, SECOND } from "@/lib/model/time";
import type { IncidentDetail } from "@/lib/model/views";
import { rankedVictims } from "./listed-resources";

/** How far back a change may be and still be offered as what led to the first failure. */
export const LEAD_UP = { before: 30 * MINUTE, after: 2 * SECOND };
const LEADING_MARKS: MarkType[] = [
  "spec",
  "config",
  "release",
  "created",
  "deleted",
  "image",
  "rbac",
  "restart",
  "leader",
];
const BUSIEST_RESOURCES = 20;

export function workloadsOf({ origins }: IncidentRecord): IncidentDetail["workloads"] {
  const workloads = origins.flatMap(({ namespace, workload }) =>
    namespace && workload ? [{ namespace, name: workload }] : [],
  );
  return [...new Map(workloads.map((workload) => [qualifiedName(workload), workload])).values()];
}

/** Those that logged it, and the one whose pods fail, which may stand between them and their topmost owner. */
export function workloadsInStory(record: IncidentRecord): IncidentDetail["workloads"] {
  const { type, namespace, name = "" } = record.culprit ?? {};
  return [...workloadsOf(record), ...(type === "Workload" && namespace ? [{ namespace, name }] : [])];
}

/** The objects whose changes belong to an incident's story: its culprit, what it waits for, and its busiest resources with their owners. */
export function objectsOf(record: IncidentRecord): Ref[] {
  const { culprit } = record;
  const victims = rankedVictims(record).slice(0, BUSIEST_RESOURCES);
  return [
    ...(culprit ? [{ kind: culprit.type, namespace: culprit.namespace, name: culprit.name }] : []),
    ...(record.diagnosis?.waitsFor ?? []),
    ...victims.flatMap(({ ref, owner }) => (owner ? [ref, owner] : [ref])),
  ];
}

export function concerns(record: IncidentRecord, { incidentId, object, workload }: Mark): boolean {
  return (
    incidentId === record.id ||
    (object !== undefined && objectsOf(record).some((ref) => sameObject(ref, object))) ||
    (workload !== undefined && workloadsInStory(record).some((own) => sameObject(own, workload)))
  );
}

export function ledUpTo(record: IncidentRecord, mark: Mark): boolean {
  const start = record.regressedAt ?? record.firstSeen;
  if (start === null || mark.time < start - LEAD_UP.before || mark.time > start + LEAD_UP.after) return false;
  return isChangeTo(record, mark);
}

/** Whether it is the kind of change that can break or mend the incident. */
export function isChangeTo(record: IncidentRecord, mark: Mark): boolean {
  return LEADING_MARKS.includes(mark.type) && concerns(record, mark);
}
