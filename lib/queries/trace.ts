import { isCulpritOf, isLoggedBy } from "@/lib/incidents/concerns";
import { RequestError } from "@/lib/model/errors";
import type { Scope } from "@/lib/model/incident";
import { describeRef, type Ref, sameObject } from "@/lib/model/ref";
import { toRfc3339 } from "@/lib/model/time";
import { nodesOf } from "@/lib/model/trace-nodes";
import type { Reads, Tracer, Tracers } from "@/lib/model/tracing";
import type { ClusterTrace, FoundObject, Trace, TraceNode } from "@/lib/model/views";
import { type AskCollector, lastAttemptOn } from "./attempts";
import { clusterKeys } from "./filter";
import { isOpen, type RatedIncident, worstFirst } from "./rated-incident";
import { listClusters } from "./sources";
import { filterAsync, type ViewerStore, visibleIncidents } from "./viewer-store";

const MOST_NARROWINGS = 8;
const MOST_FOUND = 20;

/** Gives each object its open incident, and the time of its last failure where that is later than its last report. */
export function withIncidents(trace: Trace, incidents: RatedIncident[]): Trace {
  const open = worstFirst(incidents.filter(isOpen));
  const annotated = (node: TraceNode): TraceNode => {
    const failureIn = ({ record }: RatedIncident) => record.resources.find(({ ref }) => sameObject(ref, node.ref));
    const own = open.find(
      (rated) =>
        (rated.severity !== "noise" || node.state !== "ready") &&
        (failureIn(rated) || isCulpritOf(rated.record, node.ref) || isLoggedBy(rated.record, node.ref)),
    );
    const failedAt = toRfc3339(own && failureIn(own)?.lastSeen);
    const isLatest = failedAt !== null && (node.state !== "ready" || failedAt >= (node.lastAttempt?.at ?? ""));
    return {
      ...node,
      ...(own && {
        incident: { id: own.record.id, title: own.record.title, status: own.status, severity: own.severity },
      }),
      ...(isLatest && { lastAttempt: { at: failedAt, outcome: "failed" } }),
      children: node.children.map(annotated),
    };
  };
  return { ...trace, root: annotated(trace.root) };
}

/** Only the way to the blocker is asked about, since each object's attempts are parsed on demand. */
export async function withLoggedAttempts(
  viewerStore: ViewerStore,
  traced: ClusterTrace,
  ask: AskCollector,
): Promise<ClusterTrace> {
  const { root } = traced.trace;
  const asked = nodesOf(root).filter(
    (node) => (node.onPath || node === root) && node.state !== "unread" && node.state !== "missing",
  );
  await Promise.all(
    asked.map(async (node) => {
      const attempt = await lastAttemptOn(viewerStore, ask, traced.cluster.key, node.ref).catch(() => undefined);
      if (!attempt || attempt.startedAt < (node.lastAttempt?.at ?? "")) return;
      node.lastAttempt = { at: attempt.startedAt, outcome: attempt.outcome === "failed" ? "failed" : "reconciled" };
    }),
  );
  return traced;
}

async function hiddenAmong({ access, index }: ViewerStore, scope: string, read: Reads): Promise<Reads> {
  const isWhole = async (id: string): Promise<boolean> => {
    const record = index.get(id);
    return record !== undefined && (await access.narrow(record)) === record;
  };
  return {
    objects: await filterAsync(read.objects, async (objects) => !(await access.canRead(scope, objects))),
    logs: await filterAsync(read.logs, async (namespace) => !(await access.canReadLogs(scope, { namespace }))),
    incidents: await filterAsync(read.incidents, async (id) => !(await isWhole(id))),
  };
}

/**
 * A trace is made with Retrace's rights, and a hidden object would show in the verdict even if its node were removed.
 * So it is made again without what the viewer may not see, until it has read nothing of that.
 */
async function traceAsViewer(
  viewerStore: ViewerStore,
  scope: string,
  object: Ref & { kind: string },
  tracers: Tracers,
): Promise<Trace | RequestError> {
  const hidden: Reads = { objects: [], logs: [], incidents: [] };
  for (let round = 0; round < MOST_NARROWINGS; round++) {
    const answer = await tracers.trace(scope, object, hidden);
    if (!answer)
      return new RequestError("unavailable", "A trace needs the cluster's collector, and none is answering just now.");
    if ("refusal" in answer) return new RequestError("not-found", answer.refusal);
    const more = viewerStore.access.viewer ? await hiddenAmong(viewerStore, scope, answer.read) : undefined;
    if (!more || Object.values(more).flat().length === 0) return answer.trace;
    hidden.objects.push(...more.objects);
    hidden.logs.push(...more.logs);
    hidden.incidents.push(...more.incidents);
  }
  return new RequestError("forbidden", `Too much of what ${describeRef(object)} waits for is hidden from you.`);
}

/** Beside a real cluster the demo answers only when it is named, or its objects would stand in for missing ones. */
function tracedScopes({ index, access }: ViewerStore, cluster: string | undefined): Scope[] {
  const all = [...index.scopes.values()];
  const known = all.filter(({ key, type }) => type !== "files" && access.knowsOf(key));
  const named = cluster && clusterKeys([cluster], all);
  if (named) return known.filter(({ key }) => named.includes(key));
  return all.some(({ type }) => type === "cluster") ? known.filter(({ type }) => type === "cluster") : known;
}

/** A cluster that is known not to answer is not asked, as it would hold up the answers of the others too. */
async function outagesOf(viewerStore: ViewerStore): Promise<Map<string, RequestError>> {
  const down = (await listClusters(viewerStore)).filter(({ state }) => state === "retrying");
  return new Map(
    down.map(({ key, name, detail }) => [key, new RequestError("unavailable", `${name} is not being read. ${detail}`)]),
  );
}

/** With no cluster given, the first one that has the object. */
export async function readTrace(
  viewerStore: ViewerStore,
  cluster: string | undefined,
  object: Ref & { kind: string },
  tracers: Tracers,
): Promise<ClusterTrace> {
  const outages = await outagesOf(viewerStore);
  const answers = await Promise.all(
    tracedScopes(viewerStore, cluster).map(async (scope) => ({
      scope,
      trace: outages.get(scope.key) ?? (await traceAsViewer(viewerStore, scope.key, object, tracers)),
    })),
  );
  const rank = ({ trace }: (typeof answers)[number]): number =>
    trace instanceof Error ? 3 : ["unread", "missing"].indexOf(trace.root.state) + 1;
  const [best] = answers.sort((a, b) => rank(a) - rank(b));
  if (!best)
    throw new RequestError("not-found", "Only an object of a cluster that is being followed can be traced here.");
  const { scope, trace } = best;
  if (trace instanceof Error) throw trace;
  const incidents = await visibleIncidents(viewerStore, [scope.key]);
  return {
    cluster: { key: scope.key, name: scope.name },
    context: scope.context,
    trace: withIncidents(trace, incidents),
  };
}

export async function searchObjects(
  viewerStore: ViewerStore,
  wanted: Parameters<Tracer["findObjects"]>[0],
  tracers: Tracers,
): Promise<FoundObject[]> {
  const outages = await outagesOf(viewerStore);
  const reachable = tracedScopes(viewerStore, undefined).filter(({ key }) => !outages.has(key));
  const found = await Promise.all(
    reachable.map(async ({ key, name }) => {
      const refs = await filterAsync((await tracers.findObjects(key, wanted)) ?? [], (ref) =>
        viewerStore.access.canRead(key, ref),
      );
      return refs.map((ref) => ({ cluster: { key, name }, ref }));
    }),
  );
  return found
    .flat()
    .sort((a, b) => a.ref.name.length - b.ref.name.length)
    .slice(0, MOST_FOUND);
}
