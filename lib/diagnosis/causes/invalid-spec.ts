import { forAuthor, safe } from "../advice/draft";
import { namesOf } from "../advice/inspect";
import { show } from "../advice/kubectl";
import type { Advisor } from "../advisor";
import { checkEdited } from "../live/edits";
import { ownedRef } from "../objects/subject";
import { quoted, sentences } from "../prose";

export const invalidSpec: Advisor = {
  investigate: checkEdited,

  advise: ({ record, subjects }) => [
    safe({
      title: `Correct ${record.facts.field ?? "the rejected value"} in ${namesOf(subjects)}`,
      detail: sentences(
        `It was refused with ${quoted(record.facts.reason ?? record.summary)}.`,
        "The same content fails every retry. If the field is in an object that the controller generates, change the setting that it comes from. Turning validation off only lets the bad value through.",
      ),
      commands: [show(ownedRef(subjects[0]))],
      managedBy: subjects[0]?.notes?.managedBy,
    }),
    forAuthor({
      title: "Reject the value when it is written",
      detail:
        "Validate it in the CustomResourceDefinition's schema, so that the user sees the error at once. In Reconcile, put it in a condition and return reconcile.TerminalError, since retrying cannot help.",
    }),
  ],
};
