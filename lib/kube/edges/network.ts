import type { KubeObject } from "@/lib/model/cluster";
import { at, labelsAt, listAt, textAt } from "../fields";
import { serviceUsesOf } from "../service-uses";
import { type Edge, edgeTo, groupIn, WORKLOAD_KINDS } from "./edge";
import { isCurrentPod } from "./workloads";

export const GATEWAY_API = "gateway.networking.k8s.io";

/** With no pod to show for it, the workload that should have made some is the next place to look. */
export function serviceEdges(service: KubeObject): Edge[] {
  const [labels, { namespace }] = [labelsAt(service, "spec.selector"), service.metadata];
  if (Object.keys(labels).length === 0 || textAt(service, "spec.type") === "ExternalName") return [];
  const where = (workload: KubeObject): boolean => {
    const given = labelsAt(workload, "spec.template.metadata.labels");
    return Object.entries(labels).every(([key, value]) => given[key] === value);
  };
  return [
    {
      relation: "selects",
      bearing: "prerequisite",
      to: { kind: "Pod", namespace, labels, where: isCurrentPod },
      otherwise: WORKLOAD_KINDS.map((kind) => ({
        relation: "selects the pods of",
        bearing: "prerequisite",
        to: { ...kind, namespace, where },
      })),
    },
  ];
}

/** The Services that an object of any kind sends requests to. */
export function serviceUseEdges(object: KubeObject): Edge[] {
  const relation = object.kind.endsWith("WebhookConfiguration") ? "calls" : "routes to";
  return serviceUsesOf(object).map(({ service }) => ({ relation, bearing: "backend", to: service }));
}

export function ingressEdges(ingress: KubeObject): Edge[] {
  const { namespace } = ingress.metadata;
  // An address shows that a controller has taken it, and some go by the name of a class that does not exist.
  const isTaken = listAt(ingress, "status.loadBalancer.ingress").length > 0;
  return [
    ...edgeTo("has class", isTaken ? "context" : "backend", {
      group: "networking.k8s.io",
      kind: "IngressClass",
      name: textAt(ingress, "spec.ingressClassName"),
    }),
    ...listAt(ingress, "spec.tls").flatMap((tls) =>
      edgeTo("serves TLS from", "prerequisite", { kind: "Secret", namespace, name: textAt(tls, "secretName") }),
    ),
  ];
}

/** Any route of the Gateway API. A mesh attaches one to a Service, whose group is empty. */
export function routeEdges(route: KubeObject): Edge[] {
  return listAt(route, "spec.parentRefs").flatMap((parent) =>
    edgeTo("is attached to", "backend", {
      group: at(parent, "group") === "" ? "" : (groupIn(parent) ?? GATEWAY_API),
      kind: textAt(parent, "kind") ?? "Gateway",
      namespace: textAt(parent, "namespace") ?? route.metadata.namespace,
      name: textAt(parent, "name"),
    }),
  );
}

function calls(service: unknown): Edge[] {
  return edgeTo("calls", "backend", {
    kind: "Service",
    namespace: textAt(service, "namespace"),
    name: textAt(service, "name"),
  });
}

export function apiServiceEdges(apiService: KubeObject): Edge[] {
  return calls(at(apiService, "spec.service"));
}

export function definitionEdges(definition: KubeObject): Edge[] {
  return calls(at(definition, "spec.conversion.webhook.clientConfig.service"));
}
