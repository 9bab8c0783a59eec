import { formatDuration, SECOND } from "@/lib/model/time";

/** Reconciles are timed in milliseconds, and their waits in anything up to hours. */
export function formatElapsed(millis: number): string {
  if (millis < SECOND) return `${Math.round(millis)} ms`;
  return millis < 10 * SECOND ? `${(millis / SECOND).toFixed(1)} s` : formatDuration(millis);
}
