import { at, listAt, numberAt, textAt } from "@/lib/kube/fields";
import type { KubeObject } from "@/lib/model/cluster";
import type { ContainerTrouble } from "@/lib/model/last-line";

/** A container in trouble, and the runs whose log may say why, in the order to try them. */
export interface FailingContainer {
  name: string;
  state: ContainerTrouble;
  runs: ("current" | "previous")[];
}

const NEVER_RAN = /^(?:StartError|ContainerCannotRun|ContainerStatusUnknown)$/;
/** 128, and SIGKILL or SIGTERM. */
const BY_SIGNAL = [137, 143];

function ended(name: string, exit: unknown, runs: FailingContainer["runs"]): FailingContainer | undefined {
  const reason = textAt(exit, "reason") ?? "";
  if (!exit || NEVER_RAN.test(reason)) return undefined;
  if (reason === "OOMKilled") return { name, state: "out-of-memory", runs };
  const code = numberAt(exit, "exitCode") ?? 1;
  return { name, state: code === 0 ? "completed" : BY_SIGNAL.includes(code) ? "killed" : "crashed", runs };
}

function troubleOf(pod: KubeObject, status: unknown, isInit: boolean): FailingContainer | undefined {
  const name = textAt(status, "name") ?? "";
  const [exit, lastExit] = [at(status, "state.terminated"), at(status, "lastState.terminated")];
  const spec = listAt(pod, "spec.initContainers").find((one) => textAt(one, "name") === name);
  const runsOnce = isInit && textAt(spec, "restartPolicy") !== "Always";
  if (exit) {
    const mayEnd = runsOnce || (textAt(pod, "spec.restartPolicy") ?? "Always") !== "Always";
    return mayEnd && numberAt(exit, "exitCode") === 0 ? undefined : ended(name, exit, ["current"]);
  }
  // While it waits the kubelet serves its last run under both names, and a dump may have saved either.
  if (!at(status, "state.running")) return ended(name, lastExit, ["previous", "current"]);
  if (at(status, "ready") === true) return undefined;
  return { name, state: runsOnce ? "initializing" : "unready", runs: ["current"] };
}

/**
 * The named container if it is in trouble, or else the one that holds its pod back: one that exited before one that
 * only waits, and an init container before those that follow it. `hasCrashed` says that it is known to be in a crash
 * loop, so that a run which has yet to end is of no interest.
 */
export function failingContainer(pod: KubeObject, name?: string, hasCrashed = false): FailingContainer | undefined {
  const failing = ["initContainerStatuses", "containerStatuses"].flatMap((list, index) =>
    listAt(pod, `status.${list}`).flatMap((status) => {
      const own = textAt(status, "name") ?? "";
      if (name !== undefined && own !== name) return [];
      const isBetweenCrashes = hasCrashed && at(status, "state.running") && at(status, "lastState.terminated");
      const trouble = isBetweenCrashes
        ? ended(own, at(status, "lastState.terminated"), ["previous"])
        : troubleOf(pod, status, index === 0);
      return trouble ?? [];
    }),
  );
  return failing.find(({ state }) => state !== "unready" && state !== "initializing") ?? failing[0];
}
