import { hasUnattributed } from "@/lib/model/access";
import type { IncidentRecord } from "@/lib/model/incident";
import { type Ref, sameObject } from "@/lib/model/ref";
import { affects } from "./victims";

const RUNS_PODS = /^(?:deployment|statefulset|daemonset|job|cronjob|pod)$/i;

/** A failure that names no object belongs to the workload, and the pod, that logged it. */
export function isLoggedBy(record: IncidentRecord, { kind, namespace, name }: Ref): boolean {
  if ((kind && !RUNS_PODS.test(kind)) || record.resourcesCapped || !hasUnattributed(record)) return false;
  const isPod = kind?.toLowerCase() === "pod";
  return record.origins.some(
    (origin) => (origin.namespace ?? namespace) === namespace && (isPod ? origin.pod : origin.workload) === name,
  );
}

/** As a full quota or a missing ConfigMap is. */
export function isCulpritOf({ culprit }: IncidentRecord, object: Ref): boolean {
  return (
    culprit !== null && sameObject({ kind: culprit.type, namespace: culprit.namespace, name: culprit.name }, object)
  );
}

/** Whether the object is an incident's culprit, is among its victims, or logged it. */
export function concerns(record: IncidentRecord, object: Ref): boolean {
  return isCulpritOf(record, object) || affects(record, object) || isLoggedBy(record, object);
}
