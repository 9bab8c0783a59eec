import type { Check } from "@/lib/model/diagnosis";
import type { IncidentRecord } from "@/lib/model/incident";
import type { Millis } from "@/lib/model/time";
import { advisorFor } from "./causes";
import { toCheck } from "./checks";

/** What the failures' text shows by itself. `now` is null for undated input. */
export function textChecks(record: IncidentRecord, now: Millis | null): Check[] {
  const observations = advisorFor(record).readText?.(record, now) ?? [];
  return observations.map((observation) => toCheck(observation, now ?? record.lastSeen ?? 0));
}
