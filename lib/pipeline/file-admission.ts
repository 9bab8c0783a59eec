import { readerOf } from "@/lib/dump/reader";
import { healthOf } from "@/lib/ecosystems/health";
import type { ReadResult } from "@/lib/files/read-inputs";
import { type Circumstances, reasonToSetAside } from "@/lib/incidents/admission";
import { isRejectedReload, reportsReload } from "@/lib/incidents/rejected-reload";
import { usualPause } from "@/lib/incidents/rhythm";
import type { ClusterReader } from "@/lib/model/cluster";
import type { Entry, LogExtent, Origin } from "@/lib/model/entry";
import type { IncidentRecord } from "@/lib/model/incident";
import { sameObject } from "@/lib/model/ref";
import { DAY, type Millis } from "@/lib/model/time";
import { parseLine } from "@/lib/parsing/parse-line";
import { reportsReadiness, reportsReconciled } from "@/lib/rules/success";
import { checkAgainstDump, presentIn } from "./check-dump";
import type { Ledger } from "./ledger";

/** What fits in a bug report. Stack traces make many lines of few entries. */
const EXCERPT = { lines: 400, entries: 40 };
/** A program that dies may add a hint, or its usage's last line. */
const LINES_AFTER_LAST_WORDS = 3;
const LINES_THAT_LEAVE_BEHIND = 100;

/** Where an incident's latest failure stands in the input. */
interface Latest extends Pick<Entry, "time" | "origin" | "attemptId"> {
  log?: LogExtent;
  /** The numbers of the lines on which its first and its latest failure in that log end. */
  firstLine: number;
  line: number;
}

/** What one input showed of an incident, apart from its failures. */
export interface Judgement {
  /** Until when its subject could be heard. */
  end: Millis | null;
  /** Absent where the input only gave it an owner. */
  circumstances?: Omit<Circumstances, "now" | "hasSucceeded"> & { hasSucceeded: boolean; isLastSaid: boolean };
}

function extendTo(record: IncidentRecord, end: Millis | null): void {
  record.asOf = end === null ? (record.asOf ?? null) : Math.max(end, record.asOf ?? end);
}

export function applyJudgement(record: IncidentRecord, { end, circumstances }: Judgement): void {
  extendTo(record, end);
  if (!circumstances) return;
  const { isLastSaid, hasSucceeded, ...others } = circumstances;
  record.endsLog = (isLastSaid && !isRoutine(record)) || undefined;
  record.setAside = reasonToSetAside(record, { ...others, now: record.asOf ?? null, hasSucceeded: () => hasSucceeded });
}

/** Decides, once all the input is read, which of its failures are incidents. */
export class FileAdmission {
  private readonly latest = new Map<IncidentRecord, Latest>();
  private readonly logs = new Set<LogExtent>();
  /** An input that only repeats what an incident has does not decide on it again. */
  private readonly withNewFailures = new Set<IncidentRecord>();
  private readonly judgements = new Map<IncidentRecord, Judgement>();

  note(record: IncidentRecord, { time, origin, attemptId, position }: Entry, isNew = true): void {
    if (isNew) this.withNewFailures.add(record);
    const before = this.latest.get(record);
    if (position) this.logs.add(position.log);
    if (before?.time != null && (time === null || time < before.time)) return;
    const line = position?.line ?? 0;
    const firstLine = before && before.log === position?.log ? before.firstLine : line;
    this.latest.set(record, { time, origin, attemptId, log: position?.log, firstLine, line });
  }

  /** Gives the records their present, checks them against any objects, and then admits them or sets them aside. */
  async judge(ledger: Ledger, records: Iterable<IncidentRecord>, read: ReadResult, countsEnded = false): Promise<void> {
    const presentOf = presentIn(read);
    for (const record of records) {
      const end = endFor(this.latest.get(record), presentOf(record));
      extendTo(record, end);
      this.judgements.set(record, { end });
    }
    await checkAgainstDump(ledger, records, read);
    await this.admit(read, countsEnded);
  }

  judgementOf(record: IncidentRecord): Judgement | undefined {
    return this.judgements.get(record);
  }

  private async admit({ lines, dump }: ReadResult, countsEnded: boolean): Promise<void> {
    const reader = readerOf(dump);
    const entries = [...this.logs].reduce((total, log) => total + log.entries, 0);
    const isExcerpt = lines <= EXCERPT.lines && entries <= EXCERPT.entries;
    const failures = [...this.latest.keys()].reduce((total, { count }) => total + count, 0);
    // Lines that were picked out for being errors say nothing of what came after each.
    const isSelection = isExcerpt && failures >= entries;
    for (const [record, latest] of this.latest) {
      const { log, line, firstLine } = latest;
      const linesAfter = log ? log.lines - line : 0;
      const circumstances = {
        isLastSaid: log !== undefined && linesAfter <= LINES_AFTER_LAST_WORDS,
        startedAt: log?.startedAt ?? undefined,
        isExcerpt,
        hasSucceeded: hasSucceeded(record, latest),
        countsEnded: countsEnded || isSelection,
        isLeftBehind: linesAfter > Math.max(LINES_THAT_LEAVE_BEHIND, 2 * (line - firstLine)),
        isSpeakerReady:
          (record.lastSeen === null || record.level === "fatal" || record.cause === "panic") &&
          (await isReady(latest.origin, reader)),
      };
      const judgement = { end: this.judgements.get(record)?.end ?? null, circumstances };
      this.judgements.set(record, judgement);
      if (this.withNewFailures.has(record)) applyJudgement(record, judgement);
    }
  }
}

function isRoutine({ level }: IncidentRecord): boolean {
  return level === "debug" || level === "info" || level === "warning";
}

/** A pod's or a node's log was taken with the rest of its dump. Of any other log, only its own lines say how long it was kept. */
function endFor(latest: Latest | undefined, inputEnd: Millis | null): Millis | null {
  if (!latest?.log || latest.time === null) return inputEnd;
  const ownEnd = Math.max(latest.time, latest.log.latestTime ?? latest.time);
  const isOfDump = latest.origin?.pod || latest.log.isOfNode;
  return isOfDump && inputEnd !== null ? Math.max(ownEnd, inYearOf(ownEnd, inputEnd)) : ownEnd;
}

/** A log that names no year may have been given another than the rest of the input has. */
function inYearOf(logEnd: Millis, inputEnd: Millis): Millis {
  const date = new Date(inputEnd);
  const sameYear = date.setUTCFullYear(new Date(logEnd).getUTCFullYear());
  return sameYear >= logEnd - DAY ? sameYear : date.setUTCFullYear(date.getUTCFullYear() + 1);
}

async function isReady(origin: Origin | undefined, reader: ClusterReader): Promise<boolean> {
  const pod = origin?.pod
    ? await reader.get({ kind: "Pod", namespace: origin.namespace, name: origin.pod })
    : undefined;
  return pod?.state === "found" && healthOf(pod.value).state === "healthy";
}

const successes = new WeakMap<LogExtent, (Entry | undefined)[]>();

/** For each line of the log's tail, its entry if it reports a success. Every incident of the log asks. */
function successesIn(log: LogExtent): (Entry | undefined)[] {
  const found = successes.get(log) ?? log.tail.map((text) => (reportsReconciled(text) ? parseLine(text) : undefined));
  successes.set(log, found);
  return found;
}

/** Whether the log's last lines say that every object was reconciled, or for a failure of none that the process is up. */
function hasSucceeded(record: IncidentRecord, { log, line, attemptId }: Latest): boolean {
  if (!log) return false;
  const { resources, stopsController, cause, activity, lastSeen, controllers } = record;
  const firstLater = Math.max(0, log.tail.length - (log.lines - line));
  const later = log.tail.slice(firstLater);
  if (isRejectedReload(record)) return later.some(reportsReload);
  // A process that fails to start says no more, where one that is denied a single call carries on.
  const isOfProcess = resources.every(({ ref }) => ref.kind === "Lease");
  if (isOfProcess && (stopsController || cause === "unknown")) {
    // One of its controllers can start while another goes on failing at its own pace.
    const isNextDue = lastSeen === null || (log.latestTime ?? lastSeen) - lastSeen >= usualPause(activity);
    return isNextDue && later.some(reportsReadiness);
  }
  const reconciled = successesIn(log)
    .slice(firstLater)
    .filter((entry) => entry !== undefined)
    .filter(({ attemptId: id }) => !id || id !== attemptId)
    .filter(({ controller }) => !controller || controllers.length === 0 || controllers.includes(controller))
    .flatMap(({ object }) => object ?? []);
  return resources.length > 0 && resources.every(({ ref }) => reconciled.some((object) => sameObject(object, ref)));
}
