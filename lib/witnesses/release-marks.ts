import type { Release } from "@/lib/ecosystems/ecosystem";
import { authorOf } from "@/lib/kube/authors";
import { type KubeObject, refOf } from "@/lib/model/cluster";
import type { Mark } from "@/lib/model/mark";
import type { Millis } from "@/lib/model/time";
import { identityOf } from "./identity";
import { timeOfChange } from "./object-marks";

/** A deploy tool keeps its history in Secrets, so an upgrade shows only where it changes an object's labels. */
export function releaseMark(
  object: KubeObject,
  before: Release | undefined,
  after: Release | undefined,
  now: Millis,
): Mark | undefined {
  if (!before || !after) return undefined;
  const changes = Object.entries(after.versions)
    .filter(([label, value]) => label in before.versions && before.versions[label] !== value)
    .map(([label, value]) => ({
      path: `metadata.labels.${label}`,
      before: JSON.stringify(before.versions[label]),
      after: JSON.stringify(value),
    }));
  if (changes.length === 0) return undefined;
  const author = authorOf(object, changes);
  return {
    id: `release/${identityOf(object)}/${object.metadata.resourceVersion}`,
    type: "release",
    time: timeOfChange(author, now),
    title: `${after.description} has a new revision`,
    object: refOf(object),
    changes,
    ...(author && { by: author.manager }),
  };
}
