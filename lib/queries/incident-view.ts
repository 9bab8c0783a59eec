import { fixesFor, textChecks } from "@/lib/causes/diagnose";
import { lastLineChecks } from "@/lib/diagnosis/logs/wording";
import { severityOf } from "@/lib/incidents/severity";
import type { Share } from "@/lib/incidents/shares";
import { presentFor } from "@/lib/incidents/status";
import { failureCountOf } from "@/lib/incidents/victims";
import type { FailureRecord, IncidentRecord, ResourceRecord, Scope } from "@/lib/model/incident";
import type { Mark } from "@/lib/model/mark";
import type { Ref } from "@/lib/model/ref";
import { type Millis, toRfc3339 } from "@/lib/model/time";
import type { ClusterLabel, Failure, Incident, MarkView, Resource } from "@/lib/model/views";
import { sparklineOf } from "./charts";
import { countedShares, countFailures, isBounded, type Range } from "./count";
import { listedResources } from "./listed-resources";
import type { RatedIncident } from "./rated-incident";

const FIRST_PAGE = 20;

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
  // A spread with more after it makes an object of twice the size, and `analyze` may list 100,000.
  return Object.assign({}, ref, { count }, owner && { owner }, guessed && { guessed });
}

export function markView({ time, until, about: _, uid: _uid, ...mark }: Mark): MarkView {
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

function symptomView(record: IncidentRecord): NonNullable<Incident["symptoms"]>[number] {
  return { id: record.id, title: record.title, cause: record.cause, count: failureCountOf(record) };
}

/** `shares` are the failures that a filter has selected. */
export function incidentView(
  rated: RatedIncident,
  context: ViewContext,
  shares: Share[] = countedShares(rated.record),
): Incident {
  const { record, status, severity, count, mute, setAside, root, symptoms } = rated;
  const { id, cause, culprit, title, controllers, permissions, summary } = record;
  const scope = context.scopes.get(record.scope);
  const victims = listedResources(rated);
  const liveChecks = [...lastLineChecks(record.diagnosis), ...(record.diagnosis?.checks ?? [])];
  const { range = {} } = context;
  const countInRange = countFailures(shares, range);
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
    ...((isBounded(range) || countInRange !== count) && { countInRange }),
    firstSeen: toRfc3339(record.firstSeen),
    lastSeen: toRfc3339(record.lastSeen),
    controllers,
    resources: (context.allResources ? victims : victims.slice(0, FIRST_PAGE)).map(resourceView),
    resourceCount: victims.length + (record.unlisted?.resources ?? 0),
    ...(permissions.length > 0 && { permissions }),
    checks: [...liveChecks, ...fromText.filter(({ title }) => !liveChecks.some((live) => live.title === title))],
    fixes: fixesFor(record, { context: scope?.context, status, severity: root ? severityOf(record) : severity }),
    summary,
    regressed: record.regressedAt !== undefined && status !== "recovered",
    ...(setAside && { setAside }),
    ...(root && { root: { id: root.id, title: root.title } }),
    ...(symptoms.length > 0 && { symptoms: symptoms.map(symptomView) }),
    mute,
    sparkline: sparklineOf({ rated, shares }, range, context.now),
  };
}
