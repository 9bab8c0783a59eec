import { pause } from "@/lib/cluster/backoff";
import { MINUTE, SECOND } from "@/lib/model/time";
import { explainStorageError } from "@/lib/storage/open";
import { expire, type Retention, thin } from "@/lib/storage/retention";
import type { Database } from "@/lib/storage/schema";
import { boundJournals } from "./bound-journals";

/** SQLite knows its size at once; PostgreSQL has to add up its rows. */
const THIN_EVERY = { sqlite: 5 * SECOND, postgres: MINUTE };
const EXPIRE_EVERY = 10 * MINUTE;

const OVER_LIMIT =
  "The store is over its size limit even without raw evidence. Counts are kept; raise --max-size or shorten --retention.";

/** Keeps the store within its age and size until the abort. */
export async function keepBounded(
  database: Database,
  { maxAge, maxBytes }: Retention,
  hooks: { collecting: Set<string>; onProblem(problem: string | undefined): void },
  stop: AbortSignal,
): Promise<void> {
  let expiredAt = 0;
  while (!stop.aborted) {
    try {
      const now = Date.now();
      if (now - expiredAt >= Math.min(EXPIRE_EVERY, maxAge / 10)) {
        await expire(database, now - maxAge, now, hooks.collecting);
        expiredAt = now;
      }
      await boundJournals(database, maxBytes);
      hooks.onProblem((await thin(database, maxBytes)) ? undefined : OVER_LIMIT);
    } catch (error) {
      hooks.onProblem(explainStorageError(database.label, error));
    }
    await pause(THIN_EVERY[database.engine], stop);
  }
}
