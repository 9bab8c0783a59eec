/** The last line within a round of checks, which comes every few seconds and must not read the log as often. */
import { numberAt } from "@/lib/kube/fields";
import type { ClusterReader, KubeObject } from "@/lib/model/cluster";
import type { LastLine } from "@/lib/model/last-line";
import { type Millis, SECOND } from "@/lib/model/time";
import { type Observation, unknown } from "../checks";
import { containerIn } from "../live/containers";
import type { Classify } from "./decisive-line";
import { type FailingContainer, failingContainer } from "./failing-container";
import { readLastLine } from "./read-last-line";
import { LOG_SAYS_WHY } from "./wording";

const REREAD_RUNNING = 30 * SECOND;

/** The container whose log an advisor wants read. */
export interface Suspect {
  pod: KubeObject;
  container: FailingContainer;
}

export interface LogReading {
  lastLine?: LastLine;
  /** Which run was read. While it is the same, so is the line. */
  run?: string;
  check?: Observation;
}

/** The first of these pods that has a container in trouble. The arguments are those of `failingContainer`. */
export function suspectAmong(pods: KubeObject[], name?: string, hasCrashed?: boolean): Suspect | undefined {
  for (const pod of pods) {
    const container = failingContainer(pod, name, hasCrashed);
    if (container) return { pod, container };
  }
  return undefined;
}

function runOf({ pod, container: { name, state, runs } }: Suspect, now: Millis): string {
  const isRunning = runs[0] === "current" && (state === "unready" || state === "initializing");
  const restarts = numberAt(containerIn(pod, name), "restartCount");
  return [pod.metadata.uid, restarts, state, runs[0], isRunning ? Math.floor(now / REREAD_RUNNING) : ""].join("/");
}

/** The line from before stands once its pod has gone, as a failed Job's often has. */
export async function readSuspect(
  suspect: Suspect | undefined,
  earlier: LogReading,
  { cluster, classify, now }: { cluster: ClusterReader; classify: Classify; now: Millis },
): Promise<LogReading> {
  if (!suspect) return earlier;
  const run = runOf(suspect, now);
  if (run === earlier.run && earlier.lastLine?.container === suspect.container.name) return earlier;
  const lookup = await readLastLine(suspect.pod, suspect.container, cluster, classify);
  if (lookup.state === "found") return { lastLine: lookup.value, run };
  if (earlier.lastLine) return earlier;
  const silence = `The log of container ${suspect.container.name} is empty, holds only a stack, or is no longer kept.`;
  return { check: unknown(LOG_SAYS_WHY, lookup.state === "unreadable" ? lookup.reason : silence) };
}
