import { ecosystemOfObject } from "@/lib/ecosystems";
import { claimsOf } from "@/lib/kube/edges/workloads";
import { textAt } from "@/lib/kube/fields";
import { type ClusterReader, groupOf, type KubeObject, ownerOf, refOf } from "@/lib/model/cluster";
import type { IncidentRecord } from "@/lib/model/incident";
import type { Ref } from "@/lib/model/ref";
import { seenIn } from "./bounded-reader";

const MAX_DEPTH = 6;
const AUTOSCALER = { group: "autoscaling", kind: "HorizontalPodAutoscaler" };
const AUTOSCALER_WORDS = /scale subresource|desired number of replicas|failed to rescale/;

export async function podsMounting({ namespace, name }: Ref, cluster: ClusterReader): Promise<KubeObject[]> {
  const pods = seenIn(await cluster.list({ kind: "Pod" }, { namespace }));
  return pods.filter((pod) => claimsOf(pod).includes(name));
}

async function parentOf(object: KubeObject, cluster: ClusterReader): Promise<(Ref & { kind: string }) | undefined> {
  const owner = ownerOf(object);
  // A static pod is owned by its Node, which nobody thinks of as having written it.
  if (owner) return owner.kind === "Node" ? undefined : owner;
  if (object.kind === "PersistentVolumeClaim") return (await podsMounting(refOf(object), cluster)).map(refOf)[0];
  if (object.kind !== "Event") return ecosystemOfObject(object)?.links?.(object).madeFor;
  const [apiVersion = "", kind, namespace, name] = ["apiVersion", "kind", "namespace", "name"].map(
    (field) => textAt(object, `involvedObject.${field}`) ?? textAt(object, `regarding.${field}`),
  );
  return kind && name ? refOf({ apiVersion, kind, metadata: { namespace, name } }) : undefined;
}

/** What owns an object, nearest first. `top` is absent when the last could not be read, so that there may be one above. */
export async function ownersAbove(
  object: KubeObject,
  cluster: ClusterReader,
): Promise<{ refs: Ref[]; top?: KubeObject }> {
  const refs: Ref[] = [];
  let top = object;
  for (
    let parent = await parentOf(top, cluster);
    parent && refs.length < MAX_DEPTH;
    parent = await parentOf(top, cluster)
  ) {
    const lookup = await cluster.get(parent);
    if (lookup.state !== "found") return { refs: [...refs, parent] };
    top = lookup.value;
    refs.push(refOf(top));
  }
  return { refs, top };
}

/** The object that the user wrote. `whole` is false when a link could not be read. */
export async function topmostOwner(
  object: KubeObject,
  cluster: ClusterReader,
): Promise<{ ref?: Ref; object?: KubeObject; whole: boolean }> {
  const { refs, top } = await ownersAbove(object, cluster);
  return { ref: refs.at(-1), object: refs.length > 0 ? top : undefined, whole: top !== undefined };
}

export function isAutoscaler(ref: Ref | undefined): ref is Ref & { kind: string } {
  return ref?.kind === AUTOSCALER.kind;
}

/** The autoscaler's log names the target that it could not scale, and never the autoscaler. */
export async function autoscalerBehind(
  target: Ref,
  record: IncidentRecord,
  cluster: ClusterReader,
): Promise<KubeObject | undefined> {
  if (isAutoscaler(target) || !record.chain.some((link) => AUTOSCALER_WORDS.test(link))) return undefined;
  const autoscalers = seenIn(await cluster.list(AUTOSCALER, { namespace: target.namespace }));
  return autoscalers.find(
    (autoscaler) =>
      textAt(autoscaler, "spec.scaleTargetRef.name") === target.name &&
      (!target.kind || textAt(autoscaler, "spec.scaleTargetRef.kind") === target.kind) &&
      (!target.group || groupOf(textAt(autoscaler, "spec.scaleTargetRef.apiVersion") ?? "") === target.group),
  );
}
