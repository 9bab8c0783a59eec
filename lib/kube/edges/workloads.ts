import type { KubeObject } from "@/lib/model/cluster";
import { at, labelsAt, listAt, textAt } from "../fields";
import { settingsOf } from "../pod-settings";
import { type Bearing, type Edge, edgeTo, groupIn, isOwnedBy, type Selection } from "./edge";

const REVISION = "deployment.kubernetes.io/revision";

function owned(owner: KubeObject, selection: Selection): Edge {
  const [isOwned, { where = () => true }] = [isOwnedBy(owner), selection];
  const labels = labelsAt(owner, "spec.selector.matchLabels");
  const { namespace } = owner.metadata;
  return {
    relation: "owns",
    bearing: "part",
    to: { ...selection, namespace, labels, where: (candidate) => isOwned(candidate) && where(candidate) },
  };
}

/** An evicted or replaced pod stays for a while beside its successor. */
export function isCurrentPod(pod: KubeObject): boolean {
  return !pod.metadata.deletionTimestamp && !/^(?:Failed|Succeeded)$/.test(textAt(pod, "status.phase") ?? "");
}

/** What admission looks up before it lets a pod be made. */
function admissionEdges(spec: unknown, namespace: string | undefined, bearing: Bearing): Edge[] {
  return [
    ...edgeTo("runs as", bearing, { kind: "ServiceAccount", namespace, name: textAt(spec, "serviceAccountName") }),
    ...edgeTo("has priority", bearing, {
      group: "scheduling.k8s.io",
      kind: "PriorityClass",
      name: textAt(spec, "priorityClassName"),
    }),
    ...edgeTo("runs in", bearing, {
      group: "node.k8s.io",
      kind: "RuntimeClass",
      name: textAt(spec, "runtimeClassName"),
    }),
  ];
}

/** A workload that cannot make its pods has none to show what they would need. */
function podMakerEdges(workload: KubeObject, pods: Edge): Edge[] {
  const needs = admissionEdges(at(workload, "spec.template.spec"), workload.metadata.namespace, "prerequisite");
  return [{ ...pods, otherwise: needs }];
}

export function deploymentEdges(deployment: KubeObject): Edge[] {
  const revision = deployment.metadata.annotations?.[REVISION];
  const where = ({ metadata }: KubeObject): boolean => !revision || metadata.annotations?.[REVISION] === revision;
  return [owned(deployment, { group: "apps", kind: "ReplicaSet", where, newestOnly: true })];
}

export function replicaEdges(workload: KubeObject): Edge[] {
  // A StatefulSet's pod keeps its name, so the next one waits until it has gone.
  const where = workload.kind === "StatefulSet" ? undefined : isCurrentPod;
  return podMakerEdges(workload, owned(workload, { kind: "Pod", where }));
}

/** The pods of earlier tries say nothing while another is running. */
export function jobEdges(job: KubeObject): Edge[] {
  const pods = owned(
    job,
    at(job, "status.active") ? { kind: "Pod", where: isCurrentPod } : { kind: "Pod", newestOnly: true },
  );
  return podMakerEdges(job, { ...pods, bearing: "prerequisite" });
}

export function cronJobEdges(cronJob: KubeObject): Edge[] {
  return [{ ...owned(cronJob, { group: "batch", kind: "Job", newestOnly: true }), relation: "last ran" }];
}

export function autoscalerEdges(autoscaler: KubeObject): Edge[] {
  const target = at(autoscaler, "spec.scaleTargetRef");
  return edgeTo("scales", "prerequisite", {
    group: groupIn(target),
    kind: textAt(target, "kind") ?? "Deployment",
    namespace: autoscaler.metadata.namespace,
    name: textAt(target, "name"),
  });
}

export function claimsOf(pod: KubeObject): string[] {
  return listAt(pod, "spec.volumes").flatMap((volume) =>
    at(volume, "ephemeral")
      ? `${pod.metadata.name}-${textAt(volume, "name")}`
      : (textAt(volume, "persistentVolumeClaim.claimName") ?? []),
  );
}

/** The kubelet reads a pod's settings when it creates a container, which is after the pod has been given a node. */
function awaitsSettings(pod: KubeObject): boolean {
  const statuses = [...listAt(pod, "status.initContainerStatuses"), ...listAt(pod, "status.containerStatuses")];
  const reasons = statuses.map((status) => textAt(status, "state.waiting.reason") ?? "");
  return (
    textAt(pod, "spec.nodeName") !== undefined &&
    (reasons.includes("CreateContainerConfigError") ||
      reasons.every((reason) => /^(?:ContainerCreating|PodInitializing)$/.test(reason)))
  );
}

export function podEdges(pod: KubeObject): Edge[] {
  const { namespace } = pod.metadata;
  const bearing = awaitsSettings(pod) ? "prerequisite" : "context";
  return [
    ...claimsOf(pod).flatMap((name) =>
      edgeTo("mounts", "prerequisite", { kind: "PersistentVolumeClaim", namespace, name }),
    ),
    ...settingsOf(pod.spec).flatMap(({ relation, kind, name, isOptional }) => {
      return isOptional
        ? edgeTo(`optionally ${relation}`, "context", { kind, namespace, name })
        : edgeTo(relation, bearing, { kind, namespace, name });
    }),
    ...listAt(pod, "spec.imagePullSecrets").flatMap((secret) =>
      edgeTo("pulls with", "context", { kind: "Secret", namespace, name: textAt(secret, "name") }),
    ),
    ...edgeTo("runs as", bearing, { kind: "ServiceAccount", namespace, name: textAt(pod, "spec.serviceAccountName") }),
    ...edgeTo("runs on", "prerequisite", { kind: "Node", name: textAt(pod, "spec.nodeName") }),
  ];
}
