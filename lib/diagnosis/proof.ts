import type { IncidentRecord } from "@/lib/model/incident";
import { isRecord, type JsonObject } from "@/lib/model/json";
import { objectNotes, unreadKind } from "./objects/notes";
import { dictionary, fields, flag, list, number, type Of, type Shape, text } from "./shape";

const anyObject: Shape<JsonObject> = (value): value is JsonObject => isRecord(value);

const proof = fields(
  {},
  {
    /** The cause's own, which its advisor validates. */
    evidence: anyObject,
    /** By resource key, so that a viewer who may not see a resource gets no fix that names it. */
    notes: dictionary(objectNotes),
    /** Objects beyond the resources whose deletion waits for this incident's fix. */
    heldUp: list(objectNotes),
    /** Kinds that remain in a terminating namespace, and whose objects could not be read. */
    unreadContents: list(unreadKind),
    /** There are such objects, which this viewer may not see. */
    holdsUpHidden: flag,
    /** Resources that a round saw failing, and those whose status then showed this very error. */
    seenFailing: list(number),
    showedError: list(number),
    /** Resources that a round found to exist. */
    found: list(number),
    /** By resource key, for those that look well and have yet to stay so. */
    steadySince: dictionary(number),
    /** Resources that looked well, and then failed again. */
    relapsed: list(number),
    /** When the cause was last seen to be there. */
    presentAt: number,
    /** When the cause was first seen to be gone. */
    goneSince: number,
    /** Every resource has had its retry, so a nudge would add nothing. */
    retried: flag,
    /** The run of a container that the last line is from. */
    loggedRun: text,
    /** The key after which the next round reads on, where one round cannot read every resource. */
    cursor: number,
  },
);

/** What one round hands to the next, and to the fixes. */
export type Proof = Of<typeof proof>;

/** A round asks once for each of thousands of resources. */
const validated = new WeakMap<JsonObject, Proof>();

export function proofOf(record: IncidentRecord): Proof {
  const stored = record.diagnosis?.proof;
  if (!stored) return {};
  const known = validated.get(stored) ?? (proof(stored) ? stored : {});
  validated.set(stored, known);
  return known;
}
