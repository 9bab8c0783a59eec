import { ecosystemById } from "@/lib/ecosystems";
import { isDeleteCall, refusedDeletes } from "@/lib/kube/delete-calls";
import { FILES_SCOPE, type IncidentRecord, type ResourceRecord } from "@/lib/model/incident";
import { type Ref, refKey, sameObject } from "@/lib/model/ref";
import { proofOf } from "../proof";
import { unique } from "../prose";
import { controllerTypes } from "./controller-types";
import { deletionOf, isKept } from "./deletion";
import { MAX_NOTED_DELETES, type ObjectNotes } from "./notes";
import { located, type Subject, subjectFor, subjectNamed, subjectOf, subjectOfType, targetOf } from "./subject";

/** The deletes that an incident holds back, and that can destroy something. */
export interface PendingDeletes {
  /** Objects that are being deleted. */
  terminating: Subject[];
  /** Objects for which their controller deletes something else, as a deploy tool prunes. The error may name that. */
  removals: { by: Subject; target?: Subject }[];
  /** More objects like these may be terminating than Retrace has seen. */
  incomplete: Subject[];
  /** Kinds that remain in a terminating namespace, whose objects have no known names. */
  contents: Subject[];
  /** An error may have named more targets than were kept of it. */
  isCutShort: boolean;
  /** Some resources are not listed, so those may be in any namespace. */
  unlisted: boolean;
}

/** Records of earlier releases, and failures that name no object, have only the incident's latest words. */
function failsToDelete({ cause, facts, chain, tally, permissions }: IncidentRecord): boolean {
  if (cause === "deletion-blocked") return facts.variant !== "finalizer";
  // An escalation lists the rights that a role would hand out, and no call.
  if (facts.variant === "escalation") return false;
  return (
    permissions.some(({ verb }) => verb.startsWith("delete")) ||
    /[.:/](delete|terminate|destroy)/i.test(facts.action ?? "") ||
    isDeleteCall(chain, Object.keys(tally).join(" "))
  );
}

function otherTargets(record: IncidentRecord, resource: ResourceRecord, notes?: ObjectNotes): Subject[] {
  const { verb = "delete" } = resource.facts;
  const first = verb.startsWith("delete") ? targetOf(record, resource) : undefined;
  const refused = [...(notes?.refusedDeletes ?? []), ...refusedDeletes(resource.summary)];
  const isRepeated = (one: Ref): boolean =>
    refused.some(({ kind, namespace, name }) => sameObject(one, { kind, namespace: namespace ?? one.namespace, name }));
  return unique([...(first && !isRepeated(first) ? [first] : []), ...refused], refKey)
    .filter((ref) => !sameObject(ref, resource.ref))
    .map((ref) => subjectNamed(refused.includes(ref) ? located(ref) : ref, record));
}

export function pendingDeletes(record: IncidentRecord): PendingDeletes | undefined {
  const { notes = {}, heldUp = [], unreadContents = [], holdsUpHidden } = proofOf(record);
  const { resources: checked = [], at = 0 } = record.diagnosis ?? {};
  const states = new Map(checked.map(({ key, state }) => [key, state]));
  const flagged = record.resources.some(({ deleteFailed }) => deleteFailed);
  const deletes = failsToDelete(record);
  const isFromFiles = record.scope === FILES_SCOPE.key;
  const others = heldUp.map(subjectOf);
  const terminating = [...others];
  const unread: ResourceRecord[] = [];
  const removals: PendingDeletes["removals"] = [];

  let isCutShort = false;

  for (const resource of record.resources) {
    // A dump may be from before the delete that a log beside it tells of.
    const isOutdated = isFromFiles && (resource.lastSeen ?? Number.POSITIVE_INFINITY) > at;
    const state = (resource.lastSeen ?? 0) <= at && !isOutdated ? states.get(resource.key) : undefined;
    const noted = notes[resource.key];
    const seen = isOutdated && !noted?.terminating ? undefined : noted;
    if (state === "gone" || (state === "converged" && !seen?.terminating)) continue;
    const deleteFailed = flagged ? resource.deleteFailed : deletes;
    const targets = deleteFailed ? otherTargets(record, resource, noted) : [];
    const hasTarget = targets.length > 0;
    const isSuspected = resource.terminating || record.cause === "deletion-blocked" || (deleteFailed && !hasTarget);
    const isTerminating = seen ? seen.terminating : isSuspected;
    if (!isTerminating && !deleteFailed) {
      if (!seen) unread.push(resource);
      continue;
    }
    const subject = subjectFor(resource, record, seen);
    // A pod's containers stop whether or not its deletion ends.
    if (isTerminating && subject.ref.kind !== "Pod") terminating.push(subject);
    else if (!seen) unread.push(resource);
    if (!deleteFailed || (isTerminating && (!hasTarget || isKept(subject)))) continue;
    removals.push(...(hasTarget ? targets.map((target) => ({ by: subject, target })) : [{ by: subject }]));
    isCutShort ||= hasTarget && !noted?.refusedDeletes && resource.summary.includes(" … ");
  }

  const unlisted = Boolean(record.resourcesCapped || record.partial);
  const isUnnamed = record.resources.length === 0 && (deletes || record.cause === "deletion-blocked");
  const doomed = unique(terminating, ({ ref }) => `${ref.group}/${refKey(ref)}`).filter((one) => !isKept(one));
  // Of what is held up only a sample is noted, and a full sample may have left unprotected objects out.
  const sampled = others.filter((one) => !isKept(one) || others.length >= MAX_NOTED_DELETES);
  // Files may be a selection, and the cluster has gone on since they were saved.
  const unsure = [...terminating.filter((one) => unlisted || !one.notes || (isFromFiles && !isKept(one))), ...sampled];
  // Where several controllers fail, an object without a kind may be of any of their types.
  const untyped = unique(
    terminating.filter(({ ref }) => !ref.kind),
    ({ ref }) => ref.namespace,
  );
  const possible = controllerTypes(record).flatMap((type) => untyped.map(({ ref }) => subjectOfType(ref, type)));
  const contents = unreadContents
    .map(({ ecosystem, ...type }) => ({ ref: { ...type, name: "" }, ecosystem: ecosystemById(ecosystem) }))
    .filter(deletionOf);
  const incomplete =
    terminating.length > 0
      ? [...contents, ...possible, ...unsure, ...unread.map((one) => subjectFor(one, record))]
      : [];
  const isPending = doomed.length > 0 || removals.length > 0 || incomplete.length > 0 || isUnnamed || holdsUpHidden;
  return isPending ? { terminating: doomed, removals, incomplete, contents, unlisted, isCutShort } : undefined;
}
