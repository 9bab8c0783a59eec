/** `assess` asks whether an object is in trouble. A trace asks more: whether it has arrived where its spec says. */
import { ecosystemOfObject } from "@/lib/ecosystems";
import { healthOf } from "@/lib/ecosystems/health";
import { isBuiltInGroup } from "@/lib/kube/api-resources";
import { conditionOf, conditionsOf } from "@/lib/kube/conditions";
import { numberAt, timeAt } from "@/lib/kube/fields";
import { groupOf, type KubeObject, refOf } from "@/lib/model/cluster";
import type { Millis } from "@/lib/model/time";
import type { Loader } from "../loader";
import { ofClaim } from "./claims";
import { ofCustom } from "./custom";
import { ofCaller, ofService } from "./network";
import { ofPod } from "./pods";
import type { Readiness } from "./readiness";
import { ofJob, ofWorkload } from "./workloads";

export type { Readiness };

const STATES = {
  healthy: "ready",
  progressing: "progressing",
  degraded: "failing",
  suspended: "suspended",
  unknown: "unknown",
} as const;

function isObserved(object: KubeObject): boolean {
  const { generation = 0 } = object.metadata;
  const observed = [
    numberAt(object, "status.observedGeneration"),
    ...conditionsOf(object).map((one) => one.observedGeneration),
  ];
  const known = observed.filter((one) => one !== undefined);
  return known.length === 0 || Math.max(...known) >= generation;
}

function byAssessment(object: KubeObject): Readiness {
  const { state, summary, problems } = healthOf(object);
  const [problem] = problems;
  const summing = conditionOf(object, "Ready") ?? conditionOf(object, "Available");
  const gaveUp =
    problems.some(({ final, reason }) => final || reason === "ProgressDeadlineExceeded") ||
    (state === "degraded" && ecosystemOfObject(object)?.retry?.({ ref: refOf(object), object, error: "" })?.gaveUp);
  return {
    state: STATES[state],
    summary,
    message: problem?.message,
    since: problem?.since ?? timeAt(summing, "lastTransitionTime") ?? timeAt(object, "metadata.creationTimestamp"),
    hasOwnError: problem !== undefined && !problem.restates,
    intended: state === "suspended",
    final: gaveUp === true && isObserved(object),
  };
}

/** Nothing reports on a ConfigMap or a class: all that it can do is to be there. */
function ofBare(own: Readiness): Readiness {
  return own.state === "unknown" ? { state: "ready", summary: "exists", since: own.since, isBare: true } : own;
}

export async function readinessOf(object: KubeObject, loader: Loader, now: Millis): Promise<Readiness> {
  const own = byAssessment(object);
  const kind = isBuiltInGroup(groupOf(object.apiVersion)) ? object.kind : undefined;
  if (kind === "Pod") return ofPod(object, own, loader, now);
  if (kind === "PersistentVolumeClaim") return ofClaim(object, own, loader);
  if (object.metadata.deletionTimestamp) return own;
  switch (kind) {
    case "Deployment":
    case "StatefulSet":
    case "DaemonSet":
      return ofWorkload(object, own);
    case "Job":
      return ofJob(object, own);
    case "Service":
      return ofService(object, own, loader);
    default: {
      const ecosystem = ecosystemOfObject(object);
      const hasNoStatus = kind || ecosystem?.writesNoStatus || ecosystem?.isStatic?.(object);
      return ofCaller(object, hasNoStatus ? ofBare(own) : ofCustom(object, own), loader);
    }
  }
}
