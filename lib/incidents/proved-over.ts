import { currentVerdict, type IncidentRecord } from "@/lib/model/incident";
import type { Millis } from "@/lib/model/time";

/** For a failure that no check can judge: when the last of the symptoms that could not recover while it lasted did. */
export function provedOverAt(record: IncidentRecord, telltales: IncidentRecord[]): Millis | undefined {
  const recoveries = telltales.map(
    (symptom) => (currentVerdict(symptom) === "recovered" && symptom.diagnosis?.at) || -1,
  );
  const isOver = recoveries.length > 0 && recoveries.every((time) => time >= (record.lastSeen ?? 0));
  return isOver && (currentVerdict(record) ?? "unproven") === "unproven" ? Math.max(...recoveries) : undefined;
}
