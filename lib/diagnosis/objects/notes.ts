import { type ClusterReader, groupOf, type KubeObject, refOf } from "@/lib/model/cluster";
import { RECONCILE_INTERVAL } from "../advice/nudge";
import type { Observation } from "../checks";
import { fields, flag, list, number, type Of, oneOf, ref, text } from "../shape";
import { checkDeletionPolicy, readDeletionPolicy } from "./deletion-policy";
import { ECOSYSTEMS, type Ecosystem, ecosystemOfDomain } from "./ecosystem";
import { managerOf } from "./managed-by";

export const objectNotes = fields(
  { ref },
  {
    ecosystem: oneOf(...ECOSYSTEMS),
    /** Of the topmost owner, where there is one. */
    managedBy: text,
    terminating: flag,
    reconcileInterval: number,
    deletion: fields(
      { effect: oneOf("destroys", "keeps", "unknown"), because: text },
      { managementPolicies: list(text) },
    ),
  },
);

/** What a fix needs to know of a live object. */
export type ObjectNotes = Of<typeof objectNotes>;

const DEFAULT_RECONCILE_INTERVAL = 600;

function ecosystemOfObject({ apiVersion, metadata }: KubeObject): Ecosystem | undefined {
  const domains = [groupOf(apiVersion), ...(metadata.finalizers ?? []).map((name) => name.split("/")[0] ?? "")];
  // Crossplane and Flux put finalizers on Secrets and the like, which have no policy of theirs.
  return groupOf(apiVersion).includes(".") ? domains.map(ecosystemOfDomain).find(Boolean) : undefined;
}

export async function takeNotes(object: KubeObject, cluster: ClusterReader, owner?: KubeObject): Promise<ObjectNotes> {
  const ecosystem = ecosystemOfObject(object);
  const interval = Number(object.metadata.annotations?.[RECONCILE_INTERVAL] ?? DEFAULT_RECONCILE_INTERVAL);
  return {
    ref: refOf(object),
    ecosystem,
    managedBy: managerOf(owner ?? object),
    terminating: object.metadata.deletionTimestamp ? true : undefined,
    reconcileInterval: ecosystem === "config-connector" && Number.isInteger(interval) ? interval : undefined,
    deletion: ecosystem && (await readDeletionPolicy(ecosystem, object, cluster)),
  };
}

/** For causes where deleting the object is a tempting way out. */
export async function checkLeadPolicy(lead: KubeObject | undefined, cluster: ClusterReader): Promise<Observation[]> {
  const notes = lead && (await takeNotes(lead, cluster));
  return notes ? checkDeletionPolicy({ ref: notes.ref, notes }) : [];
}
