import type { Finding } from "@/lib/model/finding";
import { admissionDenied } from "./admission-denied";
import { alreadyExists } from "./already-exists";
import { apiMissing } from "./api-missing";
import { badPatch } from "./bad-patch";
import type { Cause, Variant } from "./cause";
import { conflict } from "./conflict";
import { deletionBlocked } from "./deletion-blocked";
import { dependencyMissing } from "./dependency-missing";
import { externalDenied } from "./external-denied";
import { forbidden } from "./forbidden";
import { hotLoop } from "./hot-loop";
import { immutableField } from "./immutable-field";
import { initStuck } from "./init-stuck";
import { invalidSpec } from "./invalid-spec";
import { jobFailed } from "./job-failed";
import { leadershipLost } from "./leadership-lost";
import { leaseHeld } from "./lease-held";
import { namespaceTerminating } from "./namespace-terminating";
import { noEndpoints } from "./no-endpoints";
import { notFoundOnUpdate } from "./not-found-on-update";
import { notReconciled } from "./not-reconciled";
import { ownershipConflict } from "./ownership-conflict";
import { panic } from "./panic";
import { probeFailed } from "./probe-failed";
import { quotaExceeded } from "./quota-exceeded";
import { serverError } from "./server-error";
import { throttled } from "./throttled";
import { timeout } from "./timeout";
import { tls } from "./tls";
import { tooLarge } from "./too-large";
import { unauthenticated } from "./unauthenticated";
import { unknown } from "./unknown";
import { unreachable } from "./unreachable";
import { unschedulable } from "./unschedulable";
import { watchExpired } from "./watch-expired";
import { webhookUnreachable } from "./webhook-unreachable";
import { writeFight } from "./write-fight";

const REGISTRY = [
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
  initStuck,
  jobFailed,
  hotLoop,
  notReconciled,
  noEndpoints,
  writeFight,
  watchExpired,
  unknown,
];

export type CauseId = (typeof REGISTRY)[number]["id"];

/** In the catalogue's order. */
export const CAUSES: Cause[] = REGISTRY;
export const CAUSE_IDS: CauseId[] = REGISTRY.map(({ id }) => id);

export function causeOf(id: string): Cause {
  return CAUSES.find((cause) => cause.id === id) ?? unknown;
}

export function variantOf({ cause, facts }: Pick<Finding, "cause" | "facts">): Variant | undefined {
  return causeOf(cause).variants?.find(({ name }) => name === facts.variant);
}
