import type { CauseId } from "@/lib/model/finding";
import type { IncidentRecord } from "@/lib/model/incident";
import type { Advisor } from "../advisor";
import { admissionDenied } from "./admission-denied";
import { alreadyExists } from "./already-exists";
import { apiMissing } from "./api-missing";
import { badPatch } from "./bad-patch";
import { conflict } from "./conflict";
import { deletionBlocked } from "./deletion-blocked";
import { dependencyMissing } from "./dependency-missing";
import { externalDenied } from "./external-denied";
import { forbidden } from "./forbidden";
import { immutableField } from "./immutable-field";
import { invalidSpec } from "./invalid-spec";
import { jobFailed } from "./job-failed";
import { leadershipLost } from "./leadership-lost";
import { leaseHeld } from "./lease-held";
import { namespaceTerminating } from "./namespace-terminating";
import { notFoundOnUpdate } from "./not-found-on-update";
import { ownershipConflict } from "./ownership-conflict";
import { panic } from "./panic";
import { probeFailed } from "./probe-failed";
import { quotaExceeded } from "./quota-exceeded";
import { serverError } from "./server-error";
import { teamCause } from "./team";
import { throttled } from "./throttled";
import { timeout } from "./timeout";
import { tls } from "./tls";
import { tooLarge } from "./too-large";
import { unauthenticated } from "./unauthenticated";
import { unknownCause } from "./unknown";
import { unreachable } from "./unreachable";
import { unschedulable } from "./unschedulable";
import { watchExpired } from "./watch-expired";
import { webhookUnreachable } from "./webhook-unreachable";

const ADVISORS: Record<CauseId, Advisor> = {
  "lease-held": leaseHeld,
  "leadership-lost": leadershipLost,
  "not-found-on-update": notFoundOnUpdate,
  forbidden: forbidden,
  conflict: conflict,
  "bad-patch": badPatch,
  "ownership-conflict": ownershipConflict,
  "already-exists": alreadyExists,
  "dependency-missing": dependencyMissing,
  "api-missing": apiMissing,
  "invalid-spec": invalidSpec,
  "immutable-field": immutableField,
  "too-large": tooLarge,
  "admission-denied": admissionDenied,
  "webhook-unreachable": webhookUnreachable,
  "quota-exceeded": quotaExceeded,
  "namespace-terminating": namespaceTerminating,
  unauthenticated: unauthenticated,
  "external-denied": externalDenied,
  throttled: throttled,
  timeout: timeout,
  unreachable: unreachable,
  tls: tls,
  "server-error": serverError,
  "deletion-blocked": deletionBlocked,
  panic: panic,
  unschedulable: unschedulable,
  "probe-failed": probeFailed,
  "job-failed": jobFailed,
  "watch-expired": watchExpired,
  unknown: unknownCause,
};

export function advisorFor({ cause, teamAdvice }: IncidentRecord): Advisor {
  if (teamAdvice) return teamCause;
  return Object.hasOwn(ADVISORS, cause) ? ADVISORS[cause as CauseId] : unknownCause;
}
