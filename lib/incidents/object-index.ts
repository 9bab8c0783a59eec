import type { ResourceRecord } from "@/lib/model/incident";
import { qualifiedName, type Ref } from "@/lib/model/ref";
import type { OpenIncident } from "./open-incident";

/** Finds incidents by the name of one of their resources, or of its owner. */
export class ObjectIndex {
  private readonly byName = new Map<string, Set<OpenIncident>>();
  /** Kept apart from the records, where a check can replace an owner. */
  private readonly namesOf = new Map<OpenIncident, Set<string>>();

  on(ref: Ref): OpenIncident[] {
    return [...(this.byName.get(qualifiedName(ref)) ?? [])];
  }

  add(incident: OpenIncident, { ref, owner }: ResourceRecord): void {
    for (const name of [ref, owner ?? ref].map(qualifiedName)) {
      this.byName.set(name, (this.byName.get(name) ?? new Set()).add(incident));
      this.namesOf.set(incident, (this.namesOf.get(incident) ?? new Set()).add(name));
    }
  }

  remove(incident: OpenIncident): void {
    for (const name of this.namesOf.get(incident) ?? []) {
      const incidents = this.byName.get(name);
      if (incidents?.delete(incident) && incidents.size === 0) this.byName.delete(name);
    }
    this.namesOf.delete(incident);
  }
}
