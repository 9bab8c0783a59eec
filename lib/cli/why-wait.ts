import { setTimeout as sleep } from "node:timers/promises";
import { RequestError } from "@/lib/model/errors";
import { type Millis, SECOND } from "@/lib/model/time";
import type { Trace } from "@/lib/model/views";

const EVERY = SECOND;
/** A container with no probe is ready for the moment before it crashes, and a status can lag behind a change. */
const HOLDS_FOR = 3 * SECOND;

export interface Waiting {
  timeout: Millis;
  onChange(verdict: string): void;
}

/** Traces until the object has stayed ready, its controller has given up, or the time is over. Returns the last trace. */
export async function waitUntilReady(trace: () => Promise<Trace>, { timeout, onChange }: Waiting): Promise<Trace> {
  const deadline = performance.now() + timeout;
  let latest = await trace();
  let [outcome, since, told] = ["", 0, ""];
  for (;;) {
    const now = performance.now();
    const seen = latest.ready ? "ready" : latest.blocker?.final ? "final" : "";
    if (seen !== outcome) [outcome, since] = [seen, now];
    if (now >= deadline || (outcome && now - since >= HOLDS_FOR)) return latest;
    if (!latest.ready && latest.verdict !== told) {
      told = latest.verdict;
      onChange(told);
    }
    await sleep(Math.min(EVERY, deadline - now));
    // A deploy may restart the very Retrace that is being asked.
    latest = await trace().catch((error: unknown) => {
      if (!(error instanceof RequestError && error.code === "unavailable")) throw error;
      return { ...latest, ready: false, blocker: null, verdict: error.message };
    });
  }
}
