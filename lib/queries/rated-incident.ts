import { titleOf } from "@/lib/causes/title";
import { type Folding, fold } from "@/lib/incidents/fold";
import { isInForce } from "@/lib/incidents/mute";
import { provedOverAt } from "@/lib/incidents/proved-over";
import { severityOf, whySetAside } from "@/lib/incidents/severity";
import { statusOf } from "@/lib/incidents/status";
import type { Link } from "@/lib/incidents/symptoms/link";
import { failureCountOf, victimsOf } from "@/lib/incidents/victims";
import {
  currentVerdict,
  type IncidentRecord,
  type Mute,
  SEVERITIES,
  type Severity,
  type Status,
} from "@/lib/model/incident";
import { isOpenStatus } from "@/lib/model/rating";
import { qualifiedName } from "@/lib/model/ref";
import type { Millis } from "@/lib/model/time";
import { pageOf, type Rank } from "./page";

/** An incident as it stands at one moment, among the others. */
export interface RatedIncident {
  record: IncidentRecord;
  status: Status;
  severity: Severity;
  count: number;
  mute: Mute | null;
  /** Why it is noise. */
  setAside?: string;
  root?: IncidentRecord;
  symptoms: IncidentRecord[];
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

function withLastWords(record: IncidentRecord, reason: string | undefined): IncidentRecord {
  if (!reason) return record;
  const told = { ...record, facts: { ...record.facts, reason } };
  return { ...told, title: titleOf({ ...told, resources: victimsOf(told) }) };
}

/** A line that is only the last thing said is quoted for an init container alone, where it tells what is awaited. */
const withLastLine = perRecord((record) => {
  const line = record.diagnosis?.lastLine;
  const tells = line?.state === "initializing" || (line?.state === "crashed" && line.failure);
  return withLastWords(record, tells ? line.text : undefined);
});

/**
 * A symptom recovers with its root, unless its own check says otherwise. A root that has not recovered fails for as
 * long as its symptoms do.
 */
function statusAmong(record: IncidentRecord, folding: Folding, now: Millis): Status {
  const root = folding.rootOf(record) ?? record;
  const isOver = statusOf(root, now) === "recovered" || provedOverAt(root, folding.telltalesOf(root)) !== undefined;
  if (isOver && currentVerdict(record) !== "present") return "recovered";
  const own = statusOf(record, now);
  const isFailing = ({ symptom }: Link): boolean => statusOf(symptom, now) === "failing";
  return own === "quiet" && folding.linksBelow(record).some(isFailing) ? "failing" : own;
}

/** A symptom is noise, and its root is as severe as the worst of them. */
export function rateIncident(record: IncidentRecord, now: Millis, folding: Folding, mute?: Mute): RatedIncident {
  const [link] = folding.linksAbove(record);
  const root = folding.rootOf(record);
  const symptoms = folding.linksBelow(record).map(({ symptom }) => symptom);
  const severities = root ? [] : [record, ...symptoms].map((member) => timeless(member).severity);
  const severity = SEVERITIES.find((level) => severities.includes(level)) ?? "noise";
  const lastWords = folding.lastWordsOf(record);
  return {
    record: lastWords ? withLastWords(record, lastWords) : withLastLine(record),
    status: statusAmong(record, folding, now),
    severity,
    count: timeless(record).count,
    mute: mute && isInForce(mute, record, now) ? mute : null,
    setAside: severity === "noise" ? (link?.reason ?? whySetAside(record)) : undefined,
    root,
    symptoms,
  };
}

/** For incidents that are in no store, and so have no mutes. */
export function rateIncidents(records: readonly IncidentRecord[], now: Millis): RatedIncident[] {
  const folding = fold(records);
  return records.map((record) => rateIncident(record, now, folding));
}

export function isOpen({ status }: RatedIncident): boolean {
  return isOpenStatus(status);
}

const ownersHeldBack = perRecord(({ resources }) => resources.map(({ ref, owner }) => qualifiedName(owner ?? ref)));

/** What is failing comes before what has ended; then the more severe, what holds more back, and what is explained. */
export function rankOf(rated: RatedIncident): Rank {
  const { record, severity, status, count, symptoms } = rated;
  const shelf = severity === "noise" ? 3 : status === "recovered" ? 2 : Number(!isOpen(rated));
  const heldBack = severity === "noise" ? 0 : new Set([record, ...symptoms].flatMap(ownersHeldBack)).size;
  const order = [
    shelf,
    SEVERITIES.indexOf(severity),
    Number(status !== "failing"),
    9 - Math.min(magnitude(heldBack), 9),
  ];
  const name = record.cause === "unknown" ? `~${record.id}` : record.id;
  return [order.reduce((rank, digit) => 10 * rank + digit), -count, name];
}

/** One more object among many should not move a row. */
function magnitude(count: number): number {
  return Math.ceil(Math.log2(count + 1));
}

export function worstFirst(ratedIncidents: RatedIncident[], limit: number = ratedIncidents.length): RatedIncident[] {
  return pageOf(ratedIncidents, rankOf, { limit }).items;
}
