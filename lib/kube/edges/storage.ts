import type { KubeObject } from "@/lib/model/cluster";
import { at, textAt } from "../fields";
import { type Edge, edgeTo, groupIn } from "./edge";

const STORAGE = "storage.k8s.io";

export function classOfClaim(claim: KubeObject): { group: string; kind: string; name?: string } {
  return { group: STORAGE, kind: "StorageClass", name: textAt(claim, "spec.storageClassName") };
}

export function claimEdges(claim: KubeObject): Edge[] {
  const [volume, source] = [
    textAt(claim, "spec.volumeName"),
    at(claim, "spec.dataSourceRef") ?? at(claim, "spec.dataSource"),
  ];
  // A claim that names its volume takes its class for a label, which need not exist.
  if (volume) return edgeTo("is bound to", "prerequisite", { kind: "PersistentVolume", name: volume });
  return [
    ...edgeTo("has class", "prerequisite", classOfClaim(claim)),
    ...edgeTo("is filled from", "prerequisite", {
      group: groupIn(source) ?? "",
      kind: textAt(source, "kind") ?? claim.kind,
      namespace: textAt(source, "namespace") ?? claim.metadata.namespace,
      name: textAt(source, "name"),
    }),
  ];
}
