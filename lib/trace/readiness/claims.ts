import { found } from "@/lib/diagnosis/live/bounded-reader";
import { listOf } from "@/lib/diagnosis/prose";
import type { Selection } from "@/lib/kube/edges/edge";
import { classOfClaim } from "@/lib/kube/edges/storage";
import { claimsOf, isCurrentPod } from "@/lib/kube/edges/workloads";
import { labelsAt, textAt } from "@/lib/kube/fields";
import type { KubeObject } from "@/lib/model/cluster";
import type { Loader } from "../loader";
import type { Readiness } from "./readiness";

function podsOf({ metadata: { namespace, name } }: KubeObject, where: (pod: KubeObject) => boolean): Selection {
  return { kind: "Pod", namespace, where: (pod) => where(pod) && claimsOf(pod).includes(name) };
}

/** A pod that has a node keeps the claim, also once it has ended. */
async function ofDeletedClaim(claim: KubeObject, own: Readiness, loader: Loader): Promise<Readiness> {
  const { objects } = await loader.select(podsOf(claim, (pod) => textAt(pod, "spec.nodeName") !== undefined));
  const users = objects.map(({ metadata }) => `Pod ${metadata.name}`);
  return users.length > 0 ? { ...own, summary: `${own.summary}, and is in use by ${listOf(users, 2)}` } : own;
}

export async function ofClaim(claim: KubeObject, own: Readiness, loader: Loader): Promise<Readiness> {
  if (claim.metadata.deletionTimestamp) return ofDeletedClaim(claim, own, loader);
  const [phase, since] = [textAt(claim, "status.phase") ?? "Pending", own.since];
  if (phase !== "Pending") return { state: phase === "Bound" ? "ready" : "failing", summary: `is ${phase}`, since };
  const { name, ...type } = classOfClaim(claim);
  const storageClass = name ? found(await loader.get({ ...type, name })) : undefined;
  const hasNode = "volume.kubernetes.io/selected-node" in labelsAt(claim, "metadata.annotations");
  if (hasNode || textAt(storageClass, "volumeBindingMode") !== "WaitForFirstConsumer")
    return { state: "progressing", summary: "has no volume yet", since };
  return {
    state: "suspended",
    summary: "gets its volume only once a pod that mounts it has a node",
    since,
    intended: true,
    edges: [{ relation: "waits for", bearing: "prerequisite", to: podsOf(claim, isCurrentPod) }],
  };
}
