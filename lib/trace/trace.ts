import { lastLineOf } from "@/lib/causes/last-line";
import { boundedReader, found, seenIn } from "@/lib/diagnosis/live/bounded-reader";
import { ownersAbove } from "@/lib/diagnosis/live/owners";
import { isAboutBackend } from "@/lib/incidents/router-complaints";
import type { KindRef } from "@/lib/kube/edges/edge";
import { serviceUsesOf } from "@/lib/kube/service-uses";
import { type KubeObject, refOf } from "@/lib/model/cluster";
import type { IncidentRecord } from "@/lib/model/incident";
import { toRfc3339 } from "@/lib/model/time";
import type { Trace } from "@/lib/model/views";
import { fixesOf } from "./advice";
import { type Blockage, Blockers, pathOf } from "./blocker";
import { failsIn, failuresOf, isRaisedAndOpen, type Witnesses } from "./evidence";
import { deletesBehind, incidentBehind } from "./explain";
import { Graph, type Vertex } from "./graph";
import { followController, followFailure, followProvisioner } from "./leads";
import { Loader } from "./loader";
import type { Readiness } from "./readiness";
import { stateOf, treeOf, verdictOn } from "./view";

/** Separate budgets, so that a wide tree cannot starve the checks of its blocker. */
export const REQUESTS = { objects: 120, checks: 80 };
/** How often a blocker's error may lead on to a deeper blocker. */
const MOST_LEADS = 4;

function asFailing({ firstSeen, summary }: IncidentRecord): Readiness {
  return {
    state: "failing",
    summary: "fails to reconcile",
    message: summary,
    since: firstSeen ?? undefined,
    hasOwnError: true,
  };
}

/** A router logs no recovery, so its complaint of a backend outlasts the fault. The trace looks at the backend itself. */
function blamesBackend({ cause, summary }: IncidentRecord, object: KubeObject): boolean {
  const isOfDependency = cause === "dependency-missing" || cause === "no-endpoints";
  return isOfDependency && isAboutBackend(summary) && serviceUsesOf(object).length > 0;
}

/** Many controllers report a failure only in their log or their events. */
function amended(object: KubeObject, readiness: Readiness, open: IncidentRecord[]): Readiness {
  const isSilent = readiness.state === "unknown" || readiness.isBare;
  const tells = (record: IncidentRecord): boolean =>
    failsIn(record, refOf(object)) && !(readiness.isBare && blamesBackend(record, object));
  const failure = isSilent ? open.find(tells) : undefined;
  return failure ? asFailing(failure) : readiness;
}

interface Descent {
  blockers: Blockers;
  blockage?: Blockage;
  record?: IncidentRecord;
}

/** Goes down to the blocker, and on from there for as long as its error names something deeper. */
async function descend(graph: Graph, root: Vertex, witnesses: Witnesses): Promise<Descent> {
  const examined = new Map<Vertex, IncidentRecord | undefined>();
  for (;;) {
    const blockers = new Blockers();
    const blockage = blockers.of(root);
    if (!blockage || examined.has(blockage.blocker))
      return { blockers, blockage, record: blockage && examined.get(blockage.blocker) };
    const { blocker } = blockage;
    const record = await incidentBehind(root, blockage, witnesses);
    examined.set(blocker, record);
    if (examined.size > MOST_LEADS) continue;
    if (blocker !== root) await followController(graph, blocker, witnesses);
    await followProvisioner(graph, blocker, witnesses);
    if (record && failsIn(record, blocker.ref)) await followFailure(graph, blocker, record, witnesses);
  }
}

async function blockerView(
  root: Vertex,
  blockage: Blockage,
  record: IncidentRecord | undefined,
  witnesses: Witnesses,
): Promise<Trace["blocker"]> {
  const { ref, object } = blockage.blocker;
  const chain = pathOf(root, blockage);
  const line = object?.kind === "Pod" ? found(await lastLineOf(object, undefined, witnesses.reader)) : undefined;
  const behind = await deletesBehind(root, blockage, record, witnesses);
  return {
    ref,
    path: chain.map((vertex) => vertex.ref),
    cause: record?.cause === "unknown" ? undefined : record?.cause,
    lastLine: line && { container: line.container, text: line.text },
    final: chain.some(({ readiness }) => readiness.final),
    fixes: fixesOf(root, blockage, { record, behind }, witnesses),
  };
}

/** Follows what an object waits for, down to the deepest thing that is not ready. It never throws. */
export async function traceObject(ref: KindRef, given: Witnesses): Promise<Trace> {
  const { now } = given;
  const witnesses = { ...given, reader: boundedReader(given.reader, REQUESTS.checks) };
  const loader = new Loader(
    boundedReader(
      given.reader,
      REQUESTS.objects,
      `A trace makes ${REQUESTS.objects} requests at most, and has used them.`,
    ),
  );
  const open = given.records.filter((record) => isRaisedAndOpen(record, now));
  const served = seenIn(await loader.reader.resources());
  const graph = new Graph({ loader, served, now, amend: (object, readiness) => amended(object, readiness, open) });

  const root = await graph.start(ref);
  await followController(graph, root, witnesses);
  if (root.object && root.readiness.state === "unknown") {
    const [failure] = await failuresOf(root.object, witnesses);
    if (failure?.diagnosis?.verdict === "present") root.readiness = asFailing(failure);
  }
  const { blockers, blockage, record } = await descend(graph, root, witnesses);
  // With no pods wanted there is nothing to wait for, as `kubectl rollout status` agrees.
  const isIdle = root.readiness.scaledToZero === true;
  const error =
    record && blockage?.blocker.object && !blockage.blocker.readiness.message && failsIn(record, blockage.blocker.ref)
      ? record.summary
      : undefined;
  const blocker = blockage && !isIdle ? await blockerView(root, blockage, record, witnesses) : null;
  return {
    at: toRfc3339(now),
    ready: isIdle || stateOf(root, blockage) === "ready",
    verdict: verdictOn(root, blockage, blocker?.lastLine?.text ?? error),
    blocker,
    owners: root.object ? (await ownersAbove(root.object, witnesses.reader)).refs : [],
    root: treeOf(root, blockers),
  };
}
