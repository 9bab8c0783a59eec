import { type Folding, fold } from "@/lib/incidents/fold";
import { mutedIdOf } from "@/lib/incidents/former-ids";
import { createMute, isInForce } from "@/lib/incidents/mute";
import type { Access } from "@/lib/model/access";
import { RequestError } from "@/lib/model/errors";
import type { IncidentRecord } from "@/lib/model/incident";
import type { Collection } from "@/lib/model/inventory";
import type { Mark } from "@/lib/model/mark";
import { classOf, type ObjectClass } from "@/lib/model/ref";
import type { Millis } from "@/lib/model/time";
import type { Failure } from "@/lib/model/views";
import type { Sql } from "@/lib/storage/schema";
import type { IncidentIndex } from "./incident-index";
import { type RatedIncident, rateIncident } from "./rated-incident";

/** One viewer's look at the store. Every query goes through it, and so through the viewer's access. */
export interface ViewerStore {
  sql: Sql;
  index: IncidentIndex;
  access: Access;
  now: Millis;
  collection?: Collection;
}

export async function visibleRecords({ index, access }: ViewerStore): Promise<readonly IncidentRecord[]> {
  if (!access.viewer) return index.records;
  const narrowed = await Promise.all(index.records.map((record) => access.narrow(record)));
  return narrowed.filter((record) => record !== null);
}

const foldings = new WeakMap<readonly IncidentRecord[], Folding>();

export function foldingOf(visible: readonly IncidentRecord[]): Folding {
  const folding = foldings.get(visible) ?? fold(visible);
  foldings.set(visible, folding);
  return folding;
}

export function rateForViewer({ index, now }: ViewerStore, record: IncidentRecord, folding: Folding): RatedIncident {
  const stored = index.mutes.get(mutedIdOf(record, index.mutes));
  if (!stored || !record.partial) return rateIncident(record, now, folding, stored);
  // A mute is measured against the whole incident, whose size this viewer must not learn.
  const holds = isInForce(stored, index.records.find(({ id }) => id === record.id) ?? record, now);
  const mute = holds ? { ...stored, baseline: createMute(record, now, null).baseline } : null;
  return { ...rateIncident(record, now, folding), mute };
}

export async function visibleIncidents(viewerStore: ViewerStore): Promise<RatedIncident[]> {
  const visible = await visibleRecords(viewerStore);
  return visible.map((record) => rateForViewer(viewerStore, record, foldingOf(visible)));
}

/** An incident that the viewer may not see is not found, so that ids reveal nothing. */
export async function requireIncident({ index, access }: ViewerStore, id: string): Promise<IncidentRecord> {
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

/** The kinds and namespaces of an incident's resources. */
export function classesIn({ resources }: IncidentRecord): ObjectClass[] {
  const classes = resources.map(({ ref }) => classOf(ref));
  return [...new Map(classes.map((objects) => [JSON.stringify(objects), objects])).values()];
}

async function canReadAll(access: Access, scope: string, classes: ObjectClass[]): Promise<boolean> {
  return !(await Promise.all(classes.map((objects) => access.canRead(scope, objects)))).includes(false);
}

/** A change of permissions is marked on an account, but tells of roles and bindings that may be anywhere. */
const RBAC: ObjectClass[] = ["Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"].map((kind) => ({ kind }));

export function visibleMarks<M extends Pick<Mark, "type" | "object" | "workload" | "about">>(
  { access }: ViewerStore,
  scope: string,
  marks: M[],
): Promise<M[]> {
  return filterAsync(marks, ({ type, object, workload, about = [] }) =>
    canReadAll(access, scope, [
      ...about,
      ...(object ? [classOf(object)] : []),
      ...(workload ? [{ kind: "Pod", namespace: workload.namespace }] : []),
      ...(type === "config" ? [{ kind: "ConfigMap", namespace: object?.namespace }] : []),
      ...(type === "rbac" ? RBAC : []),
    ]),
  );
}

/** A raw line takes the right to read it where it was printed: `pods/log`, or the namespace's events. */
export function withoutHiddenEvidence({ access }: ViewerStore, scope: string, failures: Failure[]): Promise<Failure[]> {
  const isReadable = async ({ witness, origin = {}, resource }: Failure): Promise<boolean> => {
    if (witness === "log") return access.canReadLogs(scope, origin);
    return witness === "condition" || access.canRead(scope, { kind: "Event", namespace: resource?.namespace });
  };
  return Promise.all(
    failures.map(async (failure) =>
      (await isReadable(failure)) ? failure : { ...failure, raw: null, origin: undefined, surroundings: undefined },
    ),
  );
}
