import { groupOf, type KubeObject } from "@/lib/model/cluster";
import { isBuiltInGroup } from "../api-resources";
import { type Edge, WORKLOAD_KINDS } from "./edge";
import { apiServiceEdges, definitionEdges, GATEWAY_API, ingressEdges, routeEdges, serviceEdges } from "./network";
import { claimEdges } from "./storage";
import { autoscalerEdges, cronJobEdges, deploymentEdges, jobEdges, podEdges, replicaEdges } from "./workloads";

/** Whoever asks about a namespace means its workloads. What only applies or names the namespace does not wait for them. */
export function contentEdges({ apiVersion, kind, metadata: { name } }: KubeObject): Edge[] {
  if (apiVersion !== "v1" || kind !== "Namespace") return [];
  return WORKLOAD_KINDS.map((type) => ({ relation: "holds", bearing: "part", to: { ...type, namespace: name } }));
}

const EDGES = new Map<string, (object: KubeObject) => Edge[]>([
  ["apps/Deployment", deploymentEdges],
  ["apps/ReplicaSet", replicaEdges],
  ["apps/StatefulSet", replicaEdges],
  ["apps/DaemonSet", replicaEdges],
  ["/ReplicationController", replicaEdges],
  ["batch/Job", jobEdges],
  ["batch/CronJob", cronJobEdges],
  ["autoscaling/HorizontalPodAutoscaler", autoscalerEdges],
  ["/Pod", podEdges],
  ["/PersistentVolumeClaim", claimEdges],
  ["/Service", serviceEdges],
  ["networking.k8s.io/Ingress", ingressEdges],
  ["apiregistration.k8s.io/APIService", apiServiceEdges],
  ["apiextensions.k8s.io/CustomResourceDefinition", definitionEdges],
]);

/** What an object of Kubernetes' own APIs waits for, apart from the Services that it calls. Undefined for any other kind. */
export function builtInEdgesOf(object: KubeObject): Edge[] | undefined {
  const group = groupOf(object.apiVersion);
  if (group === GATEWAY_API && object.kind.endsWith("Route")) return routeEdges(object);
  return isBuiltInGroup(group) ? (EDGES.get(`${group}/${object.kind}`)?.(object) ?? []) : undefined;
}
