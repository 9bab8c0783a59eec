import { currentVerdict, FILES_SCOPE, type IncidentRecord, type Status } from "@/lib/model/incident";
import { MINUTE, type Millis } from "@/lib/model/time";
import { isRejectedReload } from "./rejected-reload";
import { isNoise } from "./severity";
import { LONGEST_BACKOFF } from "./streak";

/** A failure that has not persisted is retried within moments. */
const NOISE_BACKOFF = 5 * MINUTE;
/** Checks are repeated well within this; an older verdict means that nobody is checking. */
const VERDICT_LIFETIME = 15 * MINUTE;

/** Now, for a cluster; the input's last timestamp, for files and recordings. */
export function presentFor(record: IncidentRecord, now: Millis): Millis | null {
  return record.asOf === undefined ? now : record.asOf;
}

export function statusOf(record: IncidentRecord, now: Millis): Status {
  const present = presentFor(record, now);
  const { diagnosis, lastSeen, expiresAt } = record;
  const isOver = record.setAside === "ended" || record.setAside === "succeeded";
  if (present === null) return isOver ? "quiet" : "failing";

  const verdict = currentVerdict(record);
  if (verdict === "recovered") return "recovered";
  if (diagnosis && present - diagnosis.at < VERDICT_LIFETIME) {
    if (verdict === "present") return "failing";
    if (verdict === "cause-gone") return "waiting";
  }
  if (isOver) return "quiet";
  if (lastSeen === null) return "failing";
  if (expiresAt !== undefined && present > expiresAt && present > lastSeen) return "quiet";
  // A condition in a file held when the file was written, however long ago it began.
  if ((diagnosis ? record.scope === FILES_SCOPE.key : record.asOf !== undefined) && record.tally.condition)
    return "failing";
  if (record.scope === FILES_SCOPE.key && isRejectedReload(record)) return "failing";
  return present - lastSeen > (isNoise(record) ? NOISE_BACKOFF : LONGEST_BACKOFF) ? "quiet" : "failing";
}
