import type { Ref } from "@/lib/model/ref";
import type { ClusterLabel } from "@/lib/model/views";

export type Query = Record<string, string | number | string[] | null | undefined>;

/** Empty values are left out. */
export function withQuery(path: string, query: Query): string {
  const params = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    for (const item of [value].flat()) if (item) params.append(name, String(item));
  }
  const text = params.toString();
  return text ? `${path}?${text}` : path;
}

export function resourceParam(ref: Ref): string {
  return `${ref.kind ?? ""}/${ref.namespace ?? ""}/${ref.name}`;
}

// An incident, a snapshot, a resource and a controller have the same address as a page and under the API's root.

export function incidentAddress(id: string): string {
  return `/incidents/${encodeURIComponent(id)}`;
}

export function snapshotAddress(id: string): string {
  return `/snapshots/${encodeURIComponent(id)}`;
}

export function resourceAddress(cluster: ClusterLabel | null, ref: Ref): string {
  return withQuery("/resource", { cluster: cluster?.key ?? "files", resource: resourceParam(ref) });
}

/** With its group, for an object that may be known only to the cluster. */
export function liveResourceAddress(cluster: ClusterLabel, ref: Ref): string {
  return withQuery("/resource", { cluster: cluster.key, resource: resourceParam(ref), group: ref.group });
}

export function tracePath(cluster: ClusterLabel, ref: Ref): string {
  return withQuery("/trace", { cluster: cluster.key, resource: resourceParam(ref), group: ref.group });
}

export interface WorkloadName {
  namespace: string;
  name: string;
}

export function controllerAddress(cluster: ClusterLabel, { namespace, name }: WorkloadName): string {
  return withQuery("/controller", { cluster: cluster.key, namespace, name });
}

export function logsAddress(cluster: ClusterLabel, { namespace, name }: WorkloadName): string {
  return withQuery("/logs", { cluster: cluster.key, namespace, name });
}
