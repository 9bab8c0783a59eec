import { setImmediate as breathe } from "node:timers/promises";
import type { Folding } from "@/lib/incidents/fold";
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
import { type FoldedScope, foldScope } from "./folded-scope";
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

/** The longest that one request folds before others get a turn. */
const TURN = 50;

function visibleIn({ index, access }: ViewerStore, scope: string): Promise<readonly IncidentRecord[]> {
  return access.narrowAll(scope, index.byScope.get(scope) ?? []);
}

export async function visibleRecords(viewerStore: ViewerStore): Promise<IncidentRecord[]> {
  return (
    await Promise.all(Array.from(viewerStore.index.byScope.keys(), (scope) => visibleIn(viewerStore, scope)))
  ).flat();
}

/** Links never cross scopes, so each is folded by itself. Read the result at once: it moves on with later requests. */
async function mapFolded<T>(
  viewerStore: ViewerStore,
  scopes: string[],
  read: (folded: FoldedScope) => T,
): Promise<T[]> {
  const visible = await Promise.all(scopes.map((scope) => visibleIn(viewerStore, scope)));
  const results: T[] = [];
  let turnEnds = performance.now() + TURN;
  for (const [place, scope] of scopes.entries()) {
    if (performance.now() > turnEnds) turnEnds = await breathe().then(() => performance.now() + TURN);
    results.push(read(foldScope(viewerStore.index, scope, visible[place] ?? [])));
  }
  return results;
}

type Folded = Pick<FoldedScope, "records" | "folding">;

/** What the viewer may see of one scope, and the links among that. */
export async function foldedIn(viewerStore: ViewerStore, scope: string): Promise<Folded> {
  const [folded] = await mapFolded(viewerStore, [scope], ({ records, folding }) => ({ records, folding }));
  return folded as Folded;
}

export function rateForViewer({ index, now }: ViewerStore, record: IncidentRecord, folding: Folding): RatedIncident {
  const stored = index.mutes.get(mutedIdOf(record, index.mutes));
  if (!stored || !record.partial) return rateIncident(record, now, folding, stored);
  // A mute is measured against the whole incident, whose size this viewer must not learn.
  const holds = isInForce(stored, index.get(record.id) ?? record, now);
  const mute = holds ? { ...stored, baseline: createMute(record, now, null).baseline } : null;
  return { ...rateIncident(record, now, folding), mute };
}

/** One list for each scope. */
export function visibleByScope(
  viewerStore: ViewerStore,
  scopes = [...viewerStore.index.byScope.keys()],
): Promise<RatedIncident[][]> {
  const { index, now } = viewerStore;
  return mapFolded(viewerStore, scopes, (folded) =>
    folded.rate(index, now, (record) => rateForViewer(viewerStore, record, folded.folding)),
  );
}

export async function visibleIncidents(viewerStore: ViewerStore, scopes?: string[]): Promise<RatedIncident[]> {
  return ([] as RatedIncident[]).concat(...(await visibleByScope(viewerStore, scopes)));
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
