import { caution, type Draft, forAuthor, safe } from "@/lib/diagnosis/advice/draft";
import { destructive } from "@/lib/diagnosis/advice/guard";
import { lookAround, namesOf } from "@/lib/diagnosis/advice/inspect";
import { describe, scaleUp } from "@/lib/diagnosis/advice/kubectl";
import { removesFinalizer } from "@/lib/diagnosis/advice/steps";
import { type Case, type Inquiry, withEvidence } from "@/lib/diagnosis/advisor";
import { confirmed, type Observation } from "@/lib/diagnosis/checks";
import { found } from "@/lib/diagnosis/live/bounded-reader";
import { findControllerInCharge } from "@/lib/diagnosis/live/controller-in-charge";
import { checkFinalizers, type Holder, holder } from "@/lib/diagnosis/live/finalizers";
import { hasReadyPod } from "@/lib/diagnosis/live/idleness";
import { checkPolicies, checkResourcePolicies } from "@/lib/diagnosis/live/notes";
import { protectionOf } from "@/lib/diagnosis/objects/deletion";
import { subjectOf } from "@/lib/diagnosis/objects/subject";
import { listOf, sentences, unique } from "@/lib/diagnosis/prose";
import { fields, flag, list, type Of, ref, text } from "@/lib/diagnosis/shape";
import { managerOf, purposeOf } from "@/lib/ecosystems";
import { kubernetes } from "@/lib/ecosystems/kubernetes";
import { refOf } from "@/lib/model/cluster";
import { describeRef } from "@/lib/model/ref";

const stoppedController = fields({ ref, scaledToZero: flag }, { managedBy: text });
type StoppedController = Of<typeof stoppedController>;

/** The workload that would remove the finalizer, if it has no ready pod. */
async function stoppedBehind(
  { finalizer, notes }: Holder,
  { cluster, now }: Inquiry,
): Promise<StoppedController | undefined> {
  const object = found(await cluster.get({ kind: "", ...notes.ref }));
  const { workload, idle } = (object && (await findControllerInCharge(cluster, object, { now, finalizer }))) ?? {};
  if (!workload || hasReadyPod(workload)) return undefined;
  return {
    ref: refOf(workload),
    scaledToZero: idle?.reason === "scaled-to-zero",
    managedBy: managerOf(workload)?.description,
  };
}

/** Why a deletion stands still on purpose. Such a finalizer is never stripped. */
function reasonToWait({ finalizer, notes }: Holder): string | undefined {
  return notes.deletion?.waits ?? purposeOf(finalizer);
}

function objectsOf(holders: Holder[]): string {
  return listOf(unique(holders.map(({ notes }) => describeRef(notes.ref))));
}

function finalizersOf(holders: Holder[]): string {
  return listOf(unique(holders.map(({ finalizer }) => finalizer)));
}

function checkController({ ref, scaledToZero }: StoppedController, { finalizer }: Holder): Observation {
  const state = scaledToZero ? "is scaled to 0" : "has no ready pod";
  const detail = `${describeRef(ref)} ${state}, and by its name or its rights it is the one that removes the finalizer.`;
  return confirmed(`The controller behind ${finalizer} is not running`, detail);
}

function bringBack(holders: Holder[], controller: StoppedController | undefined): Draft {
  const task = "It has to clean up before the deletion can end.";
  if (!controller) {
    return safe({
      title: `Bring back the controller behind ${finalizersOf(holders)}`,
      detail: `${task} If it was uninstalled or scaled down, run it again until then; if it is running, its log says why the cleanup fails.`,
    });
  }
  const { ref, scaledToZero, managedBy } = controller;
  return caution({
    title: `Bring back ${describeRef(ref)}, the controller behind ${finalizersOf(holders)}`,
    detail: `${task} ${scaledToZero ? "It is scaled to 0: make sure that nobody stopped it on purpose." : "None of its pods is ready, and their events and logs say why."}`,
    commands: scaledToZero ? scaleUp(ref) : [describe(ref)],
    managedBy: scaledToZero ? managedBy : undefined,
  });
}

function stripFinalizers(holders: Holder[]): Draft {
  const draft = destructive(
    {
      title: `If that controller is gone for good, remove ${finalizersOf(holders)} from ${objectsOf(holders)}`,
      detail: "The patch removes this one finalizer, and is refused if the list has changed since it was checked.",
      loses:
        "The object, at once and for good, and the cleanup that the finalizer stands for. Kubernetes then deletes every object that it owns, and a volume claim that goes usually takes its data along. Whatever its controller made outside the cluster, such as a cloud resource or a DNS record, stays behind with nothing to track it.",
    },
    // Later entries first, so that removing one does not move the next.
    holders
      .toSorted((a, b) => b.index - a.index)
      .map(({ notes, finalizer, index }) => ({
        subject: subjectOf(notes),
        destruction: { action: "strip-finalizer", finalizer, index },
      })),
  );
  return { ...draft, releasesNothing: true };
}

function adviseOnHolders(holders: Holder[], controller: StoppedController | undefined): (Draft | false)[] {
  const waiting = holders.filter(reasonToWait);
  const stuck = holders.filter((one) => !reasonToWait(one));
  const isPaused = waiting.some(({ notes }) => notes.deletion?.waits);
  // Where removing the finalizer is itself the protection, the first fix has done it.
  const strippable = stuck.filter(
    ({ notes }) => notes.deletion?.effect === "keeps" || !removesFinalizer(protectionOf(subjectOf(notes))),
  );
  return [
    (stuck.length > 0 || controller !== undefined) && bringBack(stuck.length > 0 ? stuck : waiting, controller),
    waiting.length > 0 &&
      (isPaused ? caution : safe)({
        title: isPaused
          ? `Decide whether the paused deletion of ${objectsOf(waiting)} should go on`
          : `Clear what the deletion of ${objectsOf(waiting)} waits for`,
        detail: sentences(...unique(waiting.map(reasonToWait)), "Leave the finalizer alone: it waits on purpose."),
      }),
    strippable.length > 0 && stripFinalizers(strippable),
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
    purposeOf(finalizer ?? "") ??
    "Each finalizer belongs to a controller, which removes it after cleaning up. Check that it is running, and read its log. Removing the finalizer by hand skips that cleanup for good.";
  return safe({ title: `Find the controller behind ${finalizer ?? "the finalizer"}`, detail, commands });
}

export const advisor = withEvidence(fields({ holders: list(holder) }, { controller: stoppedController }), {
  async investigate(inquiry) {
    const { variant } = inquiry.record.facts;
    // Here the controller is at work and has been refused, so its finalizer is not what is wrong.
    if (variant === "protection" || variant === "dependents")
      return { cause: "unknown", checks: await checkResourcePolicies(inquiry) };
    const { holders, ...findings } = await checkFinalizers(inquiry);
    const policies = checkPolicies(unique(holders.map(({ notes }) => notes)));
    // Kubernetes' own finalizers belong to the control plane.
    const first = holders.find(({ finalizer }) => !kubernetes.waitingFinalizers?.[finalizer]);
    const controller = first && (await stoppedBehind(first, inquiry));
    return {
      ...findings,
      checks: [...findings.checks, ...(controller ? [checkController(controller, first)] : []), ...policies],
      evidence: { holders, controller },
      waitsFor: controller && [controller.ref],
    };
  },

  advise: (found) => [
    ...(found.evidence?.holders.length
      ? adviseOnHolders(found.evidence.holders, found.evidence.controller)
      : [adviseFromText(found)]),
    forAuthor({
      title: "Let the cleanup always finish",
      detail:
        "Count an outside resource that is already gone as cleaned up, do not depend on objects that are deleted along with the namespace, and report in a condition what the deletion waits for.",
    }),
  ],
});
