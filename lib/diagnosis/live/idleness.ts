/** Why a controller's workload does no work. */
import { listAt, numberAt, textAt, timeAt } from "@/lib/kube/fields";
import { type ClusterReader, groupOf, type KubeObject, refOf } from "@/lib/model/cluster";
import { qualifiedName } from "@/lib/model/ref";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { argumentsOf, containersOf, watchedNamespacesOf } from "../objects/controller-scope";
import { countOf, listOf } from "../prose";
import { groupsOf } from "../rbac/permissions";
import { fields, list, type Of, oneOf, ref, text } from "../shape";
import { found, seenIn } from "./bounded-reader";
import { containerIn, restartsOf } from "./containers";
import { LONGEST_DUMP } from "./leases";
import { podsOf } from "./workloads";

export const idleness = fields(
  {
    reason: oneOf("scaled-to-zero", "crashing", "not-ready", "not-leader", "other-namespaces", "not-allowed"),
    /** Follows the workload's name in a sentence. */
    detail: text,
  },
  {
    pod: ref,
    container: text,
    lease: ref,
    setting: fields({ namespaces: list(text), container: text, name: text }, {}),
  },
);
export type Idleness = Of<typeof idleness>;

export function accountOf(workload: KubeObject): string {
  return textAt(workload, "spec.template.spec.serviceAccountName") ?? "default";
}

export function hasReadyPod(workload: KubeObject): boolean {
  return Boolean(numberAt(workload, "status.readyReplicas") ?? numberAt(workload, "status.numberReady"));
}

/** Whether its account may write the object or its status. Undefined where Retrace may not ask. */
export async function mayWrite(
  workload: KubeObject,
  object: KubeObject,
  reader: ClusterReader,
): Promise<boolean | undefined> {
  const type = found(await reader.resolve({ group: groupOf(object.apiVersion), kind: object.kind }));
  if (!type) return undefined;
  const user = `system:serviceaccount:${workload.metadata.namespace}:${accountOf(workload)}`;
  const question = {
    user,
    groups: groupsOf(user),
    group: type.group,
    resource: type.plural,
    namespace: object.metadata.namespace,
  };
  for (const subresource of [undefined, "status"]) {
    for (const verb of ["update", "patch"]) {
      const allowed = found(await reader.reviewAccess({ ...question, verb, subresource }))?.allowed;
      if (allowed !== false) return allowed;
    }
  }
  return false;
}

function whyNoneIsReady(pods: KubeObject[]): Idleness {
  const [pod] = pods.toSorted((a, b) => restartsOf(containerIn(b)) - restartsOf(containerIn(a)));
  const status = pod && containerIn(pod);
  const [container, restarts] = [textAt(status, "name"), restartsOf(status)];
  if (!pod || restarts === 0) return { reason: "not-ready", detail: "has no ready pod", pod: pod && refOf(pod) };
  const detail = `keeps crashing: container ${container} has had ${countOf(restarts, "restart")}`;
  return { reason: "crashing", detail, pod: refOf(pod), container };
}

/** By its holder, by its name, or as Kubebuilder names it: a hash and the domain of the API group. */
function electsWith(workload: KubeObject, lease: KubeObject, group: string): boolean {
  const { name } = lease.metadata;
  const domain = /^[0-9a-f]{8}(\..+)$/.exec(name)?.[1];
  return (
    [name, textAt(lease, "spec.holderIdentity")].some((one) => `${one}-`.startsWith(`${workload.metadata.name}-`)) ||
    containersOf(workload).some((container) => argumentsOf(container).some((word) => word.endsWith(`=${name}`))) ||
    (domain !== undefined && `.${group}`.endsWith(domain))
  );
}

async function whyNotLeading(
  workload: KubeObject,
  pods: KubeObject[],
  group: string,
  reader: ClusterReader,
  now: Millis,
): Promise<Idleness | undefined> {
  const { namespace } = workload.metadata;
  const leases = seenIn(await reader.list({ group: "coordination.k8s.io", kind: "Lease" }, { namespace }));
  // On the host's network a pod elects under the name of its node.
  const hosts = pods.flatMap((pod) => [
    pod.metadata.name,
    ...(pod.spec?.hostNetwork ? [textAt(pod, "spec.nodeName")?.split(".")[0]] : []),
  ]);
  const held = leases
    .filter((lease) => electsWith(workload, lease, group))
    .map((lease) => {
      const holder = textAt(lease, "spec.holderIdentity") ?? "";
      const lasts =
        (numberAt(lease, "spec.leaseDurationSeconds") ?? 0) * SECOND + (reader.isDump ? LONGEST_DUMP : MINUTE);
      const isCurrent = (timeAt(lease, "spec.renewTime") ?? 0) + lasts > now;
      return { lease: refOf(lease), holder, isCurrent, isOwn: hosts.some((host) => host && holder.startsWith(host)) };
    });
  if (held.some(({ isOwn, isCurrent }) => isOwn && isCurrent)) return undefined;
  // Another's Lease that has expired is left over, or a replica would have taken it.
  const blocking = held.find(({ holder, isOwn, isCurrent }) => isOwn || (isCurrent && /[-_]/.test(holder)));
  if (!blocking) return undefined;
  const { lease, holder, isOwn } = blocking;
  const state = isOwn ? "which has stopped renewing it" : "which is none of its pods";
  return {
    reason: "not-leader",
    detail: `is not the leader: Lease ${qualifiedName(lease)} is held by ${holder}, ${state}`,
    lease,
  };
}

async function whyElsewhere(
  workload: KubeObject,
  object: KubeObject,
  reader: ClusterReader,
): Promise<Idleness | undefined> {
  const { namespace } = object.metadata;
  const setting = watchedNamespacesOf(workload);
  if (namespace && setting && !setting.namespaces.includes(namespace)) {
    // Some programs mean their own namespace by such a flag. One that has written here before is among them.
    const siblings = seenIn(await reader.list({ group: groupOf(object.apiVersion), kind: object.kind }, { namespace }));
    const isServed =
      setting.name === "--namespace" && siblings.some((one) => listAt(one, "status.conditions").length > 0);
    const detail = `watches only ${listOf(setting.namespaces)}, as its ${setting.name} says`;
    if (!isServed) return { reason: "other-namespaces", detail, setting: { ...setting } };
  }
  if ((await mayWrite(workload, object, reader)) !== false) return undefined;
  return {
    reason: "not-allowed",
    detail: `may not write ${object.kind} objects${namespace ? ` in ${namespace}` : ""}`,
  };
}

/** Undefined where it has a ready pod. */
export async function whyStopped(workload: KubeObject, reader: ClusterReader): Promise<Idleness | undefined> {
  if (numberAt(workload, "spec.replicas") === 0) return { reason: "scaled-to-zero", detail: "is scaled to 0" };
  return hasReadyPod(workload) ? undefined : whyNoneIsReady((await podsOf(workload, reader)) ?? []);
}

/** Undefined where it looks able to work on the object. */
export async function idlenessOf(
  workload: KubeObject,
  object: KubeObject,
  reader: ClusterReader,
  now: Millis,
): Promise<Idleness | undefined> {
  const stopped = await whyStopped(workload, reader);
  if (stopped) return stopped;
  const pods = await podsOf(workload, reader);
  const standingBy = pods?.length
    ? await whyNotLeading(workload, pods, groupOf(object.apiVersion), reader, now)
    : undefined;
  return standingBy ?? whyElsewhere(workload, object, reader);
}

export function stopsEverything(idle: Idleness | undefined): boolean {
  return idle !== undefined && idle.reason !== "other-namespaces" && idle.reason !== "not-allowed";
}
