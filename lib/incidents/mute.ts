import { type IncidentRecord, type Mute, SEVERITIES } from "@/lib/model/incident";
import { HOUR, type Millis, toRfc3339 } from "@/lib/model/time";
import { countBetween } from "./activity";
import { severityOf } from "./severity";

/** How many times its earlier peak an incident must reach to count as worse. */
const ESCALATION = 10;

function peakPerHour({ activity }: IncidentRecord): number {
  return Math.max(0, ...activity.map(([, end]) => countBetween(activity, end - HOUR, end)));
}

/** With no duration, the mute lasts until the incident gets worse. */
export function createMute(record: IncidentRecord, now: Millis, by: string | null, duration?: number): Mute {
  return {
    until: duration === undefined ? null : toRfc3339(now + duration),
    by,
    at: toRfc3339(now),
    baseline: {
      severity: severityOf(record),
      resourceCount: record.resources.length,
      peakPerHour: peakPerHour(record),
    },
  };
}

/** Worse is a higher severity, twice the resources, ten times the peak rate, or a regression. */
export function isInForce({ until, at, baseline }: Mute, record: IncidentRecord, now: Millis): boolean {
  if (until !== null) return now < Date.parse(until);
  return (
    SEVERITIES.indexOf(severityOf(record)) >= SEVERITIES.indexOf(baseline.severity) &&
    record.resources.length < 2 * Math.max(1, baseline.resourceCount) &&
    (record.regressedAt ?? 0) <= Date.parse(at) &&
    peakPerHour(record) <= ESCALATION * Math.max(baseline.peakPerHour, ESCALATION)
  );
}
