import { textAt, timeAt } from "@/lib/kube/fields";
import type { Assessment } from "@/lib/kube/health/assessment";
import { writtenAt } from "@/lib/kube/managed-fields";
import type { ClusterReader, KubeObject } from "@/lib/model/cluster";
import type { ResourceRecord } from "@/lib/model/incident";
import { describeRef, sameObject } from "@/lib/model/ref";
import type { Millis } from "@/lib/model/time";
import { describeHealth, quoted, timestamp } from "../prose";
import { retrySince } from "./backoff";
import { found } from "./bounded-reader";
import {
  errorHasLeft,
  holdFor,
  isHealthNews,
  isKnownToHaveExisted,
  type Round,
  STARTUP,
  steadySince,
} from "./recovery";
import { isSameError } from "./same-error";
import type { LiveResource } from "./survey";

/**
 * Where one resource stands with this incident.
 * - `showing`: it fails, and its status has this very error. `failing`: it fails, and does not say why.
 * - `starting`: its controller has got past the error and made the pods, which are not ready yet.
 * - `settling`: it looks to be past the error, and has yet to stay so.
 * - `moved-on`: it fails with another error, which is another incident's business.
 * - `silent`: nothing in it tells, it has looked healthy all along, or another error may hide this one.
 * - `unread`: it could not be read.
 */
export type ResourceState =
  "showing" | "failing" | "starting" | "settling" | "converged" | "moved-on" | "gone" | "silent" | "unread";

export interface ResourceVerdict {
  key: number;
  state: ResourceState;
  /** A whole sentence. */
  detail: string;
  /** Its first retry since the cause was last seen, if one is expected. */
  retryAt?: Millis;
  /** While it is settling: since when it has looked well. */
  steadySince?: Millis;
}

/** `detail` follows the object's name. */
type Outcome = Omit<ResourceVerdict, "key" | "retryAt">;

interface Seen {
  resource: ResourceRecord;
  object: KubeObject;
  health: Assessment;
}

async function latestWarning(
  object: KubeObject,
  cluster: ClusterReader,
): Promise<{ message: string; time: Millis } | undefined> {
  const fieldSelector = `involvedObject.uid=${object.metadata.uid},type=Warning`;
  const events = found(
    await cluster.list({ group: "", kind: "Event" }, { namespace: object.metadata.namespace, fieldSelector }),
  );
  return events
    ?.map((event) => ({
      message: textAt(event, "message") ?? "",
      time:
        timeAt(event, "series.lastObservedTime") ?? timeAt(event, "lastTimestamp") ?? timeAt(event, "eventTime") ?? 0,
    }))
    .sort((a, b) => b.time - a.time)[0];
}

/** Claims, which have no conditions, and ReplicaSets tell of their next error only in an event. */
async function newerWarning({ resource, object }: Seen, round: Round): Promise<Outcome | undefined> {
  const warning = round.causeGone ? await latestWarning(object, round.cluster) : undefined;
  const isNew =
    warning && warning.time > (resource.lastSeen ?? round.now) && !isSameError(warning.message, round.record, resource);
  return isNew ? movedOn(`reports ${quoted(warning.message)}`) : undefined;
}

function movedOn(trouble: string): Outcome {
  return { state: "moved-on", detail: `is past this error, and now ${trouble}.` };
}

function whenAbsent(resource: ResourceRecord, round: Round): Outcome {
  const { record, causeGone } = round;
  if (causeGone && resource.ref.name === record.culprit?.name) return { state: "gone", detail: "is no longer needed." };
  // With that cause, the API server itself named what was missing.
  return isKnownToHaveExisted(resource, round) || record.cause === "not-found-on-update"
    ? { state: "gone", detail: "no longer exists." }
    : { state: "silent", detail: "was not found, and may never have existed under that kind and namespace." };
}

function onceSteady(outcome: Outcome, { resource, object, health }: Seen, round: Round): Outcome {
  const before = round.record.diagnosis;
  const wasProved = before?.resources.some(({ key, state }) => key === resource.key && state === "converged");
  if (wasProved && (before?.at ?? 0) >= (resource.lastSeen ?? 0)) return outcome;
  const since = steadySince(resource, object, round);
  const provedAt = since + holdFor(resource, object, round);
  if (round.now >= provedAt) return outcome;
  const detail = `${describeHealth(health)}. That counts if it lasts until ${timestamp(provedAt)}.`;
  return { state: "settling", detail, steadySince: since };
}

async function whenUnwell(seen: Seen, round: Round): Promise<Outcome> {
  const { resource, object, health } = seen;
  const description = describeHealth(health);
  const failing: Outcome = { state: "failing", detail: `${description}.` };
  const nextError = health.keepsFirstError && (await newerWarning(seen, round));
  if (nextError) return nextError;
  if (health.problems.some(({ message, heading }) => isSameError(message ?? heading, round.record, resource)))
    return { state: "showing", detail: "has this error in its status." };

  const showedError = Boolean(round.earlier.showedError?.includes(resource.key) || resource.tally.condition);
  const hasLeft = showedError || (!health.keepsFirstError && errorHasLeft(resource, object, round));
  if (health.starting && (hasLeft || round.causeGone)) {
    const isOverdue = round.now - writtenAt(object, "status") > STARTUP;
    return isOverdue ? movedOn(description) : { state: "starting", detail: `${description}.` };
  }
  // "Not ready" and "creating" are what a status says between two attempts, too.
  const hasOtherError = health.problems.some(({ restates, message }) => message && (!restates || round.causeGone));
  if (!hasOtherError) return (await newerWarning(seen, round)) ?? failing;
  if (!hasLeft) return failing;
  if (round.causePresent) return { state: "silent", detail: `now ${description}, which may only hide this error.` };
  return onceSteady(movedOn(description), seen, round);
}

async function outcomeOf({ resource, lookup, health }: LiveResource, round: Round): Promise<Outcome> {
  if (lookup.state === "unreadable") return { state: "unread", detail: `was not read. ${lookup.reason}` };
  if (lookup.state === "absent" || !health) return whenAbsent(resource, round);
  const judged = await round.judge?.(lookup.value);
  if (judged)
    return {
      state: judged.isFailing ? (round.causeGone ? "failing" : "showing") : "converged",
      detail: `${judged.detail}.`,
    };
  const seen = { resource, object: lookup.value, health };
  if (health.state === "degraded" || health.state === "progressing") return whenUnwell(seen, round);
  if (health.state !== "healthy") return { state: "silent", detail: `${health.summary}.` };
  return isHealthNews(resource, seen.object, round)
    ? onceSteady({ state: "converged", detail: `${health.summary}.` }, seen, round)
    : { state: "silent", detail: `${health.summary}, but that was so while it failed too, and proves nothing.` };
}

async function verdictOn(liveResource: LiveResource, round: Round): Promise<ResourceVerdict> {
  const { resource } = liveResource;
  const object = found(liveResource.lookup);
  const name = describeRef(object ? { ...object.metadata, kind: object.kind } : resource.ref);
  const retryAt = retrySince(round.earlier.presentAt, round.record, resource, object && writtenAt(object, "object"));
  const outcome = await outcomeOf(liveResource, round);
  return { ...outcome, key: resource.key, retryAt, detail: `${name} ${outcome.detail}` };
}

export async function verdictsOn(liveResources: LiveResource[], round: Round): Promise<ResourceVerdict[]> {
  const judged = await Promise.all(
    liveResources.map(async (liveResource) => ({ ...liveResource, own: await verdictOn(liveResource, round) })),
  );
  return judged.map(({ resource, health, own }) => {
    if (own.state !== "showing" || !health?.keepsFirstError) return own;
    // A Deployment only copies the condition of its ReplicaSet, and gets none of its events.
    const owned = judged.filter(({ owner }) => owner && sameObject(owner, resource.ref)).map((one) => one.own.state);
    const hasMovedOn = owned.includes("moved-on") && !owned.includes("showing");
    return hasMovedOn ? { ...own, state: "moved-on", detail: "" } : own;
  });
}
