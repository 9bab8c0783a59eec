import { groupOf, type KubeObject } from "@/lib/model/cluster";
import { isBuiltInGroup } from "../api-resources";
import { bearingOfMember, type Edge, WORKLOAD_KINDS } from "./edge";
import { apiServiceEdges, definitionEdges, GATEWAY_API, ingressEdges, routeEdges, serviceEdges } from "./network";
import { claimEdges } from "./storage";
import { autoscalerEdges, cronJobEdges, deploymentEdges, jobEdges, podEdges, replicaEdges } from "./workloads";

function namespaceEdges({ metadata: { name } }: KubeObject): Edge[] {
  return WORKLOAD_KINDS.map((kind) => ({
    relation: "holds",
    bearing: bearingOfMember(kind),
    to: { ...kind, namespace: name },
  }));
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
  ["/Namespace", namespaceEdges],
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
