import { pause } from "@/lib/cluster/backoff";
import { FILES_SCOPE } from "@/lib/model/incident";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { readScopes } from "@/lib/storage/inventory";
import { explainStorageError } from "@/lib/storage/open";
import { expire, type Retention, thin } from "@/lib/storage/retention";
import type { Database } from "@/lib/storage/schema";
import { boundJournals } from "./bound-journals";

/** SQLite knows its size at once; PostgreSQL has to add up its rows. */
const THIN_EVERY = { sqlite: 5 * SECOND, postgres: MINUTE };
const EXPIRE_EVERY = 10 * MINUTE;

const OVER_LIMIT =
  "The store is over its size limit even without raw evidence. Counts are kept; raise --max-size or shorten --retention.";

interface Housekeeper {
  /** The scopes that this process writes, or stands by to write. */
  collecting: Set<string>;
  /** Those that it does write. */
  collected: ReadonlyMap<string, unknown>;
  collectOnly?: boolean;
  onProblem(problem: string | undefined): void;
}

/** Keeps this process's part of the store within its age and size until the abort. */
export async function keepBounded(
  database: Database,
  { maxAge, maxBytes }: Retention,
  hooks: Housekeeper,
  stop: AbortSignal,
): Promise<void> {
  let expiredAt = 0;
  while (!stop.aborted) {
    try {
      const now = Date.now();
      const only = database.engine === "postgres" ? await ownScopes(database, hooks, now - maxAge) : undefined;
      if (now - expiredAt >= Math.min(EXPIRE_EVERY, maxAge / 10)) {
        await expire(database, now - maxAge, now, hooks.collecting, only);
        expiredAt = now;
      }
      await boundJournals(database, maxBytes, only);
      hooks.onProblem((await thin(database, maxBytes, only)) ? undefined : OVER_LIMIT);
    } catch (error) {
      hooks.onProblem(explainStorageError(database.label, error));
    }
    await pause(THIN_EVERY[database.engine], stop);
  }
}

/**
 * In a shared database, a cluster is kept by the limits of its own collector, also while that is away. What has no
 * collector falls to the processes that serve pages: files, the demo, and a cluster that was last seen before the cutoff.
 */
async function ownScopes(
  { sql }: Database,
  { collected, collectOnly }: Housekeeper,
  cutoff: Millis,
): Promise<string[]> {
  if (collectOnly) return [...collected.keys()];
  const unowned = (await readScopes(sql)).filter(({ type, seenAt }) => type !== "cluster" || seenAt < cutoff);
  return [...new Set([...collected.keys(), FILES_SCOPE.key, ...unowned.map(({ key }) => key)])];
}
