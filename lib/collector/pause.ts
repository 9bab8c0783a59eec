import { setTimeout as sleep } from "node:timers/promises";

/** Ends early, and quietly, at the abort. */
export function pause(millis: number, signal: AbortSignal): Promise<void> {
  return sleep(millis, undefined, { signal }).catch(() => undefined);
}
