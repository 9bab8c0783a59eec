import { fixesFor } from "@/lib/diagnosis/fixes";
import { textChecks } from "@/lib/diagnosis/text-checks";
import { OVERFLOW_TEMPLATE } from "@/lib/incidents/correlator";
import type { Relations } from "@/lib/incidents/relations";
import { presentFor } from "@/lib/incidents/status";
import { victimsOf } from "@/lib/incidents/victims";
import type { FailureRecord, IncidentRecord, ResourceRecord, Scope } from "@/lib/model/incident";
import type { Mark, MarkType } from "@/lib/model/mark";
import { qualifiedName, type Ref, sameObject } from "@/lib/model/ref";
import { MINUTE, type Millis, SECOND, toRfc3339 } from "@/lib/model/time";
import type { ClusterLabel, Failure, Incident, IncidentDetail, MarkView, Resource } from "@/lib/model/views";
import { CATALOGUE } from "@/lib/rules/catalogue";
import { sparklineOf } from "./charts";
import type { Range } from "./filter";
import { pageOf, type Rank } from "./page";
import { perRecord, type Standing, standingOf } from "./standing";

const FIRST_PAGE = 20;
/** How far back a change may be and still be offered as what led to the first failure. */
export const LEAD_UP = { before: 30 * MINUTE, after: 2 * SECOND };
const LEADING_MARKS: MarkType[] = ["spec", "created", "deleted", "image", "rbac", "restart", "leader"];
const MAX_LEADING_MARKS = 8;

export interface ViewContext {
  now: Millis;
  scopes: ReadonlyMap<string, Scope>;
  range?: Range;
  allResources?: boolean;
}

export function labelOf(scope: Scope | undefined): ClusterLabel | null {
  return !scope || scope.type === "files" ? null : { key: scope.key, name: scope.name };
}

export function resourceView({ ref, count, owner, guessed }: ResourceRecord): Resource {
  return { ...ref, count, ...(owner && { owner }), ...(guessed && { guessed }) };
}

export function resourceRank({ count, key }: ResourceRecord): Rank {
  return [-count, key, ""];
}

/** Most failures first. */
export const rankedVictims = perRecord((record) => {
  const victims = victimsOf(record);
  return pageOf(victims, resourceRank, { limit: victims.length }).items;
});

export function markView({ time, until, about: _, ...mark }: Mark): MarkView {
  return { ...mark, time: toRfc3339(time), ...(until !== undefined && { until: toRfc3339(until) }) };
}

export function failureView(id: string, failure: FailureRecord, resource: Ref | undefined): Failure {
  const { time, witness, repeats, summary, raw, attemptId, origin, surroundings } = failure;
  return {
    id,
    time: toRfc3339(time),
    witness,
    repeats,
    resource: resource ?? null,
    summary,
    raw,
    attemptId,
    origin,
    surroundings,
  };
}

export function incidentView({ record, status, severity, count, mute }: Standing, context: ViewContext): Incident {
  const { id, cause, culprit, title, controllers, permissions, summary } = record;
  const scope = context.scopes.get(record.scope);
  const victims = rankedVictims(record);
  const liveChecks = record.diagnosis?.checks ?? [];
  const fromText = textChecks(record, presentFor(record, context.now));
  return {
    id,
    cluster: labelOf(scope),
    cause,
    culprit,
    title,
    status,
    severity,
    count,
    firstSeen: toRfc3339(record.firstSeen),
    lastSeen: toRfc3339(record.lastSeen),
    controllers,
    resources: (context.allResources ? victims : victims.slice(0, FIRST_PAGE)).map(resourceView),
    resourceCount: victims.length,
    ...(permissions.length > 0 && { permissions }),
    checks: [...liveChecks, ...fromText.filter(({ title }) => !liveChecks.some((live) => live.title === title))],
    fixes: fixesFor(record, { context: scope?.context, status, severity }),
    summary,
    regressed: record.regressedAt !== undefined && status !== "recovered",
    mute,
    sparkline: sparklineOf(record, context.range ?? {}, context.now),
  };
}

/** `marks` may hold any; its own, and those that led up to it, are picked out. */
export function detailView(
  standing: Standing,
  context: ViewContext,
  relations: Relations,
  marks: Mark[],
): IncidentDetail {
  const { record, status } = standing;
  const info = record.teamAdvice ?? CATALOGUE.find(({ id }) => id === record.cause);
  const scope = context.scopes.get(record.scope);
  return {
    ...incidentView(standing, context),
    causeTitle: info?.title ?? record.cause,
    explanation: info?.explanation ?? "",
    runbook: record.teamAdvice?.runbook,
    chain: record.chain,
    facts: record.facts,
    grouping: { fingerprint: record.fingerprint, reason: groupingReason(record) },
    workloads: workloadsOf(record),
    nextRetryAt: status === "waiting" ? toRfc3339(record.diagnosis?.nextRetryAt) : null,
    precededBy: marks
      .filter((mark) => ledUpTo(record, mark))
      .slice(0, MAX_LEADING_MARKS)
      .map(markView),
    related: relations.of(record).map(({ record: other, relation, reason }) => {
      const { status, severity } = standingOf(other, context.now);
      const cluster = labelOf(context.scopes.get(other.scope));
      return { id: other.id, title: other.title, cause: other.cause, status, severity, cluster, relation, reason };
    }),
    history: marks.filter(({ incidentId }) => incidentId === record.id).map(markView),
    context: scope?.context,
    recording: scope?.type === "recording",
  };
}

export function workloadsOf({ origins }: IncidentRecord): IncidentDetail["workloads"] {
  const workloads = origins.flatMap(({ namespace, workload }) =>
    namespace && workload ? [{ namespace, name: workload }] : [],
  );
  return [...new Map(workloads.map((workload) => [qualifiedName(workload), workload])).values()];
}

/** The objects whose changes belong to an incident's story: its culprit, what it waits for, and its busiest resources with their owners. */
export function objectsOf(record: IncidentRecord): Ref[] {
  const { culprit } = record;
  const victims = rankedVictims(record).slice(0, FIRST_PAGE);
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
    (workload !== undefined && workloadsOf(record).some((own) => sameObject(own, workload)))
  );
}

function ledUpTo(record: IncidentRecord, mark: Mark): boolean {
  const start = record.regressedAt ?? record.firstSeen;
  if (start === null || mark.time < start - LEAD_UP.before || mark.time > start + LEAD_UP.after) return false;
  return LEADING_MARKS.includes(mark.type) && concerns(record, mark);
}

function groupingReason({ culprit, template, controllers }: IncidentRecord): string {
  if (culprit) {
    return `They have one cause and one culprit, ${culprit.type} ${qualifiedName(culprit)}, so one fix ends them all, whichever controller or resource ran into it.`;
  }
  if (template === OVERFLOW_TEMPLATE) {
    return "A limit on incidents was reached, so these different failures with one cause are counted together.";
  }
  return `Their text names no culprit. They have one cause, come from ${controllers[0] ?? "one controller"}, and read alike once names and volatile parts are masked: ${template}`;
}
