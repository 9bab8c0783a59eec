import type { Culprit } from "@/lib/model/finding";
import type { ResourceRecord, Streak } from "@/lib/model/incident";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { countBetween } from "./activity";

/** The longest wait between retries (1,000 s in client-go and controller-runtime), with time for the attempt. */
export const LONGEST_BACKOFF = 18 * MINUTE;
/** For a failure to travel from the controller's log to the incident. */
export const REPORTING_DELAY = 5 * SECOND;

/** The least pause that ends a streak. Kubernetes' own kinds are retried within a second, so a race on one is soon known to be won. */
export const SHORTEST_BREAK = { usual: 6 * MINUTE, afterRace: 30 * SECOND };
const PERSISTENT = { failures: 5, duration: MINUTE, undatedFailures: 10 };
const BURST = { failures: 7, duration: 3 * SECOND };
/** Long enough for an autoscaler to add a node, or for a slow program to start. */
const LONGEST_SETTLING = 3 * MINUTE;

/** Retries back off, so a pause breaks a streak only when it is long beside the streak itself. */
export function extendStreak(
  streak: Streak,
  lastSeen: Millis | null,
  [since, until]: TimeSpan,
  count: number,
  shortestBreak: Millis = SHORTEST_BREAK.usual,
): void {
  if (since !== null && streak.since !== null && lastSeen !== null) {
    const longestPause = Math.min(Math.max(shortestBreak, 1.5 * (lastSeen - streak.since)), LONGEST_BACKOFF);
    if (since - lastSeen > longestPause) endStreak(streak);
  }
  streak.since ??= since ?? until;
  streak.count += count;
}

export function endStreak(streak: Streak): void {
  streak.since = null;
  streak.count = 0;
}

export function isPersistent({ since, count }: Streak, lastSeen: Millis | null, culprit: Culprit | null): boolean {
  if (since === null || lastSeen === null) return count >= PERSISTENT.undatedFailures;
  const patience = culprit?.type === "Workload" ? LONGEST_SETTLING : PERSISTENT.duration;
  return count >= PERSISTENT.failures && lastSeen - since >= patience;
}

/** A race is won within a retry or two, and backoff begins so low that this many take a moment. */
export function failsEveryRetry({ activity, lastSeen }: ResourceRecord): boolean {
  return lastSeen !== null && countBetween(activity, lastSeen - BURST.duration, lastSeen) >= BURST.failures;
}

/** Some failures are reported once and then simply last, as with a pod that no node will take. */
export function hasOutlasted(duration: Millis): boolean {
  return duration >= LONGEST_SETTLING;
}

export type TimeSpan = [since: Millis | null, until: Millis | null];
