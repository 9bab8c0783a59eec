import type { IncidentRecord } from "@/lib/model/incident";
import { type Ref, sameObject } from "@/lib/model/ref";
import { affects } from "./victims";

/** Whether the object is among an incident's victims, or is its culprit, as a full quota or a missing ConfigMap is. */
export function concerns(record: Pick<IncidentRecord, "resources" | "culprit">, object: Ref): boolean {
  const { culprit } = record;
  if (culprit && sameObject({ kind: culprit.type, namespace: culprit.namespace, name: culprit.name }, object))
    return true;
  return affects(record, object);
}
