import { currentVerdict, type IncidentRecord } from "@/lib/model/incident";
import type { Mark } from "@/lib/model/mark";
import type { Millis } from "@/lib/model/time";
import { isNoise } from "./severity";
import { statusOf } from "./status";

const TITLES = { opened: "First failure", recovered: "Recovered", regressed: "Failing again after a recovery" };

function recoveryOf(record: IncidentRecord, now: Millis): Millis | undefined {
  if (statusOf(record, now) === "recovered") return record.diagnosis?.at;
  const { provedOverAt = -1, lastSeen } = record;
  return provedOverAt >= (lastSeen ?? 0) && currentVerdict(record) !== "present" ? provedOverAt : undefined;
}

/**
 * Notes on the record that it has opened, recovered or regressed, and returns the mark for that.
 * `liveSince` is when collection began: failures before it are history.
 */
export function announceChange(record: IncidentRecord, now: Millis, liveSince: Millis): Mark | undefined {
  if (isNoise(record)) return undefined;
  const recoveredAt = recoveryOf(record, now);
  const lastSeen = record.lastSeen ?? now;
  const announce = (type: keyof typeof TITLES, time: Millis, backfilled: boolean): Mark => {
    record.announced = type;
    const id = `${record.id}/${type}/${time}`;
    return { id, type, time, title: TITLES[type], incidentId: record.id, ...(backfilled && { backfilled }) };
  };

  if (!record.announced) {
    // A transient failure opens when it has persisted, which is now; any other opens with its first failure.
    const since = record.disposition === "transient" ? lastSeen : (record.firstSeen ?? now);
    return announce("opened", record.firstSeen ?? now, since < liveSince);
  }
  if (record.announced !== "recovered") {
    return recoveredAt === undefined ? undefined : announce("recovered", recoveredAt, false);
  }
  if (recoveredAt !== undefined) return undefined;
  record.regressedAt = lastSeen;
  return announce("regressed", lastSeen, lastSeen < liveSince);
}
