/** The values that writers set in an object, and which of them set each. */
import type { KubeObject, ManagedFieldsEntry } from "@/lib/model/cluster";
import { isRecord } from "@/lib/model/json";
import { textAt } from "./fields";

/** A key of a record, or the item of a list that has this name. */
export type FieldStep = string | { name: string };

export interface FieldChange {
  path: FieldStep[];
  /** As JSON. Undefined where the field is absent. */
  before?: string;
  after?: string;
}

const MAX_DEPTH = 16;

/** All but the status, and the metadata that the API server keeps. */
export function writtenPartOf({ apiVersion, kind, status, metadata, ...rest }: KubeObject): Record<string, unknown> {
  return { ...rest, metadata: { labels: metadata.labels, annotations: metadata.annotations } };
}

function childrenOf(value: unknown): Map<string, unknown> | undefined {
  if (value === undefined) return new Map();
  if (isRecord(value)) return new Map(Object.entries(value));
  if (!Array.isArray(value)) return undefined;
  const byName = new Map(value.map((item) => [textAt(item, "name") ?? "", item]));
  return byName.has("") || byName.size < value.length ? undefined : byName;
}

/** Any list but one of named items is a single value. */
export function changedFields(before: unknown, after: unknown, path: FieldStep[] = []): FieldChange[] {
  const [olds, currents] = [childrenOf(before), childrenOf(after)];
  if (!olds || !currents || path.length >= MAX_DEPTH) {
    const [old, current] = [JSON.stringify(before), JSON.stringify(after)];
    return old === current ? [] : [{ path, before: old, after: current }];
  }
  const isList = Array.isArray(before ?? after);
  return [...new Set([...olds.keys(), ...currents.keys()])].flatMap((key) =>
    changedFields(olds.get(key), currents.get(key), [...path, isList ? { name: key } : key]),
  );
}

/** `spec.template.spec.containers[web].image`. */
export function describeField(path: FieldStep[]): string {
  return path
    .map((step, index) => (typeof step === "string" ? `${index > 0 ? "." : ""}${step}` : `[${step.name}]`))
    .join("");
}

function covers(fields: unknown, [step, ...rest]: FieldStep[]): boolean {
  if (!isRecord(fields)) return false;
  // A set with no members stands for a value that is owned whole.
  if (step === undefined || Object.keys(fields).length === 0) return true;
  if (typeof step === "string") return covers(fields[`f:${step}`], rest);
  // A list's key may be another field than the name, as a port's is.
  return Object.keys(fields).some(
    (key) =>
      key.startsWith("k:") &&
      (!key.includes('"name":') || key.includes(`"name":${JSON.stringify(step.name)}`)) &&
      covers(fields[key], rest),
  );
}

/** Whoever changes a field takes it over, so its owners are the last to have set it. */
export function ownersOf({ metadata }: KubeObject, path: FieldStep[]): ManagedFieldsEntry[] {
  return (metadata.managedFields ?? []).filter(
    ({ fieldsV1 = {} }) => Object.keys(fieldsV1).length > 0 && covers(fieldsV1, path),
  );
}
