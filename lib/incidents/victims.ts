import type { IncidentRecord, ResourceRecord } from "@/lib/model/incident";
import { type Ref, refKey, sameObject } from "@/lib/model/ref";

function seenOnlyByCondition({ tally }: ResourceRecord): boolean {
  for (const voice in tally) if (voice !== "condition") return false;
  return true;
}

/**
 * The affected resources, each once. Left out are an owner whose condition only repeats the failure of something that
 * it owns, and a guess whose owner is listed for certain, such as the target that an autoscaler's log names.
 */
export function victimsOf({ resources, tally }: Pick<IncidentRecord, "resources" | "tally">): ResourceRecord[] {
  if (!tally.condition && !resources.some(({ guessed, owner }) => guessed && owner)) return resources;
  const owners = new Set(resources.flatMap(({ owner }) => (owner ? [refKey(owner)] : [])));
  const failing = resources.filter((resource) => !(owners.has(refKey(resource.ref)) && seenOnlyByCondition(resource)));
  const certain = new Set(failing.flatMap(({ ref, guessed }) => (guessed ? [] : [refKey(ref)])));
  return failing.filter(({ guessed, owner }) => !(guessed && owner && certain.has(refKey(owner))));
}

/** Failed attempts, with the conditions that `victimsOf` folds away left out too. */
export function failureCountOf(record: IncidentRecord): number {
  const victims = victimsOf(record);
  if (victims.length === record.resources.length) return record.count;
  const { condition: _, ...attempts } = record.tally;
  return Math.max(
    victims.reduce((sum, { count, guessed }) => sum + (guessed ? 0 : count), record.unlisted?.count ?? 0),
    ...Object.values(attempts),
  );
}

/** Whether the object, or something that it owns, is among the incident's resources. */
export function affects({ resources }: Pick<IncidentRecord, "resources">, object: Ref): boolean {
  return resources.some(({ ref, owner }) => sameObject(ref, object) || (owner && sameObject(owner, object)));
}
