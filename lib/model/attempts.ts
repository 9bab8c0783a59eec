import type { Attempt, AttemptDetail } from "./api/attempts";
import type { Origin } from "./entry";
import type { Ref } from "./ref";
import type { Millis } from "./time";

/** What a collector is asked about one object. With `open`, it also gives the lines of the attempt with that key. */
export interface AttemptsWanted {
  object: Ref;
  open?: string;
}

/** One controller's attempts on one object, redacted, and not yet narrowed to a viewer. */
export interface AttemptSeries {
  origin: Origin;
  /** As the log names it. */
  object: Ref;
  guessed?: boolean;
  /** Latest first. Of what preceded them, they have only the writes that are on no timeline. */
  attempts: Attempt[];
  notKept: { failed: number; good: number };
  opened?: AttemptDetail;
}

export interface AttemptsKept {
  series: AttemptSeries[];
  /** When the collector began to keep them. */
  since: Millis;
  /** Some objects' attempts were dropped to stay within memory. */
  hasForgotten: boolean;
}

/** Of each object, for each controller. */
export const ATTEMPTS_KEPT = { failed: 20, good: 20 };
