import { statusOf } from "@/lib/incidents/status";
import type { IncidentRecord } from "@/lib/model/incident";
import { MINUTE, type Millis } from "@/lib/model/time";

/** Readers take an old verdict to mean that nobody is checking, so one that stands is stored again this often. */
const RENEW_AFTER = 2 * MINUTE;
/** These move in every round, whatever it finds. */
const BOOKKEEPING = new Set(["at", "presentAt", "cursor"]);

/** Remembers what the last stored round of each incident said. Most rounds say it again, and need no write. */
export class StoredChecks {
  private readonly stored = new WeakMap<IncidentRecord, { gist: string; at: Millis }>();

  /** Whether the record's latest round must be stored. If so, it is taken as stored. */
  takeNews(record: IncidentRecord, now: Millis): boolean {
    const { diagnosis, lastSeen, persistent, setAside } = record;
    const said = [diagnosis, lastSeen, persistent, setAside, statusOf(record, now)];
    const gist = JSON.stringify(said, (key, value) => (BOOKKEEPING.has(key) ? undefined : value));
    const before = this.stored.get(record);
    if (gist === before?.gist && now - before.at < RENEW_AFTER) return false;
    this.stored.set(record, { gist, at: now });
    return true;
  }
}
