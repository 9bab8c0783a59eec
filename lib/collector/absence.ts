import type { Mark } from "@/lib/model/mark";
import { MINUTE, type Millis } from "@/lib/model/time";
import { readScopes } from "@/lib/storage/inventory";
import type { Sql } from "@/lib/storage/schema";

/** A restart that is quicker than this misses little, since logs and events are read back. */
const SHORTEST_ABSENCE = MINUTE;

/** The time since a cluster's last commit, as a gap. It names no controller, since it holds for them all. */
export async function absenceUntil(now: Millis, sql: Sql, scopeKey: string): Promise<Mark | undefined> {
  const since = (await readScopes(sql)).find(({ key }) => key === scopeKey)?.seenAt ?? now;
  if (now - since < SHORTEST_ABSENCE) return undefined;
  return { id: `gap/absence/${since}`, type: "gap", time: since, until: now, title: "Nothing was collected" };
}
