import type { Advisor } from "@/lib/diagnosis/advisor";
import { toCheck } from "@/lib/diagnosis/checks";
import { runChecks } from "@/lib/diagnosis/diagnose";
import { type FixContext, writeFixes } from "@/lib/diagnosis/fixes";
import { isRejectedReload } from "@/lib/incidents/rejected-reload";
import type { ClusterReader } from "@/lib/model/cluster";
import type { Check, Diagnosis, Fix } from "@/lib/model/diagnosis";
import type { IncidentRecord } from "@/lib/model/incident";
import type { Millis } from "@/lib/model/time";
import { causeOf, variantOf } from ".";
import { classifyBuiltIn } from "./last-line";
import { lastLineFixes } from "./last-line-fixes";
import { rejectedReload } from "./rejected-reload";
import { teamCause } from "./team-advice";

function advisorFor(record: IncidentRecord): Advisor {
  if (record.teamAdvice) return teamCause;
  if (isRejectedReload(record)) return rejectedReload;
  const advise = variantOf(record)?.advise;
  return advise ? { advise, isFixedUnseen: () => true } : causeOf(record.cause).advisor;
}

/** `deletesReader` serves the search for pending deletes, of which a diagnosis shows only what it finds. */
export function diagnose(
  record: IncidentRecord,
  cluster: ClusterReader,
  now: Millis,
  deletesReader: ClusterReader = cluster,
): Promise<Diagnosis> {
  if (record.diagnosis && causeOf(record.cause).advisor.isJudgedByWitness) return Promise.resolve(record.diagnosis);
  return runChecks(record, advisorFor(record), cluster, now, { deletesReader, classify: classifyBuiltIn });
}

export function fixesFor(record: IncidentRecord, context: FixContext): Fix[] {
  const advisor = advisorFor(record);
  const advise: Advisor["advise"] = (found) =>
    advisor.advise({ ...found, fromLastLine: lastLineFixes(found, advisorFor) });
  return writeFixes(record, { ...advisor, advise }, context);
}

/** What the failures' text shows by itself. `now` is null for undated input. */
export function textChecks(record: IncidentRecord, now: Millis | null): Check[] {
  const observations = advisorFor(record).readText?.(record, now) ?? [];
  return observations.map((observation) => toCheck(observation, now ?? record.lastSeen ?? 0));
}
