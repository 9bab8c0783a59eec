import { groupOf, type KindQuery, type KubeObject } from "@/lib/model/cluster";
import type { Ref } from "@/lib/model/ref";
import { textAt } from "../fields";

export type KindRef = Ref & { kind: string };

/**
 * How one object's readiness bears on another's.
 * - `part`: the object is made of it, as a Deployment is of its ReplicaSet. A part that is idle on purpose holds nothing up.
 * - `backend`: the object is of no use without it, whatever its own status says.
 * - `prerequisite`: the object needs it in order to become ready, and may stay ready without it.
 * - `run`: a part that may be cleaned up once it has ended, and that the object may wait for while it runs.
 * - `context`: it is worth showing, and holds nothing up.
 */
export type Bearing = "part" | "backend" | "prerequisite" | "run" | "context";

/** The objects of one kind that an edge leads to, where it names none. No namespace means all of them. */
export interface Selection extends KindQuery {
  namespace?: string;
  labels?: Record<string, string>;
  where?(candidate: KubeObject): boolean;
  newestOnly?: boolean;
}

export interface Edge {
  /** Stands between the two objects in a sentence, as "mounts" does. */
  relation: string;
  bearing: Bearing;
  to: KindRef | Selection;
  /** It rests on a convention or a likeness, which the object's controller may not share. */
  inferred?: boolean;
  /** Followed where a selection finds nothing. */
  otherwise?: Edge[];
}

export const WORKLOAD_KINDS: KindQuery[] = ["Deployment", "StatefulSet", "DaemonSet"].map((kind) => ({
  group: "apps",
  kind,
}));

export function isNamed(target: Edge["to"]): target is KindRef {
  return "name" in target;
}

/** No edge where the field that would name its object is empty. */
export function edgeTo(
  relation: string,
  bearing: Bearing,
  { name, ...place }: Omit<KindRef, "name"> & { name?: string },
): Edge[] {
  return name ? [{ relation, bearing, to: { ...place, name } }] : [];
}

/** The API group of a reference, in any of the ways that one is written. */
export function groupIn(reference: unknown): string | undefined {
  const apiVersion = textAt(reference, "apiVersion");
  return textAt(reference, "group") ?? textAt(reference, "apiGroup") ?? (apiVersion && groupOf(apiVersion));
}

/** An object that was deleted and made again does not own what its namesake did. */
export function isOwnedBy(owner: KubeObject): (candidate: KubeObject) => boolean {
  const { uid, name } = owner.metadata;
  return ({ metadata: { ownerReferences } }) =>
    Array.isArray(ownerReferences) &&
    ownerReferences.some((one) => (uid && one.uid ? one.uid === uid : one.kind === owner.kind && one.name === name));
}

/** The kinds of a release that can keep it from working, for a tool that marks what it installs and lists none of it. */
export const INSTALLED_KINDS: KindQuery[] = [
  ...WORKLOAD_KINDS,
  { group: "batch", kind: "Job" },
  { group: "batch", kind: "CronJob" },
  { group: "", kind: "Service" },
  { group: "", kind: "PersistentVolumeClaim" },
  { group: "networking.k8s.io", kind: "Ingress" },
];

export function installedEdges(marked: Omit<Selection, "group" | "kind">): Edge[] {
  return INSTALLED_KINDS.map((kind) => ({
    relation: "installs",
    bearing: bearingOfMember(kind),
    to: { ...kind, ...marked },
  }));
}

/** An edge to an entry in a list of what an object has applied or composed. */
export function memberEdge(relation: string, { kind, ...member }: Partial<KindRef>): Edge[] {
  return kind ? edgeTo(relation, bearingOfMember({ kind }), { ...member, kind }) : [];
}

export function bearingOfMember({ kind }: KindQuery): Bearing {
  return kind === "Job" || kind === "Pod" ? "run" : "part";
}
