/** Reads a live object, whose shape nothing has checked: a custom resource may hold anything under any key. */
import type { KubeObject } from "@/lib/model/cluster";
import { isRecord } from "@/lib/model/json";
import type { Millis } from "@/lib/model/time";

export function at(value: unknown, path: string): unknown {
  return path.split(".").reduce((parent, key) => (isRecord(parent) ? parent[key] : undefined), value);
}

export function textAt(value: unknown, path: string): string | undefined {
  const found = at(value, path);
  return typeof found === "string" && found ? found : undefined;
}

export function numberAt(value: unknown, path: string): number | undefined {
  const found = at(value, path);
  return typeof found === "number" ? found : undefined;
}

export function timeAt(value: unknown, path: string): Millis | undefined {
  const time = Date.parse(textAt(value, path) ?? "");
  return Number.isNaN(time) ? undefined : time;
}

export function listAt(value: unknown, path: string): unknown[] {
  const found = at(value, path);
  return Array.isArray(found) ? found : [];
}

export function textsAt(value: unknown, path: string): string[] {
  return listAt(value, path).filter((item) => typeof item === "string");
}

export function labelsAt(value: unknown, path: string): Record<string, string> {
  const found = at(value, path);
  const entries = isRecord(found) ? Object.entries(found) : [];
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => typeof entry[1] === "string"));
}

export interface LiveCondition {
  type: string;
  status: string;
  reason: string;
  message: string;
  changedAt?: Millis;
  observedGeneration?: number;
}

export function conditionsOf(object: KubeObject): LiveCondition[] {
  return listAt(object, "status.conditions").map((condition) => ({
    type: textAt(condition, "type") ?? "",
    status: textAt(condition, "status") ?? "",
    reason: textAt(condition, "reason") ?? "",
    message: textAt(condition, "message") ?? "",
    changedAt: timeAt(condition, "lastTransitionTime"),
    observedGeneration: numberAt(condition, "observedGeneration"),
  }));
}

export function conditionOf(object: KubeObject, type: string): LiveCondition | undefined {
  return conditionsOf(object).find((condition) => condition.type === type);
}

/** When the object, or else its status, was last written. The API server keeps whole seconds. */
export function writtenAt(object: KubeObject, part: "object" | "status"): Millis {
  const entries = (object.metadata.managedFields ?? []).filter(
    ({ fieldsV1, subresource }) => (subresource === "status" || "f:status" in (fieldsV1 ?? {})) === (part === "status"),
  );
  return Math.max(0, ...entries.map((entry) => timeAt(entry, "time") ?? 0));
}
