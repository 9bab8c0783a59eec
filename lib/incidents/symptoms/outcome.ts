import { groupBy } from "@/lib/model/group-by";
import { type IncidentRecord, isLoud } from "@/lib/model/incident";
import { isDeliberatePanic } from "../deliberate-panic";
import { accompanies, isCoveredBy, type Link, objectNamesOf, speakersOf } from "./link";

const EXITED = /\bexit(?:ed)? (?:with )?(?:status|code):? \d+\W*$/;
const GAVE_UP =
  /\bretr(?:y|ies) (?:limit |count )?(?:exhausted|exceeded|reached)|\b(?:exhausted|exceeded|reached|too many) (?:\w+ ){0,3}(?:retries|attempts)|\bgiving up\b/;

function says(wording: RegExp, { cause, summary }: IncidentRecord): boolean {
  return cause === "unknown" && wording.test(summary.toLowerCase());
}

function isBare(record: IncidentRecord): boolean {
  return says(EXITED, record) || says(GAVE_UP, record) || isDeliberatePanic(record);
}

/** A lost race is over by the next attempt, and so uses up no retries. */
function couldBeTheReason(record: IncidentRecord): boolean {
  return record.disposition !== "harmless" && record.cause !== "conflict" && !isBare(record);
}

/** "Retries exhausted", "exit status 1" and "panic: unable to start" leave the reason to another line, which may be old or quiet. */
export function* bareOutcomes(incidents: IncidentRecord[], setAside: IncidentRecord[]): Iterable<Link> {
  const outcomes = incidents.filter(isBare);
  if (outcomes.length === 0) return;
  const reasons = [...incidents, ...setAside]
    .filter(couldBeTheReason)
    .sort((a, b) => (b.lastSeen ?? 0) - (a.lastSeen ?? 0));
  const [byObject, bySpeaker] = [groupBy(reasons, objectNamesOf), groupBy(reasons, speakersOf)];
  for (const symptom of outcomes) {
    const [name = ""] = objectNamesOf(symptom);
    const onObject =
      byObject.get(name)?.filter((other) => isCoveredBy(symptom, other) && other.diagnosis?.verdict !== "recovered") ??
      [];
    const inProcess = speakersOf(symptom).flatMap((speaker) => bySpeaker.get(speaker) ?? []);
    const cause =
      [...onObject, ...inProcess.filter(({ resources }) => resources.length === 0)].find(
        (other) => accompanies(symptom, other, 1) && (symptom.cause !== "panic" || isLoud(other)),
      ) ?? (says(GAVE_UP, symptom) ? onObject[0] : undefined);
    if (cause) yield { symptom, cause, reason: "It is only the outcome of that failure." };
  }
}
