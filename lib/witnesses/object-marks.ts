/** Ids are made from the object's own data, so a mark that is seen live and again after a restart is stored once. */

import { type Author, authorOf, creatorOf, lastAuthorOf } from "@/lib/kube/authors";
import { describeCondition } from "@/lib/kube/conditions";
import { textsAt, timeAt } from "@/lib/kube/fields";
import { lastWriteTo } from "@/lib/kube/managed-fields";
import { type KubeObject, refOf } from "@/lib/model/cluster";
import type { ObjectInfo } from "@/lib/model/inventory";
import type { FieldChange, Mark } from "@/lib/model/mark";
import { type Millis, SECOND } from "@/lib/model/time";
import { digest, identityOf } from "./identity";

const PATHS_IN_TITLE = 2;
/** What `kubectl rollout restart` sets. */
const RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";

/** What an object's own metadata says has happened to it, for one that is seen for the first time. */
export function historyOf(object: KubeObject): Mark[] {
  const created = timeAt(object, "metadata.creationTimestamp");
  if (created === undefined) return [];
  const write = lastWriteTo(object, "spec");
  const edited = write !== undefined && write.time > created && (object.metadata.generation ?? 0) > 1;
  const creator = creatorOf(object, "spec");
  const creation: Mark = {
    id: `created/${identityOf(object)}`,
    type: "created",
    time: created,
    title: `${object.kind} ${object.metadata.name} was created`,
    object: refOf(object),
    ...(creator && { by: creator }),
  };
  const deleted = object.metadata.deletionTimestamp !== undefined;
  return edited && !deleted ? [creation, specMark(object, [], write.time)] : [creation];
}

export function specMark(object: KubeObject, changes: FieldChange[], seenAt: Millis): Mark {
  const { generation, resourceVersion } = object.metadata;
  const author = changes.length > 0 ? authorOf(object, changes) : lastAuthorOf(object, "spec");
  return {
    id: `spec/${identityOf(object)}/${generation ?? resourceVersion}`,
    type: "spec",
    time: timeOfChange(author, seenAt),
    title: describeChange(`${object.kind} ${object.metadata.name}`, changes),
    object: refOf(object),
    ...(changes.length > 0 && { changes }),
    ...(author && { by: author.manager }),
  };
}

/** A write's time that is further off than a busy watch can lag is of an earlier write, or of a wrong clock. */
const LONGEST_NOTICE = 10 * SECOND;

/** The write's own whole second keeps the change ahead of the failure that it caused at once. */
export function timeOfChange(author: Author | undefined, seenAt: Millis): Millis {
  const written = author?.time ?? seenAt;
  return Math.abs(seenAt - written) < LONGEST_NOTICE ? Math.min(written, seenAt) : seenAt;
}

function describeChange(name: string, changes: FieldChange[]): string {
  const fields = [...new Set(changes.map(({ path }) => lastStepOf(path)))];
  if (fields.join() === RESTARTED_AT && changes[0]?.after !== undefined) return `${name} was told to restart its pods`;
  const more = fields.length > PATHS_IN_TITLE ? ` and ${fields.length - PATHS_IN_TITLE} more` : "";
  const what = fields.length > 0 ? `: ${fields.slice(0, PATHS_IN_TITLE).join(", ")}${more}` : "";
  return `The spec of ${name} changed${what}`;
}

/** `image` for `spec.template.spec.containers[web].image`, `env[MODE]` for a variable's value, and a label's whole key. */
function lastStepOf(path: string): string {
  const key = /\.(?:annotations|labels|matchLabels|nodeSelector|hard|requests|limits)\.(.+)$/.exec(path)?.[1];
  const steps = path.replace(/\.value$/, "").match(/[^.[]+(?:\[[^\]]*\])*/g);
  return key ?? steps?.at(-1) ?? path;
}

/** The part of a condition whose change belongs on a timeline. A healthy one's reason changes with every rollout. */
export function conditionStateOf(condition: ObjectInfo["conditions"][number]): string {
  return describeCondition({ ...condition, reason: condition.failing ? condition.reason : undefined });
}

export function conditionMarks(before: string[], info: ObjectInfo, version: string | undefined, time: Millis): Mark[] {
  const mark = (title: string, detail?: string): Mark => ({
    id: `condition/${info.uid}/${version}/${digest(title)}`,
    type: "condition",
    time,
    title,
    ...(detail && { detail }),
    object: info.ref,
  });
  const changed = info.conditions.filter((condition) => !before.includes(conditionStateOf(condition)));
  const cleared = before
    .map((state) => state.slice(0, state.indexOf("=")))
    .filter((type) => !info.conditions.some((condition) => condition.type === type));
  return [
    ...changed.map((condition) => mark(describeCondition(condition), condition.message)),
    ...cleared.map((type) => mark(`${type} was cleared`)),
  ];
}

export function deletionRequestMark(object: KubeObject, seenAt: Millis): Mark {
  const finalizers = textsAt(object, "metadata.finalizers");
  return {
    id: `deleting/${identityOf(object)}`,
    type: "deleted",
    time: Math.min(timeAt(object, "metadata.deletionTimestamp") ?? seenAt, seenAt),
    title: `Deletion of ${object.kind} ${object.metadata.name} was requested`,
    ...(finalizers.length > 0 && { detail: `Finalizers: ${finalizers.join(", ")}` }),
    object: refOf(object),
  };
}

export function deletionMark({ uid, ref }: Pick<ObjectInfo, "uid" | "ref">, time: Millis): Mark {
  return {
    id: `deleted/${uid}`,
    type: "deleted",
    time,
    title: `${ref.kind} ${ref.name} was deleted`,
    object: ref,
    uid,
  };
}
