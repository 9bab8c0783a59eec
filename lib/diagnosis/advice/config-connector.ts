import type { Case } from "../advisor";
import { safeguardFor, unprotectedFirst } from "../objects/deletion-policy";
import { ecosystemOf } from "../objects/ecosystem";
import type { Subject } from "../objects/subject";
import { sentences } from "../prose";
import { type Draft, safe } from "./draft";
import { namesOf } from "./inspect";

export function configConnectorSubjects({ record, subjects }: Case): Subject[] {
  return subjects.filter((subject) => ecosystemOf(subject, record) === "config-connector");
}

/** Comes before all else about a failing Config Connector object, because deleting it is what people try next. */
export function abandonFirst(found: Case): Draft | false {
  const subjects = unprotectedFirst(configConnectorSubjects(found).filter(({ notes }) => !notes?.terminating));
  if (subjects.length === 0) return false;
  const certain = subjects.filter(({ ref, guessed, notes }) => notes || (ref.namespace && !guessed));
  return safe({
    title: "First protect the cloud resource: set deletion-policy to abandon",
    detail: sentences(
      `Do not delete ${namesOf(subjects)} in order to start afresh. Config Connector then destroys the cloud resource and its data, even if every update has failed.`,
      'Only "cnrm.cloud.google.com/deletion-policy: abandon" on the very object prevents that: the annotation on an older copy, or on the namespace, does not count.',
    ),
    commands: certain.flatMap((subject) => safeguardFor(subject, found.record)?.steps ?? []),
    managedBy: subjects[0]?.notes?.managedBy,
  });
}
