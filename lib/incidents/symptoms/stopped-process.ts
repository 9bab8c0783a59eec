import { groupBy } from "@/lib/model/group-by";
import { type IncidentRecord, isCrashLoop, isLoud } from "@/lib/model/incident";
import { MINUTE, SECOND } from "@/lib/model/time";
import { overlaps } from "../activity";
import { isUndecided } from "../severity";
import { blameDifferently, endsWith, fallsWithin, type Link, speakersOf } from "./link";

/** The kubelet waits up to five minutes between two starts. */
export const RESTART_BACKOFF = 6 * MINUTE;
/** It reports a crash within this of the exit. */
const CRASH_REPORT = 5 * SECOND;
const CANNOT_WORK = new Set(["forbidden", "api-missing", "unauthenticated"]);
const WAITS_FOR_CACHES = /caches? to sync|informer|timed out waiting for the condition|context deadline exceeded/i;

/** The workload whose pods Kubernetes reports on, written as `speakersOf` writes it. */
export function reportedWorkloads({ culprit }: IncidentRecord): string[] {
  return culprit?.type === "Workload" ? [`${culprit.namespace ?? ""}/${culprit.name}`] : [];
}

function exits({ endsLog, level, cause, stopsController }: IncidentRecord): boolean {
  return Boolean(endsLog) || level === "fatal" || (cause === "panic" && stopsController);
}

/** In a log that is still being written no line is the last, but this one comes about once a run, just before a crash. */
function precedes(line: IncidentRecord, crash: IncidentRecord): boolean {
  if (line.resources.length > 0 || line.disposition === "harmless" || line.count > 2 * crash.count + 1) return false;
  const isError = isLoud(line) || line.level === null;
  return isError && line.activity.some(([, end]) => overlaps(crash.activity, end - SECOND, end + CRASH_REPORT));
}

/** What each crashing container said last, also where that line alone is no incident. */
export function lastWordsOf(records: IncidentRecord[]): Map<IncidentRecord, IncidentRecord> {
  const crashes = records.filter((record) => isCrashLoop(record) && !record.diagnosis?.wasKilled);
  if (crashes.length === 0) return new Map();
  const lines = records.filter((record) => !isCrashLoop(record));
  const bySpeaker = groupBy(
    lines.sort((a, b) => (b.lastSeen ?? 0) - (a.lastSeen ?? 0)),
    speakersOf,
  );
  return new Map(
    crashes.flatMap((crash): [IncidentRecord, IncidentRecord][] => {
      const { container } = crash.facts;
      const said = reportedWorkloads(crash)
        .flatMap((workload) => bySpeaker.get(workload) ?? [])
        .filter(({ origins }) => origins.some((origin) => !container || (origin.container ?? container) === container))
        .filter((line) => endsWith(crash, line, RESTART_BACKOFF));
      const words = said.find(exits) ?? said.find((line) => precedes(line, crash));
      return words ? [[crash, words]] : [];
    }),
  );
}

/** A controller that is refused at its start also gives up waiting for its caches. */
function* failedStarts(logged: IncidentRecord[], finalLines: ReadonlySet<IncidentRecord>): Iterable<Link> {
  const refusal = logged.find(({ cause, culprit }) => CANNOT_WORK.has(cause) && culprit);
  if (!refusal) return;
  for (const symptom of logged) {
    if (symptom === refusal || blameDifferently(symptom, refusal) || symptom.resources.length > 0) continue;
    const gaveUpWaiting = symptom.cause === "timeout" && WAITS_FOR_CACHES.test(symptom.chain.join(" "));
    const follows =
      symptom.cause === refusal.cause || (gaveUpWaiting && (symptom.stopsController || finalLines.has(symptom)));
    if (follows && fallsWithin(symptom, refusal))
      yield { symptom, cause: refusal, reason: "The same controller cannot start for that reason." };
  }
}

/** What Kubernetes reports of one workload, and what its container logged. */
interface Trouble {
  crash?: IncidentRecord;
  probes: IncidentRecord[];
  lastWords?: IncidentRecord;
  /** The logged failure of a known cause that keeps it from running. */
  reason?: IncidentRecord;
}

function* crashLinks({ crash, lastWords, reason }: Trouble): Iterable<Link> {
  if (!crash) return;
  const isTelltale = lastWords === reason;
  if (lastWords && !isTelltale)
    yield { symptom: lastWords, cause: crash, reason: "It is what the container says as it exits." };
  if (reason && endsWith(crash, reason, RESTART_BACKOFF))
    yield { symptom: crash, cause: reason, reason: "The container exits with that error.", isTelltale };
}

function* probeLinks({ crash, probes, lastWords, reason }: Trouble): Iterable<Link> {
  const isUnexplained = crash && !lastWords && !reason && !crash.diagnosis?.wasKilled;
  const cause = reason ?? crash;
  for (const probe of probes) {
    if (isUnexplained && probe.facts.variant === "liveness" && fallsWithin(crash, probe, RESTART_BACKOFF))
      yield { symptom: crash, cause: probe, reason: "The kubelet restarts the container for failing that probe." };
    else if (cause && fallsWithin(probe, cause, RESTART_BACKOFF))
      yield { symptom: probe, cause, reason: "A process that cannot run answers no probe." };
  }
}

/** A process that cannot start also fails to sync, fails its probes and exits. */
export function* stoppedProcesses(incidents: IncidentRecord[], setAside: IncidentRecord[]): Iterable<Link> {
  // A crash confirms the line before it, which has yet to persist by itself.
  const undecided = setAside.filter((record) => isUndecided(record) && !isCrashLoop(record));
  const lastWordsByCrash = lastWordsOf([...incidents, ...undecided]);
  const finalLines = new Set(lastWordsByCrash.values());
  const bySpeaker = groupBy(new Set([...incidents, ...finalLines]), speakersOf);
  for (const logged of bySpeaker.values()) yield* failedStarts(logged, finalLines);

  for (const [workload, reported] of groupBy(incidents, reportedWorkloads)) {
    const crash = reported.find(isCrashLoop);
    const lastWords = crash && lastWordsByCrash.get(crash);
    const stops = crash?.diagnosis?.wasKilled
      ? []
      : (bySpeaker.get(workload) ?? []).filter((line) => line.stopsController);
    const reason = [lastWords, ...stops].find((line) => line && line.cause !== "unknown");
    const trouble = { crash, lastWords, reason, probes: reported.filter(({ cause }) => cause === "probe-failed") };
    yield* crashLinks(trouble);
    yield* probeLinks(trouble);
  }
}
