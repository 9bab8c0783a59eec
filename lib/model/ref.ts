import { detach } from "./detach";

/** A Kubernetes object. Unknown parts are left out, and so is the core group. */
export interface Ref {
  group?: string;
  kind?: string;
  namespace?: string;
  name: string;
}

/** For a reference that is kept, since its parts may be slices of a long line. */
export function copyOfRef(ref: Ref): Ref {
  const copy = {} as Ref;
  for (const part of Object.keys(ref) as (keyof Ref)[]) if (ref[part] !== undefined) copy[part] = detach(ref[part]);
  return copy;
}

/** Every object of one kind in one namespace: what access is decided on. No namespace means all of them. */
export type ObjectClass = Omit<Ref, "name">;

/** A Namespace belongs to itself. */
export function classOf({ group, kind, namespace, name }: ObjectClass & { name?: string }): ObjectClass {
  return { group, kind, namespace: kind === "Namespace" && !group ? (name ?? namespace) : namespace };
}

export function classKey({ group = "", kind = "", namespace = "" }: ObjectClass): string {
  return `${group}/${kind}/${namespace}`;
}

/** `shop/web`, or `web` for an object with no known namespace. */
export function qualifiedName({ namespace, name }: { namespace?: string; name: string }): string {
  return namespace ? `${namespace}/${name}` : name;
}

/** `Deployment shop/web`. */
export function describeRef(ref: Ref): string {
  return ref.kind ? `${ref.kind} ${qualifiedName(ref)}` : qualifiedName(ref);
}

/** A map key for a reference whose kind is known. */
export function refKey(ref: Ref): string {
  return `${ref.kind?.toLowerCase() ?? ""}/${ref.namespace ?? ""}/${ref.name}`;
}

/** Whether two references can be one object. Logs often omit the kind or the group, so an absent one matches any. */
export function sameObject(a: Ref, b: Ref): boolean {
  return (
    a.name === b.name &&
    (a.namespace ?? "") === (b.namespace ?? "") &&
    (!a.kind || !b.kind || a.kind === b.kind || a.kind.toLowerCase() === b.kind.toLowerCase()) &&
    (!a.group || !b.group || a.group === b.group)
  );
}

const GENERATED = "[bcdfghjklmnpqrstvwxz2456789]";
/** A ReplicaSet's hash or a CronJob's minute, and then a random part; or else a StatefulSet's ordinal. */
const POD_SUFFIX = new RegExp(String.raw`(?:-${GENERATED}{6,10}|-\d{8,10})?-${GENERATED}{5}$|-\d{1,4}$`);

/** The name of what made a pod, going by the pod's own name. */
export function workloadOf(pod: string): string {
  return pod.replace(POD_SUFFIX, "");
}
