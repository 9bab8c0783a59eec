import type { Case } from "../advisor";
import { safeguardFor } from "../objects/deletion-policy";
import { sentences } from "../prose";
import { caution, type Draft } from "./draft";
import { namesOf } from "./inspect";

/** An error may be all that holds back a delete, and then any fix for it, even a retry, sets the destruction off. */
export function protectPendingDeletes({ record, subjects }: Case): Draft | false {
  // A policy that could not be read may destroy too.
  const doomed = subjects.filter(
    ({ notes }) => notes?.terminating && notes.deletion && notes.deletion.effect !== "keeps",
  );
  const safeguards = doomed.flatMap((subject) => safeguardFor(subject, record) ?? []);
  const steps = safeguards.flatMap((safeguard) => safeguard.steps);
  return (
    safeguards.length > 0 &&
    caution({
      title: `First, unless its data is meant to go, protect what ${namesOf(doomed.map(({ ref }) => ({ ref })))} stands for`,
      detail: sentences(
        "A delete is pending, and goes ahead as soon as this error clears.",
        safeguards[0]?.policy,
        steps.some(Boolean) &&
          "After these commands only the Kubernetes object is removed, and the rest stays, unmanaged.",
      ),
      commands: steps,
    })
  );
}
