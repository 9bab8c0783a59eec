import { boundedReader } from "@/lib/diagnosis/live/bounded-reader";
import { silentProblemsOf } from "@/lib/diagnosis/silent";
import type { ClusterReader } from "@/lib/model/cluster";
import { SECOND } from "@/lib/model/time";
import type { FindSilentProblems } from "@/lib/witnesses/silence";

/** One idle controller leaves many objects waiting, and the same lists answer for them all. */
const SHARED = { for: 10 * SECOND, reads: 600 };

export function silentProblemFinder(reader: ClusterReader): FindSilentProblems {
  let shared: ClusterReader | undefined;
  return (object, now) => {
    if (!shared) {
      shared = boundedReader(reader, SHARED.reads);
      setTimeout(() => {
        shared = undefined;
      }, SHARED.for).unref();
    }
    return silentProblemsOf(object, shared, now);
  };
}
