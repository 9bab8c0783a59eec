import { look } from "@/lib/diagnosis/advice/draft";
import { describe, show } from "@/lib/diagnosis/advice/kubectl";
import { found } from "@/lib/diagnosis/live/bounded-reader";
import { countOf, listOf } from "@/lib/diagnosis/prose";
import { conditionOf } from "@/lib/kube/conditions";
import { isCurrentPod } from "@/lib/kube/edges/workloads";
import { at, labelsAt, listAt, numberAt, textAt } from "@/lib/kube/fields";
import { type ServiceUse, serviceUsesOf } from "@/lib/kube/service-uses";
import { type KubeObject, refOf } from "@/lib/model/cluster";
import { describeRef } from "@/lib/model/ref";
import type { Loader } from "../loader";
import type { Readiness } from "./readiness";

interface Endpoints {
  ready: number;
  hasPorts: boolean;
}

/** Undefined where neither slices nor the older Endpoints can be read. */
async function endpointsOf(
  { metadata: { namespace, name } }: KubeObject,
  loader: Loader,
): Promise<Endpoints | undefined> {
  const labels = { "kubernetes.io/service-name": name };
  const slices = await loader.select({ group: "discovery.k8s.io", kind: "EndpointSlice", namespace, labels });
  if (slices.unread && slices.objects.length === 0) {
    const endpoints = found(await loader.get({ kind: "Endpoints", namespace, name }));
    const addresses = listAt(endpoints, "subsets").flatMap((subset) => listAt(subset, "addresses"));
    // These leave out a pod that has none of the ports.
    return endpoints && { ready: addresses.length, hasPorts: true };
  }
  const ready = slices.objects
    .flatMap((slice) => listAt(slice, "endpoints"))
    .filter((one) => at(one, "conditions.ready") !== false);
  return {
    // A pod with two addresses is in the slices of both families.
    ready: new Set(ready.map((one) => textAt(one, "targetRef.name") ?? one)).size,
    hasPorts: slices.objects.some((slice) => listAt(slice, "ports").length > 0),
  };
}

/** `kubectl cluster-info dump` saves no endpoints, and the pods tell what those would be. */
async function byPods(service: KubeObject, loader: Loader): Promise<Readiness> {
  const [labels, { namespace }] = [labelsAt(service, "spec.selector"), service.metadata];
  const where = (pod: KubeObject): boolean => isCurrentPod(pod) && conditionOf(pod, "Ready")?.status === "True";
  const pods =
    Object.keys(labels).length > 0 ? await loader.select({ kind: "Pod", namespace, labels, where }) : undefined;
  return pods?.objects.length
    ? { state: "ready", summary: `selects ${countOf(pods.objects.length, "ready pod")}` }
    : { state: "unknown", summary: "has endpoints that could not be read" };
}

async function byEndpoints(service: KubeObject, loader: Loader): Promise<Readiness> {
  const endpoints = await endpointsOf(service, loader);
  if (!endpoints) return byPods(service, loader);
  if (endpoints.ready === 0) return { state: "failing", summary: "has no ready endpoint" };
  const named = listAt(service, "spec.ports").flatMap((port) => textAt(port, "targetPort") ?? []);
  if (endpoints.hasPorts || named.length === 0)
    return { state: "ready", summary: `has ${countOf(endpoints.ready, "ready endpoint")}` };
  return {
    state: "failing",
    summary: `sends to a port named ${listOf(named)}, and its pods have none of that name`,
    ownFix: look({
      title: `Correct the targetPort of ${describeRef(refOf(service))}`,
      detail: "Give the number that the pods listen on, or give their containerPort this name.",
      commands: [show(refOf(service))],
    }),
  };
}

export async function ofService(service: KubeObject, { since }: Readiness, loader: Loader): Promise<Readiness> {
  const type = textAt(service, "spec.type");
  if (type === "ExternalName") return { state: "ready", summary: "is an alias of an outside name", since };
  const inside = await byEndpoints(service, loader);
  const hasAddress = ["status.loadBalancer.ingress", "spec.externalIPs"].some(
    (path) => listAt(service, path).length > 0,
  );
  if (inside.state !== "ready" || type !== "LoadBalancer" || hasAddress) return inside;
  return {
    state: "progressing",
    summary: "has no address from a load balancer",
    since,
    answersCalls: true,
    ownFix: look({
      title: `See whether anything is making a load balancer for ${describeRef(refOf(service))}`,
      detail:
        "That can take minutes, and its events tell how it goes. With no event at all, no controller here makes load balancers of its class: install one, or use another type of Service.",
      commands: [describe(refOf(service))],
    }),
  };
}

async function withWrongPort(caller: KubeObject, use: ServiceUse, loader: Loader): Promise<Readiness | undefined> {
  const service = use.port === undefined ? undefined : found(await loader.get(use.service));
  const ports = textAt(service, "spec.type") === "ExternalName" ? [] : listAt(service, "spec.ports");
  // Some ingress controllers accept the target port too.
  const isMeant = (port: unknown): boolean =>
    ["port", "name", "targetPort"].some((key) => `${at(port, key)}` === `${use.port}`);
  if (ports.length === 0 || ports.some(isMeant)) return undefined;
  const offered = ports.map((port) => [numberAt(port, "port"), textAt(port, "name")].filter(Boolean).join(" or "));
  return {
    state: "failing",
    summary: `sends to port ${use.port} of ${describeRef(use.service)}, which has no such port`,
    ownFix: look({
      title: `Correct the port in ${describeRef(refOf(caller))}`,
      detail: `${describeRef(use.service)} has port ${listOf(offered)}. Use that, or add the port to the Service.`,
      commands: [show(refOf(caller))],
    }),
  };
}

/** Nothing checks that a port which an Ingress or a webhook names is one that its Service has. */
export async function ofCaller(caller: KubeObject, own: Readiness, loader: Loader): Promise<Readiness> {
  if (own.hasOwnError) return own;
  const faults = await Promise.all(serviceUsesOf(caller).map((use) => withWrongPort(caller, use, loader)));
  return faults.find(Boolean) ?? own;
}
