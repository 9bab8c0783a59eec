import type { KubeObject } from "@/lib/model/cluster";
import type { Condition } from "@/lib/model/inventory";
import type { Millis } from "@/lib/model/time";
import { abridge, numberOf, recordOf, recordsOf, textOf, timeOf } from "./fields";

const MAX_CONDITIONS = 32;
const MAX_MESSAGE_LENGTH = 8192;

export interface StatusCondition extends Condition {
  observedGeneration?: number;
  /** Knative, Cluster API and Azure Service Operator mark what is no trouble as `Info`. */
  severity?: string;
  /** When it was last written, as far as it says. */
  changedAt?: Millis;
}

/** An object's conditions, with those that the Gateway API keeps for each of a route's parents. */
export function conditionsOf({ status }: KubeObject): StatusCondition[] {
  return [recordOf(status), ...recordsOf(status?.parents)]
    .flatMap(({ conditions }) => recordsOf(conditions))
    .slice(0, MAX_CONDITIONS)
    .flatMap((condition) => {
      const type = textOf(condition.type);
      if (!type) return [];
      const message = textOf(condition.message);
      return {
        type,
        // Argo CD lists only the conditions that hold, and gives them no status.
        status: normalise(condition.status ?? "True"),
        reason: textOf(condition.reason),
        message: message && abridge(message, MAX_MESSAGE_LENGTH),
        lastTransitionTime: textOf(condition.lastTransitionTime),
        observedGeneration: numberOf(condition.observedGeneration),
        severity: textOf(condition.severity),
        changedAt: timeOf(condition.lastUpdateTime) ?? timeOf(condition.lastTransitionTime),
      };
    });
}

function normalise(status: unknown): string {
  const text = String(status).toLowerCase();
  if (text === "true") return "True";
  return text === "false" ? "False" : "Unknown";
}

/** `Ready=False (UpdateFailed)`. */
export function describeCondition({ type, status, reason }: Condition): string {
  return `${type}=${status}${reason ? ` (${reason})` : ""}`;
}
