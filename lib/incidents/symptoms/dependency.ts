import { groupBy } from "@/lib/model/group-by";
import type { IncidentRecord } from "@/lib/model/incident";
import { qualifiedName, type Ref, sameObject } from "@/lib/model/ref";
import { endsWith, type Link } from "./link";

function awaitedBy({ culprit, cause, diagnosis }: IncidentRecord): Ref[] {
  const named = culprit && cause === "dependency-missing" ? [culprit] : [];
  return [...(diagnosis?.waitsFor ?? []), ...named.map(({ type, ...name }) => ({ kind: type, ...name }))];
}

function heldBackBy({ resources, diagnosis }: IncidentRecord): Ref[] {
  return [...resources.flatMap(({ ref, owner }) => (owner ? [owner, ref] : [ref])), ...(diagnosis?.provides ?? [])];
}

/** What waits for an object that another incident holds back, or keeps from being made. */
export function* dependencies(incidents: IncidentRecord[]): Iterable<Link> {
  const heldBack = groupBy(
    incidents.flatMap((cause) => heldBackBy(cause).map((ref) => ({ cause, ref }))),
    ({ ref }) => [qualifiedName(ref)],
  );
  for (const symptom of incidents) {
    const causes = awaitedBy(symptom).map(
      (awaited) =>
        heldBack
          .get(qualifiedName(awaited))
          ?.filter(({ cause, ref }) => cause !== symptom && sameObject(ref, awaited) && endsWith(symptom, cause)) ?? [],
    );
    // Objects that wait for different things share an incident where the error names none, and one root must not hide the rest.
    if (!symptom.culprit && symptom.resources.length > 1 && causes.some(({ length }) => length === 0)) continue;
    for (const { cause } of causes.flat())
      yield { symptom, cause, reason: "It waits for an object which that failure holds back." };
  }
}
