import type { Ref } from "@/lib/model/ref";

/** The right answers for one recording. They are written before looking at what Retrace says. */
export interface Trial {
  /** The name of a file in `recordings`, without its extensions. */
  recording: string;
  cases: (Fault | Healthy)[];
}

interface Case {
  /** What was done. */
  story: string;
  /** What Retrace still gets wrong. The test is then expected to fail, so mending it forces this to be removed. */
  missed?: string;
}

/** Nothing in the whole recording may be raised above noise. */
export interface Healthy extends Case {
  healthy: true;
}

/** It lasts from the moment `NAME/broken` to the moment `NAME/fixed`, or for ever where that is not marked. */
export interface Fault extends Case {
  name: string;
  /** An incident is right if it has one of these causes, and one of these objects as a resource, owner or culprit. */
  causes: string[];
  objects: (Ref & { kind: string })[];
  /**
   * Matches what only this fault's incidents mention, such as its namespace. One fault in a recording may go without,
   * and takes the incidents that no other claims.
   */
  mentions?: RegExp;
  /** Seconds from the break until it must be raised and failing, which it must also be just before the fix. */
  raisedWithin?: number;
  /** Seconds from the fix until it must be recovered, and nothing else of the fault may be failing or waiting. */
  recoversWithin?: number;
  /** It shares its fix with another fault, so by `raisedWithin` it must be folded under an incident of this cause. */
  foldsUnder?: string;
  /** It heals by itself, so raising nothing is right too. What is raised must still recover. */
  passing?: true;
}

export const DEFAULT_SECONDS = { raisedWithin: 90, recoversWithin: 180 };
