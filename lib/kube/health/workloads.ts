/** Kubernetes' own workloads, whose status counts pods. */
import type { KubeObject } from "@/lib/model/cluster";
import { MINUTE } from "@/lib/model/time";
import { conditionOf, type StatusCondition } from "../conditions";
import { at, listAt, numberAt, textAt, textsAt, timeAt } from "../fields";
import {
  type Assessment,
  FAILURE,
  fromProblems,
  type Problem,
  problemOf,
  UNFINISHED,
  unobserved,
  type Weight,
  WORKING,
  withoutProblems,
} from "./assessment";

/** The kubelet and the scheduler say the same in events first, and an autoscaler or a slow start may yet mend it. */
const STUCK_POD: Weight = { grace: 3 * MINUTE, restates: true };
export const INIT_UNFINISHED = "InitContainerUnfinished";
const STARTING_CONTAINER = /^(?:ContainerCreating|PodInitializing)$/;

function conditionWith(object: KubeObject, type: string, status: string): StatusCondition | undefined {
  const condition = conditionOf(object, type);
  return condition?.status === status ? condition : undefined;
}

function rolloutProblems(deployment: KubeObject): Problem[] {
  if (at(deployment, "spec.paused") === true) return [];
  const [progress, unavailable] = [
    conditionOf(deployment, "Progressing"),
    conditionWith(deployment, "Available", "False"),
  ];
  const missedDeadline = progress?.reason === "ProgressDeadlineExceeded";
  // A rollout has a deadline of its own, and says so when it misses it.
  const rollingOut = progress?.status === "True" && progress.reason !== "NewReplicaSetAvailable";
  return [
    ...(progress?.status === "False" ? [problemOf(progress, { ...FAILURE, restates: missedDeadline })] : []),
    ...(unavailable ? [problemOf(unavailable, rollingOut ? WORKING : { grace: 5 * MINUTE, restates: true })] : []),
  ];
}

function assessReplicas(object: KubeObject, paths: { wanted: string; created: string; ready: string }): Assessment {
  const count = (path: string): number => numberAt(object, path) ?? 0;
  const [wanted, created, ready] = [numberAt(object, paths.wanted) ?? 1, count(paths.created), count(paths.ready)];
  // A ReplicaSet that a rollout has emptied can keep its last condition.
  const refused = wanted > 0 ? conditionWith(object, "ReplicaFailure", "True") : undefined;
  const trouble = fromProblems([...(refused ? [problemOf(refused, FAILURE)] : []), ...rolloutProblems(object)]);
  const missingPods = Math.max(0, wanted - created);
  if (trouble?.problems.some(({ restates }) => !restates))
    return { ...trouble, missingPods, keepsFirstError: !!refused };

  const lagging =
    unobserved(object, count("status.observedGeneration")) ??
    (missingPods > 0 ? withoutProblems("progressing", `has created ${created} of ${wanted} pods`) : undefined);
  if (lagging) return { ...lagging, ...trouble, summary: lagging.summary, missingPods };
  const summary = `has ${ready} of ${wanted} pods ready`;
  if (ready >= wanted && !trouble) return withoutProblems("healthy", summary);
  return { state: "progressing", problems: [], ...trouble, summary, starting: true };
}

/** `created` is the field that counts the pods of the current spec. */
export function replicated(created: string): (object: KubeObject) => Assessment {
  return (object) => assessReplicas(object, { wanted: "spec.replicas", created, ready: "status.readyReplicas" });
}

export function assessDaemonSet(object: KubeObject): Assessment {
  return assessReplicas(object, {
    wanted: "status.desiredNumberScheduled",
    created: "status.currentNumberScheduled",
    ready: "status.numberReady",
  });
}

export function assessJob(job: KubeObject): Assessment {
  if (conditionWith(job, "Complete", "True")) return withoutProblems("healthy", "is complete");
  const failed = conditionWith(job, "Failed", "True");
  const outcome = failed && fromProblems([problemOf(failed, { grace: 0, restates: true, final: true })]);
  if (outcome) return outcome;
  if (at(job, "spec.suspend") === true) return withoutProblems("suspended", "is suspended");
  if (numberAt(job, "status.active")) return withoutProblems("healthy", "is running its pods");
  return {
    ...withoutProblems("progressing", "has no pod running"),
    missingPods: numberAt(job, "spec.parallelism") ?? 1,
  };
}

function waitingContainers(pod: KubeObject): Problem[] {
  const since = timeAt(conditionOf(pod, "Ready"), "lastTransitionTime");
  const containers = [...listAt(pod, "status.initContainerStatuses"), ...listAt(pod, "status.containerStatuses")];
  return containers.flatMap((container) => {
    const [reason, text] = [textAt(container, "state.waiting.reason"), textAt(container, "state.waiting.message")];
    if (!reason || STARTING_CONTAINER.test(reason)) return [];
    const type = `container ${textAt(container, "name")}`;
    // The kubelet's text for a crash loop does not name it.
    const message = text && reason !== "CrashLoopBackOff" ? text : [reason, text].filter(Boolean).join(": ");
    return { ...STUCK_POD, type, status: "waiting", heading: `${type} waiting (${reason})`, reason, message, since };
  });
}

/** The name or the command of an init container that polls for something. */
const WAITS = /\b(?:a?wait|until\b|while !)/i;
/** One that does work, such as a migration or a restore, gets as long as a rollout does by default. */
const SLOW_INIT = 10 * MINUTE;

/** One that keeps crashing runs for moments too, and is reported for that. A sidecar is meant to run on. */
function runningInitContainers(pod: KubeObject): Problem[] {
  if (textAt(pod, "status.phase") !== "Pending") return [];
  return listAt(pod, "status.initContainerStatuses").flatMap((container) => {
    const [name, since] = [textAt(container, "name"), timeAt(container, "state.running.startedAt")];
    const spec = listAt(pod, "spec.initContainers").find((one) => textAt(one, "name") === name);
    if (since === undefined || textAt(spec, "restartPolicy") === "Always") return [];
    const words = [name, ...textsAt(spec, "command"), ...textsAt(spec, "args")].join(" ");
    const grace = WAITS.test(words) ? STUCK_POD.grace : SLOW_INIT;
    const [type, message] = [`init container ${name}`, `init container ${name} has not finished`];
    const heading = `${type} running`;
    return { grace, type, status: "running", heading, reason: INIT_UNFINISHED, message, since };
  });
}

export function assessPod(pod: KubeObject): Assessment {
  const phase = textAt(pod, "status.phase");
  if (phase === "Succeeded") return withoutProblems("healthy", "has completed");
  if (conditionWith(pod, "Ready", "True")) return withoutProblems("healthy", "is ready");
  // Its owner makes another, and reports if that fails too.
  if (phase === "Failed") return withoutProblems("degraded", "has failed");
  const unscheduled = conditionWith(pod, "PodScheduled", "False");
  const weight = unscheduled?.reason === "SchedulingGated" ? UNFINISHED : STUCK_POD;
  const problems = unscheduled
    ? [problemOf(unscheduled, weight)]
    : [...waitingContainers(pod), ...runningInitContainers(pod)];
  return fromProblems(problems) ?? withoutProblems("progressing", "is not ready");
}
