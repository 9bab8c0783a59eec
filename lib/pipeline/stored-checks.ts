import { statusOf } from "@/lib/incidents/status";
import { SLACK } from "@/lib/incidents/symptoms/link";
import type { IncidentRecord } from "@/lib/model/incident";
import { MINUTE, type Millis } from "@/lib/model/time";

/** Readers take an old verdict to mean that nobody is checking, so one that stands is stored again this often. */
const RENEW_AFTER = 2 * MINUTE;
/** These move in every round, whatever it finds. */
const BOOKKEEPING = new Set(["at", "presentAt", "cursor"]);

/** Remembers what the last stored round of each incident said. Most rounds say it again, and need no write. */
export class StoredChecks {
  private readonly stored = new WeakMap<IncidentRecord, { gist: string; at: Millis }>();
  /** For each recent recovery, the time after which a symptom that is still confirmed is a fault of its own. */
  private deadlines: Millis[] = [];

  /** Whether the record's latest round must be stored. If so, it is taken as stored. */
  takeNews(record: IncidentRecord, now: Millis): boolean {
    const { diagnosis, lastSeen, persistent, setAside } = record;
    const said = [diagnosis, lastSeen, persistent, setAside, statusOf(record, now)];
    const gist = JSON.stringify(said, (key, value) => (BOOKKEEPING.has(key) ? undefined : value));
    const at = diagnosis?.at ?? now;
    const before = this.stored.get(record);
    if (gist === before?.gist && !this.isDue(record, before.at, at)) return false;
    this.stored.set(record, { gist, at });
    if (diagnosis?.verdict === "recovered")
      this.deadlines = [...this.deadlines.filter((deadline) => at - deadline < RENEW_AFTER), at + SLACK];
    return true;
  }

  /** Whether the time of a round is news by itself. */
  private isDue({ diagnosis }: IncidentRecord, storedAt: Millis, at: Millis): boolean {
    if (at - storedAt >= RENEW_AFTER) return true;
    return diagnosis?.verdict === "present" && this.deadlines.some((deadline) => storedAt <= deadline && deadline < at);
  }
}
