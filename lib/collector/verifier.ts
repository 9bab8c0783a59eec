import { isNoise } from "@/lib/incidents/severity";
import { statusOf } from "@/lib/incidents/status";
import type { ClusterReader } from "@/lib/model/cluster";
import type { Diagnosis } from "@/lib/model/diagnosis";
import type { IncidentRecord } from "@/lib/model/incident";
import { DAY, MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { diagnoseTraced } from "./traced-diagnosis";

const CONCURRENT_ROUNDS = 3;
/** Checks are frequent while things are changing, and slow to the longest interval as an incident settles. */
const INTERVAL = { shortest: 3 * SECOND, longest: 30 * SECOND, noise: MINUTE, quiet: 5 * MINUTE };
const GIVE_UP_ON_QUIET = DAY;

interface Schedule {
  checkedAt: Millis;
  changedAt: Millis;
}

/** When an incident should next be checked; undefined when nothing more can be learned until it fails again. */
function nextCheckAt(record: IncidentRecord, schedule: Schedule | undefined, now: Millis): Millis | undefined {
  const status = statusOf(record, now);
  // A resource that is read back late has an old failure, but the recovery was not proved for it.
  const isCovered = (record.diagnosis?.resources.length ?? 0) >= record.resources.length;
  if (status === "recovered") return isCovered ? undefined : (schedule?.checkedAt ?? 0) + INTERVAL.shortest;
  if (status === "quiet" && (isNoise(record) || now - (record.lastSeen ?? now) > GIVE_UP_ON_QUIET)) return undefined;
  if (isNoise(record)) return schedule ? schedule.checkedAt + INTERVAL.noise : now;
  if (!schedule) return 0;
  if (status === "quiet") return schedule.checkedAt + INTERVAL.quiet;
  // A failure after a recovery is news.
  const age = record.diagnosis?.verdict === "recovered" ? 0 : schedule.checkedAt - schedule.changedAt;
  return schedule.checkedAt + Math.min(Math.max(age / 20, INTERVAL.shortest), INTERVAL.longest);
}

/** Repeats the live checks of open incidents, a few at a time, so that slow lookups never hold up collection. */
export class Verifier {
  private readonly schedules = new WeakMap<IncidentRecord, Schedule>();
  private readonly running = new Set<IncidentRecord>();

  constructor(
    private readonly reader: ClusterReader,
    private readonly onDiagnosis: (record: IncidentRecord, diagnosis: Diagnosis) => void,
  ) {}

  /** Starts the rounds that are most overdue. */
  tick(records: IncidentRecord[]): void {
    const now = Date.now();
    const due: [at: Millis, record: IncidentRecord][] = [];
    for (const record of records) {
      const at = this.running.has(record) ? undefined : nextCheckAt(record, this.schedules.get(record), now);
      if (at !== undefined && at <= now) due.push([at, record]);
    }
    for (const [, record] of due.sort(([a], [b]) => a - b).slice(0, CONCURRENT_ROUNDS - this.running.size)) {
      void this.check(record, now);
    }
  }

  private async check(record: IncidentRecord, now: Millis): Promise<void> {
    this.running.add(record);
    const diagnosis = await diagnoseTraced(record, this.reader, now);
    this.running.delete(record);
    const unchanged = diagnosis.verdict === record.diagnosis?.verdict ? this.schedules.get(record) : undefined;
    this.schedules.set(record, { checkedAt: Date.now(), changedAt: unchanged?.changedAt ?? now });
    this.onDiagnosis(record, diagnosis);
  }
}
