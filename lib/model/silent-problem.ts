import type { Entry } from "./entry";
import type { Millis } from "./time";

/** A failure that no log, event or status reports, and that shows only in how objects stand to each other. */
export interface SilentProblem {
  entry: Entry & Required<Pick<Entry, "series" | "presumed">>;
  /** When it began, by the cluster's clock. Absent where nothing says. */
  since?: Millis;
  /** How long it may last on a healthy cluster. It is without end for what may be meant, such as a workload at zero. */
  grace: number;
}

export function hasOutlastedGrace({ since = Number.NEGATIVE_INFINITY, grace }: SilentProblem, now: Millis): boolean {
  return now >= since + grace;
}
