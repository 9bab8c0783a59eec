import type { IncidentRecord, Severity } from "@/lib/model/incident";
import { qualifiedName } from "@/lib/model/ref";

const SEVERAL = 3;

export function isNoise({ disposition, persistent }: IncidentRecord): boolean {
  return disposition === "harmless" || (disposition === "transient" && !persistent);
}

export function severityOf(record: IncidentRecord): Severity {
  if (isNoise(record)) return "noise";
  return record.stopsController || blocksSeveral(record) ? "critical" : "warning";
}

function blocksSeveral({ culprit, permissions, resources }: IncidentRecord): boolean {
  if (!culprit || culprit.type === "Workload") return false;
  // A controller that may not write events still does its work.
  if (permissions.length > 0 && permissions.every(({ resource }) => resource === "events")) return false;
  const owners = new Set<string>();
  return resources.some(({ ref, owner }) => owners.add(qualifiedName(owner ?? ref)).size >= SEVERAL);
}
