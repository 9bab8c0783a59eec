import { textAt } from "@/lib/kube/fields";
import type { ClusterReader, KubeObject } from "@/lib/model/cluster";
import type { Ref } from "@/lib/model/ref";
import { type Deletion, type Ecosystem, keepsIf, type Links, type Policy, sample, spec } from "./ecosystem";

const GROUP = "snapshot.storage.k8s.io";
const BOUND_CONTENT = { group: GROUP, kind: "VolumeSnapshotContent", nameAt: "status.boundVolumeSnapshotContentName" };
const RETAIN = spec("deletionPolicy", "Retain");

function contentPolicy(content: KubeObject): Policy {
  const policy = textAt(content, "spec.deletionPolicy") ?? "Delete";
  return keepsIf(policy === "Retain", `the deletionPolicy of content ${content.metadata.name} is ${policy}`);
}

async function snapshotPolicy(snapshot: KubeObject, cluster: ClusterReader): Promise<Policy> {
  const name = textAt(snapshot, BOUND_CONTENT.nameAt);
  if (!name) return keepsIf(true, "no content is bound to it");
  const content = await cluster.get({ group: GROUP, kind: BOUND_CONTENT.kind, name });
  return content.state === "found"
    ? contentPolicy(content.value)
    : { effect: "unknown", because: `the deletionPolicy of content ${name} was not read` };
}

function deletion({ kind = "" }: Ref): Deletion | undefined {
  const stake = "the snapshot on the storage system";
  if (/^volumesnapshotcontents?$/i.test(kind)) return { stake, read: contentPolicy, protection: [RETAIN] };
  if (!/^volumesnapshots?$/i.test(kind)) return undefined;
  return { stake, read: snapshotPolicy, protection: [{ ...RETAIN, on: BOUND_CONTENT }] };
}

function links(object: KubeObject): Links {
  const [namespace, name] = ["namespace", "name"].map((key) => textAt(object, `spec.volumeSnapshotRef.${key}`));
  return name ? { madeFor: { group: GROUP, kind: "VolumeSnapshot", namespace, name } } : {};
}

const content = sample(`${GROUP}/v1`, "VolumeSnapshotContent", {
  metadata: { namespace: undefined },
  spec: { deletionPolicy: "Delete" },
});

export const csiSnapshots: Ecosystem = {
  id: "csi-snapshots",
  groups: /^snapshot\.storage\.k8s\.io$/,
  deletion,
  links,
  samples: [
    {
      about: "content that was made for a snapshot",
      object: { ...content, spec: { volumeSnapshotRef: { namespace: "shop", name: "daily" } } },
      links: { madeFor: { group: GROUP, kind: "VolumeSnapshot", namespace: "shop", name: "daily" } },
    },
    { about: "content that is deleted", object: content, effect: "destroys" },
    {
      about: "a snapshot of that content",
      object: sample(`${GROUP}/v1`, "VolumeSnapshot", { status: { boundVolumeSnapshotContentName: "web" } }),
      beside: [content],
      effect: "destroys",
    },
  ],
};
