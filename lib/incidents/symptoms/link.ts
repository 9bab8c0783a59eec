import { groupBy } from "@/lib/model/group-by";
import { currentVerdict, type IncidentRecord, isLogged } from "@/lib/model/incident";
import type { Ref } from "@/lib/model/ref";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { overlaps } from "../activity";
import { latestRun } from "../rhythm";
import { LONGEST_BACKOFF, REPORTING_DELAY } from "../streak";

/** One incident follows from another, and needs no fix of its own. */
export interface Link {
  symptom: IncidentRecord;
  cause: IncidentRecord;
  /** A whole sentence about the symptom, which names nothing. */
  reason: string;
  /** The symptom cannot recover while the cause lasts, so its recovery is proof for a cause that has none of its own. */
  isTelltale?: boolean;
}

/**
 * Finds links among one scope's incidents, which come with the best explanations first. A failure that was set aside
 * can be the cause of an incident that says only that something failed.
 */
export type LinkFinder = (incidents: IncidentRecord[], setAside: IncidentRecord[]) => Iterable<Link>;

/** Witnesses report at their own pace. */
export const SLACK = 2 * MINUTE;
const SAME_ATTEMPT = SECOND;
const RECENT_SPANS = 20;
/** Of the incidents that share a key, only the best are tried as causes, so that the work stays linear. */
const MOST_CANDIDATES = 30;

/** Until when it is known to have failed. A status or a check says so for longer than the last report does. */
function failsUntil(record: IncidentRecord): Millis {
  const { diagnosis, lastSeen, tally } = record;
  if (lastSeen === null) return Number.POSITIVE_INFINITY;
  const verdict = currentVerdict(record);
  if (diagnosis && verdict === "recovered") return diagnosis.at;
  return verdict === "present" || verdict === "cause-gone" || tally.condition ? Number.POSITIVE_INFINITY : lastSeen;
}

/** A symptom that goes on after its cause has ended is a fault of its own. */
export function endsWith(symptom: IncidentRecord, cause: IncidentRecord, slack: Millis = SLACK): boolean {
  return (symptom.lastSeen ?? 0) <= failsUntil(cause) + slack;
}

/** Whether it has failed anew, or is still seen failing well after, its cause was proved to have recovered. */
export function outlives(symptom: IncidentRecord, cause: IncidentRecord): boolean {
  if (currentVerdict(cause) !== "recovered") return false;
  const confirmedAt = currentVerdict(symptom) === "present" ? (symptom.diagnosis?.at ?? 0) : 0;
  return !endsWith(symptom, cause, REPORTING_DELAY) || confirmedAt > failsUntil(cause) + SLACK;
}

/** Whether the symptom's latest failures fall within the cause's. Without times, nothing speaks against it. */
export function fallsWithin(symptom: IncidentRecord, cause: IncidentRecord, slack: Millis = SLACK): boolean {
  if (symptom.lastSeen === null || cause.lastSeen === null) return true;
  const { since, until } = latestRun(cause.activity, LONGEST_BACKOFF);
  const began = cause.tally.condition ? (cause.firstSeen ?? since) : since;
  // Two wordings of a failure that backs off are as far apart as its attempts.
  const lag = Math.max(slack, Math.min((until - since) / 2, LONGEST_BACKOFF));
  return failsUntil(symptom) >= began - slack && endsWith(symptom, cause, lag);
}

/** Whether nearly each of its latest failures came with one of the other's, and at least so many did. */
export function accompanies(symptom: IncidentRecord, cause: IncidentRecord, fewest: number): boolean {
  const spans = symptom.activity.slice(-RECENT_SPANS);
  const shared = spans.filter(([start, end]) => overlaps(cause.activity, start - SAME_ATTEMPT, end + SAME_ATTEMPT));
  return shared.length >= Math.max(fewest, 0.8 * spans.length);
}

/** Like `sameObject`, but a log may leave out the namespace too. */
export function mayBeSame(a: Ref, b: Ref): boolean {
  const agree = (one?: string, other?: string): boolean => !one || !other || one.toLowerCase() === other.toLowerCase();
  return a.name === b.name && agree(a.namespace, b.namespace) && agree(a.kind, b.kind);
}

/** Whether each object that the symptom is about, or its owner, is one of the cause's or their owner. */
export function isCoveredBy(symptom: IncidentRecord, cause: IncidentRecord): boolean {
  const covered = groupBy(
    cause.resources.flatMap(({ ref, owner }) => (owner ? [ref, owner] : [ref])),
    ({ name }) => [name],
  );
  const isCovered = (ref?: Ref): boolean => !!ref && !!covered.get(ref.name)?.some((other) => mayBeSame(ref, other));
  return (
    symptom.resources.length > 0 && symptom.resources.every(({ ref, owner }) => isCovered(ref) || isCovered(owner))
  );
}

/** Each culprit takes a fix of its own. */
export function blameDifferently({ culprit: a }: IncidentRecord, { culprit: b }: IncidentRecord): boolean {
  return a !== null && b !== null && !mayBeSame({ ...a, kind: a.type }, { ...b, kind: b.type });
}

export function objectNamesOf({ resources }: IncidentRecord): string[] {
  return resources.flatMap(({ ref, owner }) => (owner ? [ref.name, owner.name] : [ref.name]));
}

/** The workloads that logged it. Logs that do not say where they are from count as one. */
export function speakersOf(record: IncidentRecord): string[] {
  const { origins } = record;
  if (origins.length === 0) return isLogged(record) ? [""] : [];
  return origins.map(({ namespace = "", workload, pod }) => `${namespace}/${workload ?? pod}`);
}

/** The pairs that share a key, each with the better explanation first. */
export function* pairsSharing(
  incidents: IncidentRecord[],
  keysOf: (record: IncidentRecord) => string[],
): Iterable<[better: IncidentRecord, worse: IncidentRecord]> {
  const earlier = new Map<string, IncidentRecord[]>();
  for (const record of incidents) {
    const groups = [...new Set(keysOf(record))].map((key) => earlier.get(key) ?? earlier.set(key, []).get(key) ?? []);
    for (const better of new Set(groups.flat())) yield [better, record];
    for (const group of groups) if (group.length < MOST_CANDIDATES) group.push(record);
  }
}
