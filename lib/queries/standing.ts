import { isInForce } from "@/lib/incidents/mute";
import { severityOf } from "@/lib/incidents/severity";
import { statusOf } from "@/lib/incidents/status";
import { failureCountOf } from "@/lib/incidents/victims";
import { type IncidentRecord, type Mute, SEVERITIES, type Severity, STATUSES, type Status } from "@/lib/model/incident";
import type { Millis } from "@/lib/model/time";
import { pageOf, type Rank } from "./page";

/** An incident as it stands at one moment. */
export interface Standing {
  record: IncidentRecord;
  status: Status;
  severity: Severity;
  count: number;
  mute: Mute | null;
}

/** Remembers a function of a record, which in this folder is never changed. */
export function perRecord<T>(compute: (record: IncidentRecord) => T): (record: IncidentRecord) => T {
  const cache = new WeakMap<IncidentRecord, T>();
  return (record) => {
    if (!cache.has(record)) cache.set(record, compute(record));
    return cache.get(record) as T;
  };
}

const timeless = perRecord((record) => ({ severity: severityOf(record), count: failureCountOf(record) }));

export function standingOf(record: IncidentRecord, now: Millis, mute?: Mute): Standing {
  const { severity, count } = timeless(record);
  return {
    record,
    status: statusOf(record, now),
    severity,
    count,
    mute: mute && isInForce(mute, record, now) ? mute : null,
  };
}

export function isOpen({ status }: Standing): boolean {
  return status === "failing" || status === "waiting";
}

/** By severity and then status, except that what has recovered goes below every other real incident. */
export function rankOf({ record, severity, status, count }: Standing): Rank {
  const shelf = severity === "noise" ? 2 : Number(status === "recovered");
  // Of two that are otherwise alike, the one that Retrace can explain is the better place to start.
  const name = record.cause === "unknown" ? `~${record.id}` : record.id;
  return [shelf * 100 + SEVERITIES.indexOf(severity) * 10 + STATUSES.indexOf(status), -count, name];
}

export function worstFirst(standings: Standing[], limit: number = standings.length): Standing[] {
  return pageOf(standings, rankOf, { limit }).items;
}
