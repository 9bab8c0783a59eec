import type { V1Container, V1ContainerStateTerminated, V1ContainerStatus, V1Pod } from "@kubernetes/client-node";
import { type KubeObject, ownerOf } from "@/lib/model/cluster";
import type { Ref } from "@/lib/model/ref";
import type { Millis } from "@/lib/model/time";
import { type AddOn, addOnOf } from "./add-ons";
import { type Reputation, reputationOf } from "./well-known";

export interface Exit {
  code: number;
  reason?: string;
  startedAt?: Millis;
  finishedAt?: Millis;
}

export interface Container {
  name: string;
  image: string;
  init: boolean;
  /** An init container that keeps running beside the others. */
  sidecar?: boolean;
  restarts: number;
  state: "waiting" | "running" | "terminated";
  backingOff: boolean;
  /** Of the run that is going on, or has just ended. */
  startedAt?: Millis;
  /** How that run ended, until the kubelet moves it to `lastExit`. */
  exit?: Exit;
  lastExit?: Exit;
  /** It will not run again. */
  finished: boolean;
}

/** The little that is kept of each pod in the cluster. */
export interface Pod {
  /** For a static pod, the node's own UID for it: its mirror in the API can be replaced while it runs on. */
  uid: string;
  namespace: string;
  name: string;
  createdAt: Millis;
  workload: Ref & { kind: string; namespace: string };
  serviceAccount: string;
  /** The node's name, for a pod that shares its network and so its host name. */
  host?: string;
  ready: boolean;
  reputation: Reputation;
  addOn?: AddOn;
  containers: Container[];
  /** The one that `kubectl logs` reads, where the pod names it. */
  defaultContainer?: string;
}

export function summarisePod(object: KubeObject): Pod {
  const { name, namespace = "", uid = name, annotations, labels = {}, creationTimestamp } = object.metadata;
  const { spec, status } = object as Pick<V1Pod, "spec" | "status">;
  const over = status?.phase === "Succeeded" || status?.phase === "Failed";
  const summarise = (init: boolean, containers: V1Container[] = [], statuses: V1ContainerStatus[] = []): Container[] =>
    containers.map((container) => {
      const found = statuses.find((candidate) => candidate.name === container.name);
      const policy =
        container.restartPolicy ?? (init && spec?.restartPolicy !== "Never" ? "OnFailure" : spec?.restartPolicy);
      const exit = exitOf(found?.state?.terminated);
      return {
        name: container.name,
        image: container.image ?? "",
        init,
        sidecar: init && policy === "Always",
        restarts: found?.restartCount ?? 0,
        state: exit ? "terminated" : found?.state?.running ? "running" : "waiting",
        backingOff: found?.state?.waiting?.reason === "CrashLoopBackOff",
        startedAt: exit?.startedAt ?? parseTime(found?.state?.running?.startedAt),
        exit,
        lastExit: exitOf(found?.lastState?.terminated),
        finished: over || (exit !== undefined && (policy === "Never" || (policy === "OnFailure" && exit.code === 0))),
      };
    });
  const workload = { ...workloadOf(object, spec?.nodeName), namespace };
  return {
    uid: annotations?.["kubernetes.io/config.mirror"] ?? uid,
    namespace,
    name,
    createdAt: parseTime(creationTimestamp) ?? 0,
    workload,
    serviceAccount: spec?.serviceAccountName ?? "default",
    host: spec?.hostNetwork ? spec.nodeName : undefined,
    ready: status?.conditions?.some(({ type, status }) => type === "Ready" && status === "True") ?? false,
    reputation: reputationOf(workload, labels, spec?.serviceAccountName),
    defaultContainer: annotations?.["kubectl.kubernetes.io/default-container"],
    addOn: addOnOf(workload, labels, spec?.containers?.map(({ image = "" }) => image) ?? []),
    containers: [
      ...summarise(false, spec?.containers, status?.containerStatuses),
      ...summarise(true, spec?.initContainers, status?.initContainerStatuses),
    ],
  };
}

/** From names alone, so that ReplicaSets and Jobs need not be watched. */
function workloadOf(pod: KubeObject, node: string | undefined): Ref & { kind: string } {
  const { name, labels } = pod.metadata;
  const owner = ownerOf(pod);
  if (!owner) return { kind: "Pod", name };
  if (owner.kind === "Node") return { kind: "Pod", name: withoutSuffix(name, node) };
  const deployment = withoutSuffix(owner.name, labels?.["pod-template-hash"]);
  if (owner.kind === "ReplicaSet" && deployment !== owner.name)
    return { group: "apps", kind: "Deployment", name: deployment };
  const cronJob = owner.kind === "Job" ? /^(.+)-\d{8}$/.exec(owner.name)?.[1] : undefined;
  return cronJob ? { group: "batch", kind: "CronJob", name: cronJob } : owner;
}

function withoutSuffix(name: string, suffix: string | undefined): string {
  return suffix && name.endsWith(`-${suffix}`) ? name.slice(0, -suffix.length - 1) : name;
}

function exitOf(terminated: V1ContainerStateTerminated | undefined): Exit | undefined {
  if (!terminated) return undefined;
  const { exitCode: code, reason, startedAt, finishedAt } = terminated;
  return { code, reason, startedAt: parseTime(startedAt), finishedAt: parseTime(finishedAt) };
}

/** The client's types say Date, but plain JSON has strings. A container that never started has the epoch. */
function parseTime(time: Date | string | undefined): Millis | undefined {
  return (time && new Date(time).getTime()) || undefined;
}
