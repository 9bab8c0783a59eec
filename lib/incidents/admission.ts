/** A line is only evidence. It becomes an incident when the subject is failing now: it persists, its status agrees, or it is final. */

import {
  type Activity,
  currentVerdict,
  type IncidentRecord,
  isLogged,
  isLoud,
  type SetAside,
} from "@/lib/model/incident";
import { HOUR, MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { isRejectedReload } from "./rejected-reload";
import { latestRun, usualPause } from "./rhythm";
import { LONGEST_BACKOFF } from "./streak";

/** What the input holds besides the failures. */
export interface Circumstances {
  /** Until when the subject could be heard. Null where nothing is dated. */
  now: Millis | null;
  /** When its log begins. */
  startedAt?: Millis;
  /** More will come, and the cluster can be asked, so there is no need to decide on one line. */
  isLive?: boolean;
  /** A few lines that someone picked out, and is asking about. */
  isExcerpt?: boolean;
  /** The question is whether anything failed at all, as of a test run, and not what is failing at the end. */
  countsEnded?: boolean;
  /** Whether the same object or process has succeeded since, which takes reading the log's last lines. */
  hasSucceeded?(): boolean;
  /** In a log without times: it goes on for long after the last failure. */
  isLeftBehind?: boolean;
  /** Of a log without times, or of an exit: its dump shows its pod ready. */
  isSpeakerReady?: boolean;
}

/** The next attempt may well get past these, so one failure says little. */
const MAY_HEAL = new Set([
  "unreachable",
  "timeout",
  "server-error",
  "throttled",
  "webhook-unreachable",
  "probe-failed",
  "unknown",
]);
const REFUSALS = new Set(["forbidden", "external-denied", "unauthenticated", "tls", "admission-denied"]);
/** These are reported once, when all is over. */
const OUTCOMES = new Set(["panic", "job-failed"]);

const WAITING =
  /\bwaiting (?:for|on|until)\b|\bstill \w+ing\b|\bin progress\b|\bnot (?:\w+ ){0,2}yet\b|\bnot (?:yet )?ready\b/i;

const PERSISTENT = {
  failures: 3,
  periods: 6,
  forWarning: 30 * MINUTE,
  forObject: 30 * SECOND,
  forProcess: 45 * SECOND,
  undated: 10,
};
const LONGEST_PAUSE = { forObject: LONGEST_BACKOFF, forProcess: 6 * MINUTE };
/** Back-off doubles, and has jitter. */
const OVERDUE_PAUSES = 2.5;
const START_UP = 2 * MINUTE;
const MOST_WEIGHED = 50;
/** The kubelet forgets a container's crashes after this. */
const STAYS_UP = 10 * MINUTE;

/** Controllers return an error just to be called again. */
function onlyWaits({ facts, summary, cause }: IncidentRecord): boolean {
  return facts.variant === "not-ready" || (cause === "unknown" && WAITING.test(summary));
}

function mayHeal(record: IncidentRecord): boolean {
  if (record.disposition !== "failure") return true;
  return !record.teamAdvice && (MAY_HEAL.has(record.cause) || onlyWaits(record));
}

/** Nothing tries it again, so silence says nothing. */
function isTerminal(record: IncidentRecord): boolean {
  return record.chain.includes("terminal error") || isRejectedReload(record);
}

function isFinal(record: IncidentRecord): boolean {
  return record.level === "fatal" || OUTCOMES.has(record.cause) || isTerminal(record);
}

/** A name that was guessed from a quiet line is as often a file or a phrase. */
function hasObject(record: IncidentRecord): boolean {
  return record.resources.some(({ guessed, ref }) => !guessed || isLoud(record) || (ref.kind && ref.namespace));
}

/** Its own and its resources', since many objects that each back off make a steady stream together. */
function activitiesOf({ activity, resources }: IncidentRecord): Activity[] {
  const latest = resources.toSorted((a, b) => (b.lastSeen ?? 0) - (a.lastSeen ?? 0)).slice(0, MOST_WEIGHED);
  return [activity, ...latest.map((resource) => resource.activity)];
}

/** The parts of a program start in any order. An object that failed only once may not have been tried again, though. */
function isOfStartUp(record: IncidentRecord, { startedAt }: Circumstances): boolean {
  const isEarly = startedAt !== undefined && (record.lastSeen ?? 0) - startedAt < START_UP;
  return isEarly && (record.count >= PERSISTENT.failures || !hasObject(record));
}

/** The least silence that means anything. */
function shortestSilence(record: IncidentRecord, circumstances: Circumstances): Millis {
  if (isFinal(record)) return HOUR;
  // Kubernetes throttles an object's events to one in five minutes.
  if (!isLogged(record)) return 11 * MINUTE;
  // An informer tries again within a minute.
  if (record.stopsController && !record.endsLog) return 90 * SECOND;
  return mayHeal(record) || isOfStartUp(record, circumstances) ? MINUTE : 5 * MINUTE;
}

function goesOn(activity: Activity, record: IncidentRecord, circumstances: Circumstances): boolean {
  const [{ now }, failedAt] = [circumstances, activity.at(-1)?.[1]];
  if (now === null || failedAt === undefined) return true;
  return now - failedAt <= Math.max(shortestSilence(record, circumstances), OVERDUE_PAUSES * usualPause(activity));
}

function hasEnded(record: IncidentRecord, circumstances: Circumstances): boolean {
  const { now, isLeftBehind = false } = circumstances;
  // Only the end of a log is searched for a later reload.
  if (isTerminal(record)) return isLeftBehind && isRejectedReload(record) && currentVerdict(record) !== "present";
  if (now === null || record.lastSeen === null) return isLeftBehind && !isFinal(record);
  return !activitiesOf(record).some((activity) => activity.length > 0 && goesOn(activity, record, circumstances));
}

/** A container is ready between two crashes too, but not for long. */
function hasStayedUp({ lastSeen }: IncidentRecord, { isSpeakerReady = false, now }: Circumstances): boolean {
  return isSpeakerReady && (lastSeen === null || now === null || now - lastSeen > STAYS_UP);
}

function persists(record: IncidentRecord, circumstances: Circumstances): boolean {
  if (record.lastSeen === null) return record.count >= PERSISTENT.undated;
  const lasts = (activity: Activity, subject: "forObject" | "forProcess"): boolean => {
    const periodic = latestRun(activity, OVERDUE_PAUSES * usualPause(activity));
    const { count, since, until } =
      periodic.count >= PERSISTENT.periods ? periodic : latestRun(activity, LONGEST_PAUSE[subject]);
    const isCurrent = circumstances.countsEnded || goesOn(activity, record, circumstances);
    return isCurrent && count >= PERSISTENT.failures && until - since >= PERSISTENT[subject];
  };
  const [own = [], ...ofResources] = activitiesOf(record);
  // Races that each object loses once add up to nothing.
  const isShared = record.resources.length === 0 || (record.culprit !== null && record.disposition === "failure");
  return (isShared && lasts(own, "forProcess")) || ofResources.some((activity) => lasts(activity, "forObject"));
}

/** A remark below the level of an error, about nothing that Retrace can name. */
function isRemark(record: IncidentRecord, { isExcerpt }: Circumstances): boolean {
  const { level, culprit, stopsController, teamAdvice, cause } = record;
  if (level === "debug" && !teamAdvice && !hasObject(record)) return true;
  if (isLoud(record) || stopsController || teamAdvice || isFinal(record)) return false;
  // Programs look for optional files and settings, and say so.
  if (culprit) return !isExcerpt && level === "info" && cause === "dependency-missing" && !hasObject(record);
  if (isExcerpt) return !hasObject(record) && level !== null && cause === "dependency-missing";
  return !hasObject(record) && (level !== null || record.lastSeen === null);
}

/** Some programs only warn that they are turned away. That does not mend itself, so it counts once it has lasted. */
function isLastingRefusal({ level, cause, activity }: IncidentRecord): boolean {
  const { since, until } = latestRun(activity, LONGEST_BACKOFF);
  return level === "warning" && REFUSALS.has(cause) && until - since >= PERSISTENT.forWarning;
}

function isFinalLive(record: IncidentRecord, isConfirmed: boolean): boolean {
  if (isFinal(record) && isLogged(record)) return true;
  if (record.teamAdvice) return true;
  // A controller that starts probes for what it can do without, and carries on.
  if (!hasObject(record)) return isConfirmed && (record.stopsController || record.cause === "forbidden");
  // A single Warning event on an object is often a notice.
  const isRepeated = isLogged(record) || record.resources.some(({ count }) => count > 1);
  return isConfirmed || (isLoud(record) && !mayHeal(record) && isRepeated);
}

function isFinalInFiles(record: IncidentRecord, { isExcerpt, countsEnded }: Circumstances): boolean {
  if (isExcerpt || isFinal(record) || record.teamAdvice) return true;
  if (countsEnded && isLoud(record) && !onlyWaits(record)) return true;
  if (mayHeal(record)) return isLoud(record) && hasObject(record) && !onlyWaits(record);
  return isLoud(record) || record.stopsController || (record.culprit !== null && record.level === null);
}

/** Undefined where the failure is an incident. What is harmless or has yet to persist by its nature is not judged here. */
export function reasonToSetAside(record: IncidentRecord, circumstances: Circumstances): SetAside | undefined {
  const { diagnosis, tally } = record;
  const verdict = currentVerdict(record);
  if (verdict === "recovered" && !circumstances.countsEnded) return "healthy";
  const isConfirmed = verdict === "present";
  const isSeenFailing = isConfirmed && diagnosis?.resources.some(({ state }) => state === "failing");
  if (tally.condition || record.restatedInStatus || isSeenFailing) return undefined;
  if (!hasObject(record) && !isConfirmed && hasStayedUp(record, circumstances)) return "healthy";
  if (!circumstances.countsEnded && hasEnded(record, circumstances)) return "ended";
  if (isRemark(record, circumstances) && !isLastingRefusal(record)) return "remark";
  if (circumstances.hasSucceeded?.()) return "succeeded";
  // What has never been an incident, and was well at the last check, can wait for the next.
  if (circumstances.isLive && !record.announced && diagnosis?.verdict === "recovered" && mayHeal(record))
    return "unconfirmed";
  if (persists(record, circumstances)) return undefined;
  const isDecided = circumstances.isLive ? isFinalLive(record, isConfirmed) : isFinalInFiles(record, circumstances);
  return isDecided ? undefined : "unconfirmed";
}
