import type { Finding } from "./finding";
import type { Millis } from "./time";

/**
 * - `crashed`: it exited, and was not meant to.
 * - `completed`: it exited with code 0, where it should have kept running.
 * - `killed`: a signal stopped it, as after a failed liveness probe.
 * - `out-of-memory`: it was killed at its memory limit.
 * - `unready`: it runs, and does not pass its probe.
 * - `initializing`: an init container that has yet to finish.
 */
export type ContainerTrouble = "crashed" | "completed" | "killed" | "out-of-memory" | "unready" | "initializing";

/** The line of a failing container's log that best says why. Only someone who may read that log may see it. */
export interface LastLine {
  namespace: string;
  pod: string;
  container: string;
  state: ContainerTrouble;
  /** It is from the run before the one that is going on, which `kubectl logs --previous` prints. */
  isPrevious: boolean;
  /** Redacted and bounded. */
  text: string;
  time?: Millis;
  /** What the rules make of it. Absent where it reports no failure, and is only the last thing that was said. */
  failure?: Pick<Finding, "cause" | "culprit" | "facts" | "permissions" | "summary" | "chain" | "template">;
}
