import { type IncidentRecord, type Mute, SEVERITIES } from "@/lib/model/incident";
import type { Mark } from "@/lib/model/mark";
import { qualifiedName, workloadOf } from "@/lib/model/ref";
import { HOUR, type Millis, toRfc3339 } from "@/lib/model/time";
import { countBetween } from "./activity";
import { severityOf } from "./severity";

/** How many times its earlier peak an incident must reach to count as worse. */
const ESCALATION = 10;

function peakPerHour({ activity }: IncidentRecord): number {
  return Math.max(0, ...activity.map(([, end]) => countBetween(activity, end - HOUR, end)));
}

/** When each object that a user wrote first failed, earliest first. Its pods and ReplicaSets come and go with each rollout. */
function arrivalsOf({ resources }: IncidentRecord): Millis[] {
  const arrivals = new Map<string, Millis>();
  for (const { ref, owner, firstSeen } of resources) {
    const { namespace, name } = owner ?? ref;
    const isReplica = !owner && (ref.kind === "Pod" || ref.kind === "ReplicaSet");
    // A ReplicaSet is named as a pod is, but for the last part.
    const own = isReplica ? workloadOf(ref.kind === "Pod" ? name : `${name}-xxxxx`) : name;
    const key = qualifiedName({ namespace, name: own });
    arrivals.set(key, Math.min(firstSeen ?? 0, arrivals.get(key) ?? Number.POSITIVE_INFINITY));
  }
  return [...arrivals.values()].sort((a, b) => a - b);
}

/** With no duration, the mute lasts until the incident gets worse. */
export function createMute(record: IncidentRecord, now: Millis, by: string | null, duration?: number): Mute {
  return {
    until: duration === undefined ? null : toRfc3339(now + duration),
    by,
    at: toRfc3339(now),
    baseline: {
      severity: severityOf(record),
      resourceCount: arrivalsOf(record).length,
      peakPerHour: peakPerHour(record),
    },
  };
}

/** Why, and from when, a mute no longer holds. Worse is a regression, twice the objects, ten times the peak rate, or a higher severity. */
export function endOf(
  { until, at, baseline }: Mute,
  record: IncidentRecord,
  now: Millis,
): { time: Millis; reason: string } | undefined {
  if (until !== null)
    return now < Date.parse(until) ? undefined : { time: Date.parse(until), reason: "its time was up" };
  const mutedAt = Date.parse(at);
  const ended = (time: Millis, reason: string): { time: Millis; reason: string } => ({
    time: Math.max(time, mutedAt),
    reason,
  });
  const { activity, regressedAt = 0 } = record;
  if (regressedAt > mutedAt) return ended(regressedAt, "it failed again after a recovery");
  const arrivals = arrivalsOf(record);
  const doubledAt = arrivals[2 * Math.max(1, baseline.resourceCount) - 1];
  if (doubledAt !== undefined) return ended(doubledAt, "it spread to twice as many objects");
  const tolerated = ESCALATION * Math.max(baseline.peakPerHour, ESCALATION);
  const surge = activity.find(([, end]) => countBetween(activity, end - HOUR, end) > tolerated);
  if (surge) return ended(surge[0], "it failed ten times as often");
  const severity = severityOf(record);
  if (SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(baseline.severity)) return undefined;
  return ended(arrivals.at(-1) ?? mutedAt, `its severity rose to ${severity}`);
}

export function isInForce(mute: Mute, record: IncidentRecord, now: Millis): boolean {
  return endOf(mute, record, now) === undefined;
}

/** The entry for a mute that has ended by itself. Like a status, it is derived when it is read. */
export function lapseMark(mute: Mute, record: IncidentRecord, now: Millis): Mark | undefined {
  const end = endOf(mute, record, now);
  const id = `${record.id}/lapsed/${mute.at}`;
  return end && { id, type: "unmuted", time: end.time, title: `Unmuted, since ${end.reason}`, incidentId: record.id };
}
