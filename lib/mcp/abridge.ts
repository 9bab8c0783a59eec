/** An assistant pays for every word that it is given, so answers leave out what only a page needs. */
import { branchesOf } from "@/lib/model/trace-nodes";
import type { Failure, Incident, IncidentDetail, Trace, TraceNode } from "@/lib/model/views";
import { truncate } from "@/lib/reports/plain-text";

const RESOURCES_IN_A_LIST = 3;
const RESOURCES_IN_FULL = 20;
const LONGEST_EVIDENCE = 3000;

export function briefly(incident: Incident): object {
  const { id, cluster, title, cause, severity, status, count, lastSeen, culprit, resources, resourceCount, mute } =
    incident;
  return {
    ...{ id, title, cause, severity, status, count, lastSeen, culprit, resourceCount },
    cluster: cluster?.name,
    resources: resources.slice(0, RESOURCES_IN_A_LIST),
    ...(incident.root && { symptomOf: incident.root.id }),
    ...(incident.symptoms && { symptomCount: incident.symptoms.length }),
    ...(mute && { muted: true }),
  };
}

export function inFull(incident: IncidentDetail): object {
  const { sparkline: _sparkline, grouping: _grouping, workloads: _workloads, ...rest } = incident;
  return { ...rest, resources: incident.resources.slice(0, RESOURCES_IN_FULL) };
}

export function asEvidence({ time, witness, resource, raw, summary }: Failure): object {
  return { time, witness, resource, text: truncate(raw ?? summary, LONGEST_EVIDENCE) };
}

function foldedNode(whole: TraceNode): object {
  const { children, holdsUp: _holdsUp, onPath: _onPath, notes, ...node } = whole;
  const { shown } = branchesOf(whole);
  return {
    ...node,
    ...(notes.length > 0 && { notes }),
    ...(shown.length > 0 && { children: shown.map(foldedNode) }),
    ...(children.length > shown.length && { childrenLeftOut: children.length - shown.length }),
  };
}

/** Without the branches that hold nothing up. */
export function folded(trace: Trace): object {
  return { ...trace, root: foldedNode(trace.root) };
}
