import type { KubeObject } from "@/lib/model/cluster";
import { at, labelsAt, listAt, textAt } from "../fields";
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

export function ingressEdges(ingress: KubeObject): Edge[] {
  const { namespace } = ingress.metadata;
  const paths = listAt(ingress, "spec.rules").flatMap((rule) => listAt(rule, "http.paths"));
  const backends = [at(ingress, "spec.defaultBackend"), ...paths.map((path) => at(path, "backend"))];
  return [
    // A named port "use-annotation" marks an action that the controller reads from an annotation, and no Service.
    ...backends
      .filter((backend) => textAt(backend, "service.port.name") !== "use-annotation")
      .flatMap((backend) =>
        edgeTo("routes to", "backend", { kind: "Service", namespace, name: textAt(backend, "service.name") }),
      ),
    ...edgeTo("has class", "backend", {
      group: "networking.k8s.io",
      kind: "IngressClass",
      name: textAt(ingress, "spec.ingressClassName"),
    }),
    ...listAt(ingress, "spec.tls").flatMap((tls) =>
      edgeTo("serves TLS from", "prerequisite", { kind: "Secret", namespace, name: textAt(tls, "secretName") }),
    ),
  ];
}

/** Any route of the Gateway API. A backend with no weight gets no traffic. */
export function routeEdges(route: KubeObject): Edge[] {
  const target = (reference: unknown, group: string, kind: string): Parameters<typeof edgeTo>[2] => ({
    group: at(reference, "group") === "" ? "" : (groupIn(reference) ?? group),
    kind: textAt(reference, "kind") ?? kind,
    namespace: textAt(reference, "namespace") ?? route.metadata.namespace,
    name: textAt(reference, "name"),
  });
  return [
    ...listAt(route, "spec.rules")
      .flatMap((rule) => listAt(rule, "backendRefs"))
      .flatMap((backend) =>
        edgeTo("routes to", at(backend, "weight") === 0 ? "context" : "backend", target(backend, "", "Service")),
      ),
    ...listAt(route, "spec.parentRefs").flatMap((parent) =>
      edgeTo("is attached to", "backend", target(parent, GATEWAY_API, "Gateway")),
    ),
  ];
}

function calls(service: unknown): Edge[] {
  return edgeTo("calls", "backend", {
    kind: "Service",
    namespace: textAt(service, "namespace"),
    name: textAt(service, "name"),
  });
}

export function webhookEdges(configuration: KubeObject): Edge[] {
  return listAt(configuration, "webhooks").flatMap((webhook) => calls(at(webhook, "clientConfig.service")));
}

export function apiServiceEdges(apiService: KubeObject): Edge[] {
  return calls(at(apiService, "spec.service"));
}

export function definitionEdges(definition: KubeObject): Edge[] {
  return calls(at(definition, "spec.conversion.webhook.clientConfig.service"));
}
