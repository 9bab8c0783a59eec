import type { ResourceRecord } from "@/lib/model/incident";
import { qualifiedName, type Ref } from "@/lib/model/ref";
import type { OpenIncident } from "./open-incident";

/** Finds incidents by the name of one of their resources, or of its owner. */
export class ObjectIndex {
  /** Nearly every name has one incident, which a set would hold in four times the room. */
  private readonly byName = new Map<string, OpenIncident | Set<OpenIncident>>();
  /** Kept apart from the records, where a check can replace an owner. */
  private readonly namesOf = new Map<OpenIncident, string[]>();

  on(ref: Ref): OpenIncident[] {
    const incidents = this.byName.get(qualifiedName(ref));
    return incidents instanceof Set ? [...incidents] : incidents ? [incidents] : [];
  }

  add(incident: OpenIncident, { ref, owner }: ResourceRecord): void {
    for (const name of [ref, owner ?? ref].map(qualifiedName)) {
      const others = this.byName.get(name);
      if (others instanceof Set ? others.has(incident) : others === incident) continue;
      this.byName.set(name, others ? (others instanceof Set ? others : new Set([others])).add(incident) : incident);
      const names = this.namesOf.get(incident);
      if (names) names.push(name);
      else this.namesOf.set(incident, [name]);
    }
  }

  remove(incident: OpenIncident): void {
    for (const name of this.namesOf.get(incident) ?? []) {
      const incidents = this.byName.get(name);
      if (incidents instanceof Set && incidents.size > 1) incidents.delete(incident);
      else this.byName.delete(name);
    }
    this.namesOf.delete(incident);
  }
}
