/** What it takes to say that a resource is past a failure. */

import { LONGEST_BACKOFF } from "@/lib/incidents/streak";
import { conditionsOf } from "@/lib/kube/conditions";
import { isBuiltIn } from "@/lib/kube/kinds";
import { writtenAt } from "@/lib/kube/managed-fields";
import { failingStatusOf } from "@/lib/kube/vocabulary";
import { type ClusterReader, type KubeObject, refOf } from "@/lib/model/cluster";
import type { IncidentRecord, ResourceRecord } from "@/lib/model/incident";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import type { Judge } from "../advisor";
import type { Proof } from "../proof";
import { retryDue } from "./backoff";

export interface Round {
  record: IncidentRecord;
  earlier: Proof;
  causeGone: boolean;
  causePresent: boolean;
  judge?: Judge;
  cluster: ClusterReader;
  now: Millis;
}

/** Pods that exist and are not ready after this long have a trouble of their own. */
export const STARTUP = 30 * SECOND;
/** A failed attempt may write the status itself, just after it was logged. */
const SAME_ATTEMPT = 2 * SECOND;
/** Controllers that clear an error between attempts make the next one within a minute. */
const HOLD = { shortest: 15 * SECOND, longest: 75 * SECOND };

function healsByItself({ disposition, persistent }: IncidentRecord): boolean {
  return disposition !== "failure" && !persistent;
}

function statusHasFailed({ key, tally }: ResourceRecord, { earlier }: Round): boolean {
  return Boolean(tally.condition || earlier.seenFailing?.includes(key));
}

function turnedSince(object: KubeObject, time: Millis): boolean {
  return conditionsOf(object).some(
    ({ type, status, changedAt = 0 }) =>
      (failingStatusOf(type) === "False" || (/^Completed?$/.test(type) && status === "True")) &&
      changedAt + SECOND > time,
  );
}

/** Health is news only if the object once failed, or has changed for the better since the failure. */
export function isHealthNews(resource: ResourceRecord, object: KubeObject, round: Round): boolean {
  const { record, causeGone } = round;
  if (statusHasFailed(resource, round) || healsByItself(record)) return true;
  // No round saw a dump's workload fail, but one that could not create a pod was short of it then.
  const countsPods = /^(Replica|Stateful|Daemon)Set$/.test(object.kind);
  if (round.cluster.isDump && countsPods && resource.tally["event:FailedCreate"]) return true;
  // A built-in status counts what exists. An operator's may be left over from its last success.
  if (causeGone && isBuiltIn(refOf(object))) return true;
  const failedAt = resource.lastSeen ?? Number.POSITIVE_INFINITY;
  // After a regression, a mere write may be a heartbeat that has misled once already.
  const trustsWrites = causeGone || record.regressedAt === undefined;
  return turnedSince(object, failedAt) || (trustsWrites && writtenAt(object, "status") > failedAt + SAME_ATTEMPT);
}

/** Whether a status without this error means that the error is over, and not that the status never had it. */
export function errorHasLeft(resource: ResourceRecord, object: KubeObject, round: Round): boolean {
  const { record, causeGone, now } = round;
  const failedAt = resource.lastSeen ?? now;
  // Twice the expected gap: by then the controller has tried again, and would have repeated this error.
  const overdueAt = 2 * retryDue(record, resource) - failedAt + STARTUP;
  return causeGone && (writtenAt(object, "status") > failedAt + SAME_ATTEMPT || now > overdueAt);
}

/** How long the object must look well before that counts. */
export function holdFor(resource: ResourceRecord, object: KubeObject, round: Round): Millis {
  const { record, causeGone, earlier, now } = round;
  // A workload's count of pods is a fact. A pod is ready between two crashes, though.
  const isCounted = isBuiltIn(refOf(object)) && object.kind !== "Pod";
  // A dump has no later look to wait for.
  if (causeGone || isCounted || healsByItself(record) || round.cluster.isDump) return 0;
  const failedAt = resource.lastSeen ?? now;
  const nextAttempt = Math.min(1.25 * (retryDue(record, resource) - failedAt), LONGEST_BACKOFF);
  const hasMisled = record.regressedAt !== undefined || earlier.relapsed?.includes(resource.key);
  const isTrusted = !hasMisled && (statusHasFailed(resource, round) || turnedSince(object, failedAt));
  if (!isTrusted) return Math.max(nextAttempt, hasMisled ? MINUTE : HOLD.shortest);
  return Math.min(Math.max(nextAttempt, HOLD.shortest), HOLD.longest);
}

/** The earliest time from which the status has been as it is now, and no failure was reported. */
export function steadySince(resource: ResourceRecord, object: KubeObject, { earlier, now }: Round): Millis {
  const failedAt = resource.lastSeen ?? 0;
  const turnedAt = Math.max(0, ...conditionsOf(object).map(({ changedAt = 0 }) => changedAt));
  const known = earlier.steadySince?.[resource.key];
  if (known !== undefined && known >= failedAt) return known;
  return turnedAt + SECOND > failedAt ? Math.min(Math.max(turnedAt, failedAt), now) : now;
}

/** A log's key can suggest a kind or a namespace in which the object never was, so its absence there shows nothing. */
export function isKnownToHaveExisted(resource: ResourceRecord, { earlier }: Round): boolean {
  if (resource.ref.kind === "Event") return false;
  const isReported = Object.keys(resource.tally).some((voice) => voice !== "log");
  const isNamedExactly = !resource.guessed && (isReported || resource.attemptId !== undefined);
  return isNamedExactly || resource.owner !== undefined || (earlier.found?.includes(resource.key) ?? false);
}
