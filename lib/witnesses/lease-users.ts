/** A Lease names no owner, so the controller that uses it is found from its holders' names and its own. */
import { type Ref, refKey } from "@/lib/model/ref";
import type { TrackedObject } from "./object-tracker";

/** Their pods are hidden in a managed cluster. */
const CONTROL_PLANE = new Set(["kube-controller-manager", "kube-scheduler", "cloud-controller-manager"]);
const ELECTION_SUFFIX = /(?:[-.](?:leader|election|leaderelection|lock|lease))+$/;
/** What each kind adds to its own name to name a pod. Generated parts have no vowels. */
const POD_SUFFIX: Record<string, RegExp> = {
  Deployment: /^-[^\Waeiou_]{1,10}-[^\Waeiou_]{5}(?:$|[-_.])/,
  DaemonSet: /^-[^\Waeiou_]{5}(?:$|[-_.])/,
  StatefulSet: /^-\d+(?:$|[-_.])/,
};

export interface LeaseUser {
  workload: { namespace: string; name: string };
  /** The pod that the Lease names as its holder exists. */
  holderExists: boolean;
  /** None of its replicas is ready. */
  down: boolean;
}

/** `holders` is latest first. Nothing when the controller is uninstalled, scaled to zero, or outside the cluster. */
export function findLeaseUser(lease: Ref, holders: string[], objects: Iterable<TrackedObject>): LeaseUser | undefined {
  const namespace = lease.namespace ?? "";
  const [current = ""] = holders;
  const candidates = [...objects]
    .filter(({ ref, replicas }) => replicas !== undefined || ref.kind === "Pod" || ref.kind === "ReplicaSet")
    .sort((a, b) => Number(b.ref.namespace === namespace) - Number(a.ref.namespace === namespace));
  const pods = candidates.filter(({ ref, deletedAt }) => ref.kind === "Pod" && !deletedAt);
  const workloads = candidates.filter(({ replicas }) => replicas !== undefined);

  const staticPods = pods.filter(
    ({ ref, owner }) =>
      owner?.kind === "Node" && ref.namespace === namespace && ref.name === `${lease.name}-${owner.name}`,
  );
  if (staticPods.length > 0 || (namespace === "kube-system" && CONTROL_PLANE.has(lease.name))) {
    const holderExists = staticPods.some(({ owner }) => owner && isHeldBy(current, owner.name));
    return { workload: { namespace, name: lease.name }, holderExists, down: false };
  }

  const holderPod = pods.find(({ ref }) => isHeldBy(current, ref.name));
  const top =
    (holderPod && topmostOf(holderPod, candidates)) ??
    holders.map((holder) => workloads.find((workload) => namesPodOf(holder, workload.ref))).find(Boolean) ??
    workloads.find(({ ref }) => ref.namespace === namespace && isNamedAfter(lease.name, ref.name));
  if (!top || top.deletedAt || top.replicas?.wanted === 0 || top.owner?.kind === "Job") return undefined;
  return {
    workload: { namespace: top.ref.namespace ?? namespace, name: top.ref.name },
    holderExists: holderPod !== undefined,
    down: top.replicas?.ready === 0,
  };
}

/** Holders are `<hostname>_<uuid>`, a bare hostname, or cert-manager's `<hostname>-external-…`. */
function isHeldBy(holder: string, hostname: string): boolean {
  return holder.startsWith(hostname) && /^(?:$|_|-external-)/.test(holder.slice(hostname.length));
}

function namesPodOf(holder: string, { kind = "", name }: Ref): boolean {
  return holder.startsWith(name) && POD_SUFFIX[kind]?.test(holder.slice(name.length)) === true;
}

function isNamedAfter(lease: string, workload: string): boolean {
  return [lease, lease.split(".")[0] ?? ""].some((name) => name.replace(ELECTION_SUFFIX, "") === workload);
}

function topmostOf(pod: TrackedObject, candidates: TrackedObject[]): TrackedObject {
  const ownerOf = ({ owner }: TrackedObject): TrackedObject | undefined =>
    owner && candidates.find(({ ref }) => ref.name === owner.name && refKey(ref) === refKey(owner));
  const parent = ownerOf(pod) ?? pod;
  return parent.ref.kind === "ReplicaSet" ? (ownerOf(parent) ?? parent) : parent;
}
