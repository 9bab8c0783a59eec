import { groupBy } from "@/lib/model/group-by";
import type { IncidentRecord } from "@/lib/model/incident";
import { describeRef, qualifiedName, type Ref, sameObject } from "@/lib/model/ref";
import type { RelatedIncident } from "@/lib/model/views";
import { type Folding, fold } from "./fold";
import { isNoise } from "./severity";

export interface Relation extends Pick<RelatedIncident, "relation" | "reason"> {
  record: IncidentRecord;
}

export const MAX_RELATIONS = 20;

export function affectedBy({ resources }: IncidentRecord): Ref[] {
  return resources.flatMap(({ ref, owner }) => (owner ? [owner, ref] : [ref]));
}

/** Finds the incidents that cause, follow from or share an object with another. */
export class Relations {
  private readonly byObject: Map<string, { record: IncidentRecord; ref: Ref }[]>;
  private readonly byFingerprint: Map<string, IncidentRecord[]>;

  constructor(
    records: readonly IncidentRecord[],
    readonly folding: Folding = fold(records),
    /** The foldings of the scopes that `folding` does not cover. */
    private readonly elsewhere: ReadonlyMap<string, Folding> = new Map(),
  ) {
    const incidents = records.filter((record) => !isNoise(record));
    this.byFingerprint = groupBy(incidents, ({ fingerprint }) => [fingerprint]);
    this.byObject = groupBy(
      incidents.flatMap((record) => affectedBy(record).map((ref) => ({ record, ref }))),
      ({ ref }) => [qualifiedName(ref)],
    );
  }

  foldingOf({ scope }: IncidentRecord): Folding {
    return this.elsewhere.get(scope) ?? this.folding;
  }

  /** The root first. */
  of(record: IncidentRecord): Relation[] {
    const found = new Map<string, Relation>();
    const add = (other: IncidentRecord, relation: Relation["relation"], reason: string): void => {
      if (other.id !== record.id && !found.has(other.id)) found.set(other.id, { record: other, relation, reason });
    };
    for (const { cause, reason } of this.folding.linksAbove(record).reverse()) add(cause, "caused-by", reason);
    for (const { symptom, reason } of this.folding.linksBelow(record)) add(symptom, "causes", reason);
    for (const twin of this.byFingerprint.get(record.fingerprint) ?? []) {
      add(twin, "other-cluster", "The same failure, seen somewhere else.");
    }
    for (const ref of affectedBy(record)) {
      if (found.size >= MAX_RELATIONS) break;
      for (const other of this.byObject.get(qualifiedName(ref)) ?? []) {
        if (other.record.scope === record.scope && sameObject(other.ref, ref))
          add(other.record, "same-resource", `It also affects ${describeRef(ref)}.`);
      }
    }
    return [...found.values()].slice(0, MAX_RELATIONS);
  }
}
