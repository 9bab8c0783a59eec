import type { IncidentRecord } from "@/lib/model/incident";
import { describeRef, qualifiedName, type Ref, sameObject } from "@/lib/model/ref";
import type { RelatedIncident } from "@/lib/model/views";
import { isNoise } from "./severity";

export interface Relation extends Pick<RelatedIncident, "relation" | "reason"> {
  record: IncidentRecord;
}

const MAX_RELATIONS = 20;

type Role = "affects" | "supplies" | "awaits";

function refsIn(record: IncidentRecord, role: Role): Ref[] {
  const { culprit, diagnosis, resources } = record;
  if (role === "awaits") {
    const named = culprit && record.cause === "dependency-missing" ? [culprit] : [];
    return [...(diagnosis?.waitsFor ?? []), ...named.map(({ type, ...name }) => ({ kind: type, ...name }))];
  }
  const affected = resources.flatMap(({ ref, owner }) => (owner ? [owner, ref] : [ref]));
  return role === "affects" ? affected : [...affected, ...(diagnosis?.provides ?? [])];
}

/** An incident that had recovered before another began is not what holds it back. */
function endedBefore({ diagnosis, lastSeen }: IncidentRecord, { regressedAt, firstSeen }: IncidentRecord): boolean {
  if (diagnosis?.verdict !== "recovered" || diagnosis.at < (lastSeen ?? 0)) return false;
  return diagnosis.at < (regressedAt ?? firstSeen ?? 0);
}

/** Finds the incidents that cause, follow from or share an object with another. */
export class Relations {
  private readonly byObject = new Map<string, { record: IncidentRecord; ref: Ref; role: Role }[]>();
  private readonly byFingerprint = new Map<string, IncidentRecord[]>();

  constructor(records: readonly IncidentRecord[]) {
    for (const record of records) {
      if (isNoise(record)) continue;
      append(this.byFingerprint, record.fingerprint, record);
      const parts: [Role, Ref[]][] = [
        ["affects", refsIn(record, "affects")],
        ["supplies", record.diagnosis?.provides ?? []],
        ["awaits", refsIn(record, "awaits")],
      ];
      for (const [role, refs] of parts) {
        for (const ref of refs) append(this.byObject, qualifiedName(ref), { record, ref, role });
      }
    }
  }

  /** Root causes first. */
  of(record: IncidentRecord): Relation[] {
    const found = new Map<string, Relation>();
    const add = (other: IncidentRecord, relation: Relation["relation"], reason: string): void => {
      if (other.id !== record.id && !found.has(other.id)) found.set(other.id, { record: other, relation, reason });
    };
    for (const [root, ref] of this.rootsOf(record)) add(root, "caused-by", `It holds back ${describeRef(ref)}.`);
    for (const [other, ref] of this.matches(record, "supplies", ["awaits"])) {
      if (!endedBefore(record, other)) add(other, "causes", `It waits for ${describeRef(ref)}.`);
    }
    for (const twin of this.byFingerprint.get(record.fingerprint) ?? []) {
      add(twin, "other-cluster", "The same failure, seen somewhere else.");
    }
    for (const [other, ref] of this.matches(record, "affects", ["affects"])) {
      if (found.size >= MAX_RELATIONS) break;
      add(other, "same-resource", `It also affects ${describeRef(ref)}.`);
    }
    return [...found.values()].slice(0, MAX_RELATIONS);
  }

  /** Every incident up the chain, the furthest first. */
  private rootsOf(record: IncidentRecord): [IncidentRecord, Ref][] {
    const chain = new Map<IncidentRecord, Ref>([[record, { name: "" }]]);
    for (const waiting of chain.keys()) {
      if (chain.size > MAX_RELATIONS) break;
      for (const [root, ref] of this.matches(waiting, "awaits", ["affects", "supplies"])) {
        if (!chain.has(root) && !endedBefore(root, waiting)) chain.set(root, ref);
      }
    }
    return [...chain].slice(1).reverse();
  }

  private *matches(record: IncidentRecord, own: Role, theirs: Role[]): Generator<[IncidentRecord, Ref]> {
    for (const ref of refsIn(record, own)) {
      for (const other of this.byObject.get(qualifiedName(ref)) ?? []) {
        const isMatch =
          other.record.scope === record.scope && theirs.includes(other.role) && sameObject(other.ref, ref);
        if (isMatch && other.record.id !== record.id) yield [other.record, ref];
      }
    }
  }
}

function append<T>(map: Map<string, T[]>, key: string, item: T): void {
  const list = map.get(key);
  if (list) list.push(item);
  else map.set(key, [item]);
}
