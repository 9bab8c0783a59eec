import { countOf } from "@/lib/diagnosis/prose";
import { conditionOf } from "@/lib/kube/conditions";
import { at, numberAt, textAt } from "@/lib/kube/fields";
import type { KubeObject } from "@/lib/model/cluster";
import type { Readiness } from "./readiness";

const PAUSED = { state: "suspended", summary: "is paused before its rollout has ended" } as const;
const IDLE = { state: "suspended", intended: true, scaledToZero: true } as const;
export const RUNNING = { state: "progressing", summary: "has yet to complete", intended: true } as const;

/** Old pods keep a workload's count of ready ones whole while its new ones fail. */
function outdatedPods(workload: KubeObject): number {
  if (textAt(workload, "spec.updateStrategy.type") === "OnDelete" || at(workload, "spec.paused") === true) return 0;
  const count = (path: string): number => numberAt(workload, path) ?? 0;
  if (workload.kind === "DaemonSet")
    return count("status.desiredNumberScheduled") - count("status.updatedNumberScheduled");
  return (
    count("status.replicas") - count("status.updatedReplicas") - count("spec.updateStrategy.rollingUpdate.partition")
  );
}

/** Pods that have been ready for less than `minReadySeconds`, which `kubectl rollout status` waits for too. */
function unprovenPods(workload: KubeObject): number {
  if (!numberAt(workload, "spec.minReadySeconds")) return 0;
  const [ready = 0, available = 0] = (
    workload.kind === "DaemonSet" ? ["numberReady", "numberAvailable"] : ["readyReplicas", "availableReplicas"]
  ).map((field) => numberAt(workload, `status.${field}`));
  return ready - available;
}

export function ofWorkload(workload: KubeObject, own: Readiness): Readiness {
  if (own.state !== "ready")
    return at(workload, "spec.paused") === true && !own.hasOwnError ? { ...own, ...PAUSED } : own;
  if (numberAt(workload, "spec.replicas") === 0) return { ...own, ...IDLE, summary: "is scaled to 0" };
  if (numberAt(workload, "status.desiredNumberScheduled") === 0)
    return { ...own, ...IDLE, summary: "has no node to run on" };
  const [outdated, unproven] = [outdatedPods(workload), unprovenPods(workload)];
  if (outdated > 0)
    return { ...own, state: "progressing", summary: `is rolling out, and still has ${countOf(outdated, "old pod")}` };
  return unproven > 0
    ? {
        ...own,
        state: "progressing",
        summary: `waits for ${countOf(unproven, "pod")} to stay ready for minReadySeconds`,
      }
    : own;
}

export function ofJob(job: KubeObject, own: Readiness): Readiness {
  return own.state === "ready" && conditionOf(job, "Complete")?.status !== "True" ? { ...own, ...RUNNING } : own;
}
