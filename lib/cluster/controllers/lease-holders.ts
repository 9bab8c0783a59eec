import { qualifiedName } from "@/lib/model/ref";
import type { Pod } from "./pod";

export interface Lease {
  namespace: string;
  name: string;
  holder: string;
}

export interface Holding {
  lease: Lease;
  /** Absent when the holder is none of the workload's present pods. */
  leader?: Pod;
}

/** Maps `namespace/workload` to the Lease that it elects with. A holder's identity is only a hint: libraries choose its form. */
export function findLeaseHolders(leases: Iterable<Lease>, workloads: Map<string, Pod[]>): Map<string, Holding> {
  const podsByName = new Map<string, Pod[]>();
  for (const pods of workloads.values())
    for (const pod of pods) podsByName.set(pod.name, [...(podsByName.get(pod.name) ?? []), pod]);

  const holdings = new Map<string, Holding>();
  for (const lease of leases) {
    const [identity = ""] = lease.holder.split("_");
    const names = prefixesOf(identity);
    const namesakes = names.map((name) => podsByName.get(name)).find(Boolean) ?? [];
    // cert-manager, for one, keeps its Lease in another namespace than its pods.
    const holder =
      namesakes.find(({ namespace }) => namespace === lease.namespace) ??
      (namesakes.length === 1 ? namesakes[0] : undefined);
    const key = holder
      ? qualifiedName(holder.workload)
      : [...names, lease.name]
          .map((name) => `${lease.namespace}/${name}`)
          .find((candidate) => workloads.has(candidate));
    if (!key || holdings.get(key)?.leader) continue;
    holdings.set(key, { lease, leader: holder ?? leaderByHost(workloads.get(key) ?? [], lease.holder) });
  }
  return holdings;
}

/** `a-b-c`, `a-b`, `a`: a pod's name with a suffix, the pod's name, and its workload's. */
function prefixesOf(identity: string): string[] {
  const parts = identity.split("-");
  return parts.map((_part, index) => parts.slice(0, parts.length - index).join("-"));
}

/** A pod on the host's network elects as `<host name>_<uuid>`, and a node need not be named as its host is. */
function leaderByHost(pods: Pod[], holder: string): Pod | undefined {
  const host = /^([^._]+)[^_]*_[0-9a-f-]{36}$/.exec(holder)?.[1]?.toLowerCase();
  if (!host) return undefined;
  const candidates = pods.filter((pod) => pod.host);
  const onHost = candidates.filter((pod) => pod.host?.split(".")[0] === host);
  const [only, another] = onHost.length > 0 ? onHost : candidates;
  return another ? undefined : only;
}
