/** Who made a change, where `managedFields` proves it. A write that changes a field takes it over from its owners. */
import type { KubeObject } from "@/lib/model/cluster";
import { isRecord } from "@/lib/model/json";
import type { FieldChange } from "@/lib/model/mark";
import type { Millis } from "@/lib/model/time";
import { listAt, recordAt, textAt, timeAt } from "./fields";

/** An entry for the scale subresource has no time. */
export interface Author {
  manager: string;
  time?: Millis;
}

/** The step of a path that a key of `fieldsV1` stands for, if the path begins with it. */
function stepOf(key: string, path: string): string | undefined {
  if (key.startsWith("f:")) {
    const step = `.${key.slice(2)}`;
    return path.startsWith(step) && /^(?:$|[.[])/.test(path.slice(step.length)) ? step : undefined;
  }
  const [step, item = ""] = /^\[([^\]]*)\]/.exec(path) ?? [];
  // An item that is not known by its name may be any. Then several managers match, and none is named.
  const isNamed = key.startsWith('k:{"name":') && !/^\d+$/.test(item);
  return key !== "." && (!isNamed || key === `k:${JSON.stringify({ name: item })}`) ? step : undefined;
}

/** How much of the path is left below the field that a set owns; infinite if it owns none on the way. */
function distanceTo(path: string, fields: Record<string, unknown>): number {
  const children = Object.entries(fields);
  if (path === "" || children.length === 0) return path.length;
  return children.reduce((nearest, [key, below]) => {
    const step = stepOf(key, path);
    return step && isRecord(below) ? Math.min(nearest, distanceTo(path.slice(step.length), below)) : nearest;
  }, Number.POSITIVE_INFINITY);
}

function entriesOf(object: KubeObject): unknown[] {
  return listAt(object, "metadata.managedFields").filter((one) => Object.keys(recordAt(one, "fieldsV1")).length > 0);
}

function soleAuthor(entries: unknown[]): Author | undefined {
  const [manager, ...others] = new Set(entries.map((entry) => textAt(entry, "manager")));
  const time = Math.max(0, ...entries.map((entry) => timeAt(entry, "time") ?? 0));
  return manager && others.length === 0 ? { manager, ...(time > 0 && { time }) } : undefined;
}

/** The one manager that owns the fields which were set. A field that was removed leaves no trace of who did it. */
export function authorOf(object: KubeObject, changes: Pick<FieldChange, "path" | "after">[]): Author | undefined {
  const entries = entriesOf(object);
  const ownersOf = (path: string): unknown[] => {
    const distances = entries.map((entry) => distanceTo(`.${path}`, recordAt(entry, "fieldsV1")));
    const nearest = Math.min(...distances);
    return Number.isFinite(nearest) ? entries.filter((_, index) => distances[index] === nearest) : [];
  };
  return soleAuthor(changes.flatMap(({ path, after }) => (after === undefined ? [] : ownersOf(path))));
}

function entriesOwning(object: KubeObject, field: string): unknown[] {
  return entriesOf(object).filter((entry) => `f:${field}` in recordAt(entry, "fieldsV1"));
}

/**
 * For an edit under a top-level field whose paths are not known. An entry's time is that of any write by its manager,
 * so among several the latest counts only if it owns nothing else, and no other is undated.
 */
export function lastAuthorOf(object: KubeObject, field: string): Author | undefined {
  const entries = entriesOwning(object, field);
  if (entries.length === 1) return soleAuthor(entries);
  const latest = Math.max(...entries.map((entry) => timeAt(entry, "time") ?? Number.NaN));
  const candidates = entries.filter((entry) => timeAt(entry, "time") === latest);
  const isProved = candidates.every((entry) => Object.keys(recordAt(entry, "fieldsV1")).length === 1);
  return isProved ? soleAuthor(candidates) : undefined;
}

/** The manager whose entry has stood since the object was made. Its time is taken a moment before the object's. */
export function creatorOf(object: KubeObject, field: string): string | undefined {
  const created = timeAt(object, "metadata.creationTimestamp") ?? 0;
  return soleAuthor(entriesOwning(object, field).filter((entry) => (timeAt(entry, "time") ?? Infinity) <= created))
    ?.manager;
}
