import { describeRef, refKey, sameObject } from "@/lib/model/ref";
import { type Draft, forAuthor, safe } from "../advice/draft";
import { destructive } from "../advice/guard";
import { lookAround, namesOf } from "../advice/inspect";
import { protectPendingDeletes } from "../advice/pending-deletes";
import { type Case, withEvidence } from "../advisor";
import { checkFinalizers, type Holder, holder } from "../live/finalizers";
import { checkPolicies, checkResourcePolicies } from "../objects/notes";
import { subjectOf } from "../objects/subject";
import { listOf, sentences, unique } from "../prose";
import { fields, list } from "../shape";

/** Kubernetes' own finalizers, which guard something that is still in use, and so are never stripped. */
const GUARDS = new Map([
  ["kubernetes.io/pvc-protection", "A pod still uses the claim; the deletion ends when the pod is gone."],
  ["kubernetes.io/pv-protection", "The volume is still bound; the deletion ends when its claim is gone."],
  ["foregroundDeletion", "It waits for its dependents, so look for one of them that is stuck."],
  ["orphan", "The garbage collector has yet to release its dependents."],
  [
    "customresourcecleanup.apiextensions.k8s.io",
    "It waits for every object of its kind to be deleted, so look for one that is stuck.",
  ],
]);

function adviseOnHolders(holders: Holder[], found: Case): (Draft | false)[] {
  const guards = holders.filter(({ finalizer }) => GUARDS.has(finalizer));
  const stuck = holders.filter(({ finalizer }) => !GUARDS.has(finalizer));
  const finalizers = listOf(unique(stuck.map(({ finalizer }) => finalizer)));
  const objects = listOf(unique(stuck.map(({ notes }) => describeRef(notes.ref))));
  // The incident's own resources get this fix whatever the cause.
  const contents = unique(
    stuck.map(({ notes }) => subjectOf(notes)),
    ({ ref }) => refKey(ref),
  ).filter(({ ref }) => !found.subjects.some((subject) => sameObject(subject.ref, ref)));
  return [
    protectPendingDeletes({ ...found, subjects: contents }),
    guards.length > 0 &&
      safe({
        title: `Release what still uses ${listOf(unique(guards.map(({ notes }) => describeRef(notes.ref))))}`,
        detail: sentences(
          ...unique(guards.map(({ finalizer }) => GUARDS.get(finalizer))),
          "Leave the finalizer alone: it keeps something that is in use from being destroyed.",
        ),
      }),
    stuck.length > 0 &&
      safe({
        title: `Bring back the controller behind ${finalizers}`,
        detail: `It has to clean up after ${objects} before the deletion can end. If it was uninstalled or scaled down, run it again until then; if it is running, its log says why the cleanup fails.`,
      }),
    stuck.length > 0 &&
      destructive(
        found.record,
        {
          title: `If that controller is gone for good, remove ${finalizers} from ${objects}`,
          detail: "The patch removes this one finalizer, and is refused if the list has changed since it was checked.",
          loses:
            "The object, at once and for good, and the cleanup that the finalizer stands for. Kubernetes then deletes every object that it owns, and a volume claim that goes usually takes its data along. Whatever its controller made outside the cluster, such as a cloud resource or a DNS record, stays behind with nothing to track it.",
        },
        // Later entries first, so that removing one does not move the next.
        stuck
          .toSorted((a, b) => b.index - a.index)
          .map(({ notes, finalizer, index }) => ({
            subject: subjectOf(notes),
            destruction: { action: "strip-finalizer", finalizer, index },
          })),
      ),
  ];
}

function adviseFromText(found: Case): Draft {
  const { record, subjects } = found;
  const { variant, finalizer = record.culprit?.type === "Finalizer" ? record.culprit.name : undefined } = record.facts;
  const commands = lookAround(found);
  if (variant === "protection") {
    const detail =
      "Deletion protection is doing its job. If the delete was a mistake, keep the real resource: set the controller's policy to abandon or retain it, and then create the object again. Turn the protection off only with a tested backup, because the pending delete then destroys the data at once.";
    return safe({ title: `Make sure that ${namesOf(subjects)} is meant to be deleted`, detail, commands });
  }
  if (variant === "dependents") {
    const detail =
      "Something still uses it, as the error says. Move or detach that first, and the deletion finishes by itself. Removing the finalizer would leave the real resource behind.";
    return safe({ title: `Find what still depends on ${namesOf(subjects)}`, detail, commands });
  }
  const detail =
    GUARDS.get(finalizer ?? "") ??
    "Each finalizer belongs to a controller, which removes it after cleaning up. Check that it is running, and read its log. Removing the finalizer by hand skips that cleanup for good.";
  return safe({ title: `Find the controller behind ${finalizer ?? "the finalizer"}`, detail, commands });
}

export const deletionBlocked = withEvidence(fields({ holders: list(holder) }, {}), {
  async investigate(inquiry) {
    const { variant } = inquiry.record.facts;
    // Here the controller is at work and has been refused, so its finalizer is not what is wrong.
    if (variant === "protection" || variant === "dependents")
      return { cause: "unknown", checks: await checkResourcePolicies(inquiry) };
    const { holders, ...findings } = await checkFinalizers(inquiry);
    const policies = checkPolicies(unique(holders.map(({ notes }) => notes)));
    return { ...findings, checks: [...findings.checks, ...policies], evidence: { holders } };
  },

  advise: (found) => [
    ...(found.evidence?.holders.length ? adviseOnHolders(found.evidence.holders, found) : [adviseFromText(found)]),
    forAuthor({
      title: "Let the cleanup always finish",
      detail:
        "Count an outside resource that is already gone as cleaned up, do not depend on objects that are deleted along with the namespace, and report in a condition what the deletion waits for.",
    }),
  ],
});
