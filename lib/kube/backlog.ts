/** What an object shows of work that its controller has yet to take up. */
import { type KubeObject, refOf } from "@/lib/model/cluster";
import type { Millis } from "@/lib/model/time";
import { conditionsOf } from "./conditions";
import { labelsAt, numberAt, textAt, timeAt } from "./fields";
import { signOfHealth, stateFieldsOf } from "./health/status-fields";
import { isBuiltIn } from "./kinds";
import { lastWriteTo } from "./managed-fields";

export interface Backlog {
  /** The last generation that was reported on. Absent where there has been no report. */
  observed?: number;
  /** When the spec was written, by the cluster's clock. */
  since?: Millis;
}

/** The highest, since a controller may leave an old generation in a condition that it had no reason to rewrite. */
export function observedGenerationOf(object: KubeObject): number | undefined {
  const reports = [
    numberAt(object, "status.observedGeneration"),
    ...conditionsOf(object).map((one) => one.observedGeneration),
  ];
  const highest = Math.max(...reports.map((generation) => generation ?? 0));
  return highest > 0 ? highest : undefined;
}

/** Whether a controller has said how the object is doing. A count of users, or a definition's default, does not. */
export function isReportedOn(object: KubeObject): boolean {
  if (!object.status) return false;
  if (observedGenerationOf(object) !== undefined) return true;
  const { managedFields } = object.metadata;
  if (managedFields?.some(({ fieldsV1 }) => fieldsV1) && !lastWriteTo(object, "status")) return false;
  const states = stateFieldsOf(object);
  return conditionsOf(object).length > 0 || states.length > 0 || signOfHealth(object, states) !== undefined;
}

/** Nothing where the status is up to date, or does not tell. Whether its kind ever gets a status is not judged here. */
export function backlogOf(object: KubeObject): Backlog | undefined {
  if (object.metadata.deletionTimestamp || isBuiltIn(refOf(object))) return undefined;
  const created = timeAt(object, "metadata.creationTimestamp");
  const observed = observedGenerationOf(object);
  if (observed === undefined)
    return isReportedOn(object) || lastWriteTo(object, "status") ? undefined : { since: created };
  const isBehind = observed < (numberAt(object, "metadata.generation") ?? 0);
  return isBehind ? { observed, since: lastWriteTo(object, "spec")?.time } : undefined;
}

const PROVISIONER = ["volume.kubernetes.io/storage-provisioner", "volume.beta.kubernetes.io/storage-provisioner"];

/** The provisioner that an unbound claim has been handed to. One that waits for its first consumer has none yet. */
export function awaitedProvisionerOf(claim: KubeObject): string | undefined {
  const isPending = claim.kind === "PersistentVolumeClaim" && textAt(claim, "status.phase") === "Pending";
  if (!isPending || claim.metadata.deletionTimestamp || textAt(claim, "spec.volumeName")) return undefined;
  const annotations = labelsAt(claim, "metadata.annotations");
  return PROVISIONER.map((key) => annotations[key]).find(Boolean);
}
