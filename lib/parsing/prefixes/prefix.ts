import type { Origin } from "@/lib/model/entry";

/** Something that a tool puts before each line that it passes on. Prefixes stack. */
export interface Prefix {
  id: string;
  /**
   * Anchored and bounded. Its named groups say what it knows: `stamp`; `namespace`, `pod` and `container`; `labels` in
   * Loki's notation; `stream` for anything else that tells writers apart; and `partial` if the line goes on.
   */
  pattern: RegExp;
  /** Prose can look like this, so it counts only before a log header, or once it has been seen before one. */
  ambiguous?: boolean;
  /** Each is put before a line of every grammar. */
  samples: { text: string; origin?: Origin; time?: string }[];
}

export const LABEL = "[a-z0-9][a-z0-9-]{0,62}";
export const POD = "[a-z0-9][a-z0-9.-]{0,252}";
