import { managerOf } from "@/lib/ecosystems";
import { labelsAt, listAt, numberAt, textAt } from "@/lib/kube/fields";
import { readyEndpointsIn } from "@/lib/kube/service-uses";
import { type ClusterReader, type KubeObject, refOf } from "@/lib/model/cluster";
import type { IncidentRecord } from "@/lib/model/incident";
import { describeRef, qualifiedName, type Ref } from "@/lib/model/ref";
import { caution, type Draft, safe } from "../advice/draft";
import { describe, get, getAll, isName, scaleUp } from "../advice/kubectl";
import { confirmed, type Observation, ruledOut, unknown } from "../checks";
import { selects } from "../objects/selectors";
import { countOf, sentences } from "../prose";
import { fields, flag, type Of, oneOf, ref, text } from "../shape";
import { whyUnread } from "./bounded-reader";
import { workloadsIn } from "./workloads";

export const backend = fields(
  { service: ref, state: oneOf("absent", "no-endpoints", "ready", "unknown") },
  { workload: ref, scaledToZero: flag, managedBy: text },
);

/** A Service that something calls, and what stands behind it. */
type Backend = Of<typeof backend>;

/** The Service that an address such as `db.shop.svc.cluster.local:5432` names. */
export function serviceAt({ facts, culprit }: IncidentRecord): Ref | undefined {
  const address = facts.endpoint ?? facts.url ?? (culprit?.type === "Endpoint" ? culprit.name : "");
  const [, name, namespace] = /^(?:\w+:\/\/)?([a-z0-9-]+)\.([a-z0-9-]+)\.svc\b/.exec(address) ?? [];
  return name ? { kind: "Service", namespace, name } : undefined;
}

/** Reads a `{namespace, name}` pair, as webhooks and APIServices name their Service. */
export function serviceIn(value: unknown, path: string): Ref | undefined {
  const name = textAt(value, `${path}.name`);
  return name ? { kind: "Service", namespace: textAt(value, `${path}.namespace`), name } : undefined;
}

async function workloadBehind(service: KubeObject, cluster: ClusterReader): Promise<KubeObject | undefined> {
  const matchLabels = labelsAt(service, "spec.selector");
  if (Object.keys(matchLabels).length === 0) return undefined;
  const workloads = await workloadsIn(service.metadata.namespace, cluster);
  const selected = workloads.filter((one) => selects({ matchLabels }, labelsAt(one, "spec.template.metadata.labels")));
  return selected.find((one) => numberAt(one, "spec.replicas") !== 0) ?? selected[0];
}

export interface BackendCheck {
  backend: Backend;
  checks: Observation[];
  waitsFor: Ref[];
  /** What was read of a Service that has no ready endpoint. */
  service?: KubeObject;
  slices?: KubeObject[];
  workload?: KubeObject;
}

/** Asks the API server about a Service. The Service itself is never called. */
export async function checkBackend(service: Ref, cluster: ClusterReader): Promise<BackendCheck> {
  const title = `Service ${qualifiedName(service)} has nothing behind it`;
  const result = (state: Backend["state"], check: Observation, more: Partial<Backend> = {}): BackendCheck => ({
    backend: { service, state, ...more },
    checks: [check],
    waitsFor: state === "ready" ? [] : [service, ...(more.workload ? [more.workload] : [])],
  });

  const lookup = await cluster.get({ ...service, group: "", kind: "Service" });
  if (lookup.state === "unreadable") return result("unknown", unknown(title, lookup.reason));
  if (lookup.state === "absent") return result("absent", confirmed(title, "The Service does not exist."));
  const externalName = textAt(lookup.value, "spec.externalName");
  if (externalName)
    return result("unknown", unknown(title, `It points to ${externalName}, which Retrace does not call.`));

  const slices = await cluster.list(
    { group: "discovery.k8s.io", kind: "EndpointSlice" },
    { namespace: service.namespace, labelSelector: `kubernetes.io/service-name=${lookup.value.metadata.name}` },
  );
  if (slices.state !== "found") return result("unknown", unknown(title, whyUnread(slices)));
  const endpoints = slices.value.flatMap((slice) => listAt(slice, "endpoints"));
  const ready = slices.value.reduce((total, slice) => total + readyEndpointsIn(slice), 0);
  if (ready > 0) return result("ready", ruledOut(title, `It has ${countOf(ready, "ready endpoint")}.`));

  const workload = await workloadBehind(lookup.value, cluster);
  const scaledToZero = numberAt(workload, "spec.replicas") === 0;
  const detail = sentences(
    endpoints.length > 0
      ? `It has ${countOf(endpoints.length, "endpoint")}, and none is ready.`
      : "It has no endpoints.",
    workload
      ? `Its pods come from ${describeRef(refOf(workload))}${scaledToZero ? ", which is scaled to 0" : ""}.`
      : "No workload was found whose pods it selects.",
  );
  const more = workload && { workload: refOf(workload), scaledToZero, managedBy: managerOf(workload)?.description };
  return {
    ...result("no-endpoints", confirmed(title, detail), more),
    service: lookup.value,
    slices: slices.value,
    workload,
  };
}

export function isDown(state: Backend["state"] | undefined): boolean {
  return state === "absent" || state === "no-endpoints";
}

/** How to get pods behind a Service again. */
export function restoreBackend({ service, state, workload, scaledToZero, managedBy }: Backend): Draft {
  const name = `Service ${qualifiedName(service)}`;
  if (state === "absent") {
    return safe({
      title: `Restore ${name}`,
      detail:
        "It does not exist. Install the component that it belongs to again, from the chart or manifests that first created it.",
    });
  }
  if (workload && scaledToZero) {
    return caution({
      title: `Scale ${describeRef(workload)} up again`,
      detail: `It serves ${name} and is scaled to 0. Make sure that nobody stopped it on purpose.`,
      commands: scaleUp(workload),
      managedBy,
      thenRetry: true,
    });
  }
  const selector = `kubernetes.io/service-name=${service.name}`;
  return safe({
    title: `Get a ready pod behind ${name}`,
    detail: workload
      ? `Its pods come from ${describeRef(workload)}, and none is ready. Their events and logs say why.`
      : "Check that its selector and target port match pods that are running and ready.",
    commands: [
      get(service, "-o", "wide"),
      isName(service.name)
        ? getAll({ kind: "endpointslices", namespace: service.namespace }, "-l", selector)
        : undefined,
      describe(workload),
    ],
  });
}
