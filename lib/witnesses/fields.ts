/** Objects also come from files and from custom resources with no schema, so no field's type is taken on trust. */
import { isRecord } from "@/lib/model/json";
import type { Millis } from "@/lib/model/time";

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function numberOf(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

export function timeOf(value: unknown): Millis | undefined {
  const time = typeof value === "string" ? Date.parse(value) : Number.NaN;
  // Go's zero time, in the year 1, means "never".
  return time > 0 ? time : undefined;
}

export function recordOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

export function recordsOf(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

export function textsOf(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}

/** Shortens the middle, because a wrapped error has its context first and its cause last. */
export function abridge(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor((limit - 1) / 2);
  // A slice would keep the whole original alive; a copy does not.
  return Buffer.from(`${text.slice(0, half)}…${text.slice(-half)}`).toString();
}
