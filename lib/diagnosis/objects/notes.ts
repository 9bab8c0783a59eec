import { type ClusterReader, groupOf, type KubeObject, refOf } from "@/lib/model/cluster";
import { RECONCILE_INTERVAL } from "../advice/nudge";
import type { Inquiry } from "../advisor";
import type { Observation } from "../checks";
import { found } from "../live/bounded-reader";
import { fields, flag, list, number, type Of, oneOf, ref, text } from "../shape";
import { checkDeletionPolicy, readDeletionPolicy, unprotectedFirst } from "./deletion-policy";
import { ECOSYSTEMS, type Ecosystem, ecosystemOfDomain } from "./ecosystem";
import { managerOf } from "./managed-by";
import { subjectOf } from "./subject";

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

const POLICIES_SHOWN = 3;

/** Those that a delete would destroy come first, so that one protected object never seems to speak for the rest. */
export function checkPolicies(objects: ObjectNotes[]): Observation[] {
  return unprotectedFirst(objects.map(subjectOf)).flatMap(checkDeletionPolicy).slice(0, POLICIES_SHOWN);
}

/** For causes where deleting the object is a tempting way out. */
export async function checkResourcePolicies({ sightings, cluster }: Inquiry): Promise<Observation[]> {
  const objects = sightings.flatMap(({ lookup }) => found(lookup) ?? []);
  return checkPolicies(await Promise.all(objects.map((object) => takeNotes(object, cluster))));
}
