import { NAMESPACE } from "@/lib/kube/names";
import type { Ref } from "@/lib/model/ref";

export const UID = /^[0-9a-f]{8}-[0-9a-f-]{27}$/;

// RBAC objects may have colons and capitals in their names.
const KEY = new RegExp(String.raw`^(?:(${NAMESPACE})?/)?([a-zA-Z0-9][\w.:-]{0,252})$`);

/** Leaves out the parts that are unknown. */
export function makeRef(name: string, namespace?: string, kind?: string, group?: string): Ref {
  const ref: Ref = { name };
  if (namespace) ref.namespace = namespace;
  if (kind) ref.kind = kind;
  if (group) ref.group = group;
  return ref;
}

/** Reads a work queue's key: `ns/name`, `/name` or `name`. */
export function parseKey(key: string): Ref | undefined {
  const match = KEY.exec(key);
  return match?.[2] ? makeRef(match[2], match[1]) : undefined;
}

/** A name may have dots and a namespace may not, so the last dot divides them. */
export function splitNameDotNamespace(text: string): Ref {
  const dot = text.lastIndexOf(".");
  return dot <= 0 ? { name: text } : makeRef(text.slice(0, dot), text.slice(dot + 1));
}

export function groupOf(apiVersion: string | undefined): string | undefined {
  return apiVersion?.includes("/") ? apiVersion.slice(0, apiVersion.indexOf("/")) : undefined;
}
