import { admissionDenied } from "./causes/admission-denied";
import { alreadyExists } from "./causes/already-exists";
import { apiMissing } from "./causes/api-missing";
import { badPatch } from "./causes/bad-patch";
import { conflict } from "./causes/conflict";
import { deletionBlocked } from "./causes/deletion-blocked";
import { dependencyMissing } from "./causes/dependency-missing";
import { externalDenied } from "./causes/external-denied";
import { forbidden } from "./causes/forbidden";
import { immutableField } from "./causes/immutable-field";
import { invalidSpec } from "./causes/invalid-spec";
import { jobFailed } from "./causes/job-failed";
import { leadershipLost } from "./causes/leadership-lost";
import { leaseHeld } from "./causes/lease-held";
import { namespaceTerminating } from "./causes/namespace-terminating";
import { notFoundOnUpdate } from "./causes/not-found-on-update";
import { ownershipConflict } from "./causes/ownership-conflict";
import { panic } from "./causes/panic";
import { probeFailed } from "./causes/probe-failed";
import { quotaExceeded } from "./causes/quota-exceeded";
import { serverError } from "./causes/server-error";
import { throttled } from "./causes/throttled";
import { timeout } from "./causes/timeout";
import { tls } from "./causes/tls";
import { tooLarge } from "./causes/too-large";
import { unauthenticated } from "./causes/unauthenticated";
import { unknown } from "./causes/unknown";
import { unreachable } from "./causes/unreachable";
import { unschedulable } from "./causes/unschedulable";
import { watchExpired } from "./causes/watch-expired";
import { webhookUnreachable } from "./causes/webhook-unreachable";
import type { Rule } from "./rule";

/** In the catalogue's order, which has no bearing on which rule wins. */
export const RULES: Rule[] = [
  leaseHeld,
  leadershipLost,
  notFoundOnUpdate,
  forbidden,
  conflict,
  badPatch,
  ownershipConflict,
  alreadyExists,
  dependencyMissing,
  apiMissing,
  invalidSpec,
  immutableField,
  tooLarge,
  admissionDenied,
  webhookUnreachable,
  quotaExceeded,
  namespaceTerminating,
  unauthenticated,
  externalDenied,
  throttled,
  timeout,
  unreachable,
  tls,
  serverError,
  deletionBlocked,
  panic,
  unschedulable,
  probeFailed,
  jobFailed,
  watchExpired,
  unknown,
];

export function ruleFor(cause: string): Rule {
  return RULES.find(({ id }) => id === cause) ?? unknown;
}
