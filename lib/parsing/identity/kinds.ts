import { findKind, type Kind } from "@/lib/kube/kinds";
import type { Ref } from "@/lib/model/ref";
import { makeRef } from "./names";

/** What a failing object needs, and so seldom what is being reconciled. */
export const DEPENDENCIES = new Set(["Secret", "ConfigMap", "ServiceAccount", "StorageClass"]);

const ABBREVIATIONS = new Map(
  Object.entries({
    pvc: "persistentvolumeclaim",
    claim: "persistentvolumeclaim",
    pv: "persistentvolume",
    hpa: "horizontalpodautoscaler",
    pdb: "poddisruptionbudget",
    svc: "service",
    sts: "statefulset",
    crd: "customresourcedefinition",
    csr: "certificatesigningrequest",
    csv: "clusterserviceversion",
    vmi: "virtualmachineinstance",
    backuplocation: "backupstoragelocation",
  }),
);

/** A kind that a log may name as its subject, by its name or plural, in any case. */
export function knownKind(word: string): Kind | undefined {
  return findKind(word, "reconciled");
}

/** The same, for a log's key or the word before a name, where people also abbreviate. */
export function spokenKind(word: string): Kind | undefined {
  const plain = word.toLowerCase().replace(/[-_ ]/g, "");
  return knownKind(plain) ?? knownKind(ABBREVIATIONS.get(plain) ?? "");
}

/** Adds a kind as kubectl prints it: `Pod`, `replicaset` or `deployment.apps`. */
export function refOfKind(word: string, { namespace, name }: Ref): Ref {
  const [kind = word, ...group] = word.split(".");
  const known = knownKind(kind);
  const scope = known?.clusterScoped && group.length === 0 ? undefined : namespace;
  return makeRef(name, scope, known?.kind ?? kind, group.join(".") || known?.group);
}
