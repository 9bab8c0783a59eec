/** `assess` asks whether an object is in trouble. A trace asks more: whether it has arrived where its spec says. */
import { found } from "@/lib/diagnosis/live/bounded-reader";
import { failingContainer } from "@/lib/diagnosis/logs/failing-container";
import { countOf } from "@/lib/diagnosis/prose";
import { ecosystemOfObject } from "@/lib/ecosystems";
import { healthOf } from "@/lib/ecosystems/health";
import { isBuiltInGroup } from "@/lib/kube/api-resources";
import { conditionOf, conditionsOf } from "@/lib/kube/conditions";
import type { Edge } from "@/lib/kube/edges/edge";
import { classOfClaim } from "@/lib/kube/edges/storage";
import { claimsOf, isCurrentPod } from "@/lib/kube/edges/workloads";
import { at, labelsAt, listAt, numberAt, textAt, timeAt } from "@/lib/kube/fields";
import { groupOf, type KubeObject, refOf } from "@/lib/model/cluster";
import { type Millis, SECOND } from "@/lib/model/time";
import type { TraceState } from "@/lib/model/views";
import type { Loader } from "./loader";

export interface Readiness {
  state: Exclude<TraceState, "waiting">;
  /** Follows the object's name in a sentence. */
  summary: string;
  message?: string;
  since?: Millis;
  /** It has an error of its own, and does not merely say that it is not ready. */
  hasOwnError?: boolean;
  /** It is where its spec puts it for now, so it troubles only what depends on it. */
  intended?: boolean;
  scaledToZero?: boolean;
  /** Nothing reports on it, so it is as ready as what it needs. */
  isBare?: boolean;
  /** Its controller has given up on this spec. */
  final?: boolean;
  /** Edges that only a look at other objects shows. */
  edges?: Edge[];
}

/** A container with no probe is ready from its start, also when it will crash again in a moment. */
const STEADY_AFTER = 10 * SECOND;

const PAUSED = { state: "suspended", summary: "is paused before its rollout has ended" } as const;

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

function ofWorkload(workload: KubeObject, own: Readiness): Readiness {
  if (own.state !== "ready")
    return at(workload, "spec.paused") === true && !own.hasOwnError ? { ...own, ...PAUSED } : own;
  if (numberAt(workload, "spec.replicas") === 0)
    return { ...own, state: "suspended", summary: "is scaled to 0", intended: true, scaledToZero: true };
  const outdated = outdatedPods(workload);
  return outdated > 0
    ? { ...own, state: "progressing", summary: `is rolling out, and still has ${countOf(outdated, "old pod")}` }
    : own;
}

function ofJob(job: KubeObject, own: Readiness): Readiness {
  const isRunning = own.state === "ready" && conditionOf(job, "Complete")?.status !== "True";
  return isRunning ? { ...own, state: "progressing", summary: "has yet to complete", intended: true } : own;
}

function ofPod(pod: KubeObject, own: Readiness, now: Millis): Readiness {
  const statuses = [...listAt(pod, "status.initContainerStatuses"), ...listAt(pod, "status.containerStatuses")];
  const hasJustCrashed = (status: unknown): boolean =>
    Boolean(numberAt(status, "lastState.terminated.exitCode")) &&
    now - (timeAt(status, "state.running.startedAt") ?? 0) < STEADY_AFTER;
  const crashed = statuses.find(hasJustCrashed);
  const failing = failingContainer(pod, textAt(crashed, "name"), crashed !== undefined);
  if (pod.metadata.deletionTimestamp || (own.state === "ready" && !crashed)) return own;
  if (!failing) {
    if (own.state === "failing")
      return { ...own, message: own.message ?? textAt(pod, "status.message"), hasOwnError: true };
    return own.message
      ? own
      : { ...own, summary: textAt(pod, "spec.nodeName") ? "has yet to start its containers" : "has no node yet" };
  }
  const { name, state } = failing;
  if (state === "initializing") return { ...own, summary: `is waiting for its init container ${name}` };
  if (state === "unready") return { ...own, summary: `is running, and its container ${name} is not ready` };
  const status = statuses.find((one) => textAt(one, "name") === name);
  const code = numberAt(status, "state.terminated.exitCode") ?? numberAt(status, "lastState.terminated.exitCode");
  const fate = state === "out-of-memory" ? "was killed at its memory limit" : `exited with code ${code}`;
  return { state: "failing", summary: `has a container, ${name}, that ${fate}`, since: own.since, hasOwnError: true };
}

async function ofClaim(claim: KubeObject, own: Readiness, loader: Loader): Promise<Readiness> {
  const [phase, since] = [textAt(claim, "status.phase") ?? "Pending", own.since];
  if (phase !== "Pending") return { state: phase === "Bound" ? "ready" : "failing", summary: `is ${phase}`, since };
  const { name, ...type } = classOfClaim(claim);
  const storageClass = name ? found(await loader.get({ ...type, name })) : undefined;
  const hasNode = "volume.kubernetes.io/selected-node" in labelsAt(claim, "metadata.annotations");
  if (hasNode || textAt(storageClass, "volumeBindingMode") !== "WaitForFirstConsumer")
    return { state: "progressing", summary: "has no volume yet", since };
  const { namespace } = claim.metadata;
  const where = (pod: KubeObject): boolean => isCurrentPod(pod) && claimsOf(pod).includes(claim.metadata.name);
  return {
    state: "suspended",
    summary: "gets its volume only once a pod that mounts it has a node",
    since,
    intended: true,
    edges: [{ relation: "waits for", bearing: "prerequisite", to: { kind: "Pod", namespace, where } }],
  };
}

/** Undefined where neither slices nor the older Endpoints can be read. */
async function readyEndpoints(
  { metadata: { namespace, name } }: KubeObject,
  loader: Loader,
): Promise<number | undefined> {
  const labels = { "kubernetes.io/service-name": name };
  const slices = await loader.select({ group: "discovery.k8s.io", kind: "EndpointSlice", namespace, labels });
  if (slices.unread && slices.objects.length === 0) {
    const endpoints = found(await loader.get({ kind: "Endpoints", namespace, name }));
    return endpoints && listAt(endpoints, "subsets").flatMap((subset) => listAt(subset, "addresses")).length;
  }
  const ready = slices.objects
    .flatMap((slice) => listAt(slice, "endpoints"))
    .filter((one) => at(one, "conditions.ready") !== false);
  // A pod with two addresses is in the slices of both families.
  return new Set(ready.map((one) => textAt(one, "targetRef.name") ?? one)).size;
}

async function ofService(service: KubeObject, { since }: Readiness, loader: Loader): Promise<Readiness> {
  if (textAt(service, "spec.type") === "ExternalName")
    return { state: "ready", summary: "is an alias of an outside name", since };
  const ready = await readyEndpoints(service, loader);
  if (ready === undefined) return { state: "unknown", summary: "has endpoints that could not be read" };
  if (ready === 0) return { state: "failing", summary: "has no ready endpoint" };
  const lacksAddress =
    textAt(service, "spec.type") === "LoadBalancer" && listAt(service, "status.loadBalancer.ingress").length === 0;
  const summary = `has ${countOf(ready, "ready endpoint")}`;
  return { state: "ready", summary: lacksAddress ? `${summary}, and no address from a load balancer` : summary };
}

/** Nothing reports on a ConfigMap or a class: all that it can do is to be there. */
function ofBare(own: Readiness): Readiness {
  return own.state === "unknown" ? { state: "ready", summary: "exists", since: own.since, isBare: true } : own;
}

export async function readinessOf(object: KubeObject, loader: Loader, now: Millis): Promise<Readiness> {
  const own = byAssessment(object);
  if (!isBuiltInGroup(groupOf(object.apiVersion))) return ecosystemOfObject(object)?.writesNoStatus ? ofBare(own) : own;
  if (object.kind === "Pod") return ofPod(object, own, now);
  if (object.metadata.deletionTimestamp) return own;
  switch (object.kind) {
    case "Deployment":
    case "StatefulSet":
    case "DaemonSet":
      return ofWorkload(object, own);
    case "Job":
      return ofJob(object, own);
    case "PersistentVolumeClaim":
      return ofClaim(object, own, loader);
    case "Service":
      return ofService(object, own, loader);
    default:
      return ofBare(own);
  }
}
