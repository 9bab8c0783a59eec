import { fingerprintOf } from "@/lib/incidents/fingerprint";
import type { Finding, Permission } from "@/lib/model/finding";
import type { IncidentDetail } from "@/lib/model/views";

/**
 * One culprit can be at fault in several ways, which share an incident and so an id. A baseline tells them apart by
 * these, which leave out namespaces and objects' names because tests choose those at random.
 */
export class Particulars {
  private readonly byFingerprint = new Map<string, Set<string>>();

  /** Sorted. */
  of({ grouping }: IncidentDetail): string[] {
    return [...(this.byFingerprint.get(grouping.fingerprint) ?? [])].sort();
  }

  /** An incident keeps only its latest facts, so each failure's are noted on the way in. */
  note(finding: Finding): void {
    if (!finding.culprit || finding.disposition === "harmless") return;
    for (const particular of particularsIn(finding)) {
      const fingerprint = fingerprintOf(finding, "");
      this.byFingerprint.set(fingerprint, (this.byFingerprint.get(fingerprint) ?? new Set<string>()).add(particular));
    }
  }
}

export function describePermission({ verb, resource, group }: Omit<Permission, "subject">): string {
  return group ? `${verb} ${resource} in ${group}` : `${verb} ${resource}`;
}

function particularsIn({ cause, permissions = [], facts: { action, targetKind, key } }: Finding): string[] {
  if (cause === "external-denied" && action) return [action];
  if (cause === "api-missing" && targetKind) return [`kind ${targetKind}`];
  if (cause === "dependency-missing" && key) return [`key ${key}`];
  return permissions.map(describePermission);
}
