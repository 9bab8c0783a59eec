import { type Draft, forAuthor, look } from "@/lib/diagnosis/advice/draft";
import { show } from "@/lib/diagnosis/advice/kubectl";
import type { Advisor } from "@/lib/diagnosis/advisor";
import type { Facts } from "@/lib/model/finding";

const WRITE_ONLY_CHANGES = forAuthor({
  title: "Write only what has changed",
  detail:
    "Watch the object to see which field changes on each pass, then skip the write when the desired state equals the stored one. Look for timestamps, lists built from maps, and fields that the API server defaults.",
});
const WAIT = forAuthor({
  title: "Wait before looking again",
  detail: "If the reconciler is polling for something, give it a delay of seconds, or watch what it waits for.",
  snippet: "return ctrl.Result{RequeueAfter: 10 * time.Second}, nil",
});
const IGNORE_STATUS = forAuthor({
  title: "Or keep writes to the status from waking the controller",
  detail:
    "If the field has to change on every pass, filter the watch. The controller then misses changes to labels and annotations too, unless a predicate lets those through.",
  snippet: "For(&MyKind{}, builder.WithPredicates(predicate.GenerationChangedPredicate{}))",
});

/** Only the controller's author can end a loop. */
export function fixesForLoop({ variant, field }: Facts): Draft[] {
  if (variant === "requeue") return [WAIT];
  if (!field) return [WRITE_ONLY_CHANGES, WAIT];
  const stop = forAuthor({
    title: `Stop rewriting ${field} on every pass`,
    detail:
      "Each write is a new version of the object, which wakes whatever watches it. Set a time or a count only when something else has changed, sort lists that are built from maps, and write the status once, if it differs from the stored one.",
  });
  return field.split(", ").every((path) => path.startsWith("status.")) ? [stop, IGNORE_STATUS] : [stop];
}

export const advisor: Advisor = {
  isJudgedByWitness: true,
  advise: ({ record, subjects }) => [
    ...fixesForLoop(record.facts),
    look({
      title: "Watch it change",
      detail:
        "Each version that is printed is one write. If none comes, the controller is woken by its own requeue, or by another object that it watches, such as one that it owns.",
      commands: [show(subjects[0]?.ref, "--watch", "--request-timeout=5s")],
    }),
  ],
};
