import { LOG_HABITS } from "@/lib/ecosystems/logs";
import { isRecord } from "@/lib/model/json";
import type { Ref } from "@/lib/model/ref";
import { DEPENDENCIES, spokenKind } from "./kinds";
import { groupOf, makeRef, parseKey } from "./names";

type Fields = Record<string, unknown>;

export function textAt(fields: Fields, ...keys: string[]): string | undefined {
  for (const key of keys) {
    const value = fields[key];
    if (typeof value === "string" && value !== "") return value;
  }
  return undefined;
}

function kindIn(fields: Fields): string | undefined {
  const kind = textAt(fields, "kind", "Kind", "resourceKind", "resource.kind");
  if (!kind) return undefined;
  return /^[A-Z]\w{0,62}$/.test(kind) ? kind : spokenKind(kind)?.kind;
}

function fromRecord(record: Fields): Ref | undefined {
  const source = isRecord(record.metadata) ? record.metadata : record;
  const name = textAt(source, "name", "Name");
  const group = groupOf(textAt(record, "apiVersion"));
  return name ? makeRef(name, textAt(source, "namespace", "Namespace"), kindIn(record), group) : undefined;
}

/** Go prints a NamespacedName as `ns/name`, and a struct around one as `{ns name}` or `{Namespace:ns Name:name}`. */
function fromText(text: string): Ref | undefined {
  if (text[0] !== "{") return parseKey(text);
  const struct = /^\{+(?:Namespace:)?([a-z0-9-]{0,63}) (?:Name:)?([a-z0-9.-]{1,253})\}/.exec(text);
  return struct?.[2] ? makeRef(struct[2], struct[1]) : undefined;
}

/** The object under one key, whether nested, as `ns/name`, or flattened to `key.name` and `key.namespace`. */
export function refAt(fields: Fields, key: string): Ref | undefined {
  const value = fields[key];
  if (isRecord(value)) return fromRecord(value);
  if (typeof value === "string") return fromText(value);
  const name = textAt(fields, `${key}.name`, `${key}.Name`);
  if (!name) return undefined;
  // Authors do not always spell the two keys alike.
  const namespaceKey = Object.keys(fields).find((other) => other.toLowerCase() === `${key.toLowerCase()}.namespace`);
  return makeRef(name, namespaceKey && textAt(fields, namespaceKey), textAt(fields, `${key}.kind`));
}

export function namespaceIn(fields: Fields): string | undefined {
  return textAt(
    fields,
    "namespace",
    "Namespace",
    "ns",
    "app-namespace",
    "resource.namespace",
    "k8sNamespace",
    "k8s.namespace.name",
  );
}

function filled(ref: Ref, fields: Fields, kind?: string, group?: string): Ref {
  const namespace = ref.namespace ?? (kind && spokenKind(kind)?.clusterScoped ? undefined : namespaceIn(fields));
  return makeRef(ref.name, namespace, ref.kind ?? kind, ref.group ?? group);
}

function plainName(fields: Fields): Ref | undefined {
  const name = textAt(fields, "name", "Name");
  return name ? parseKey(name) : undefined;
}

/** controller-runtime since 0.6. The key named after the kind wins, because authors log a `name` of their own. */
function fromControllerRuntime(fields: Fields, raw: string): Ref | undefined {
  const kind = textAt(fields, "controllerKind", "reconciler kind", "reconcilerKind");
  if (!kind) return undefined;
  const group = textAt(fields, "controllerGroup", "reconciler group", "reconcilerGroup");
  const named = refAt(fields, kind) ?? refAt(fields, kind.charAt(0).toLowerCase() + kind.slice(1));
  if (named) return makeRef(named.name, named.namespace ?? textAt(fields, "namespace"), kind, group);
  // JSON.parse keeps the last of a repeated key, and controller-runtime's comes first.
  const first =
    /"reconciler ?[kK]ind": ?"\w{1,63}", ?(?:"controller": ?"[^"]{0,100}", ?)?"name": ?"([^"\\\n]{1,253})"/.exec(
      raw,
    )?.[1];
  const ref = first ? { name: first } : (plainName(fields) ?? refAt(fields, "request"));
  return ref && makeRef(ref.name, ref.namespace ?? textAt(fields, "namespace"), kind, group);
}

const PRODUCT_READERS = LOG_HABITS.flatMap(({ objectFrom }) => objectFrom ?? []);

function fromProduct(fields: Fields): Ref | undefined {
  const text = (...keys: string[]): string | undefined => textAt(fields, ...keys);
  for (const objectFrom of PRODUCT_READERS) {
    const ref = objectFrom(text);
    if (ref) return makeRef(ref.name, ref.namespace, ref.kind, ref.group);
  }
  return undefined;
}

/** client-go's leader election, whose name is the line's source file or its logger. */
function fromLeaderElection(fields: Fields, raw: string): Ref | undefined {
  const ref = refAt(fields, "lock");
  if (!ref?.namespace || !raw.includes("leaderelection")) return undefined;
  return makeRef(ref.name, ref.namespace, "Lease", "coordination.k8s.io");
}

const REQUEST_KEYS = ["request", "Request", "req", "resource", "object", "NamespacedName", "namespacedName"];

/** Early controller-runtime, and the frameworks that took its keys. */
function fromRequest(fields: Fields): Ref | undefined {
  for (const key of REQUEST_KEYS) {
    const ref = refAt(fields, key);
    const value = fields[key];
    // A bare word under these keys is usually a resource type, and so is `apps/v1` or `pods/status`.
    const vouched = key === "object" ? kindIn(fields) : key === "request" && "controller" in fields;
    const isType = typeof value === "string" && !/^\{|\/(?!v\d|status$|scale$)/.test(value) && !vouched;
    if (ref && !isType)
      return makeRef(
        ref.name,
        ref.namespace,
        ref.kind ?? kindIn(fields),
        ref.group ?? groupOf(textAt(fields, "apiVersion")),
      );
  }
  return undefined;
}

/** Keys that name the reconciled object even beside a `name`, which is then one of its parts. */
const OWNER_KEYS: [key: string, kind?: string][] = [
  ...LOG_HABITS.flatMap(({ ownerKeys }) => ownerKeys ?? []),
  ["cluster-name"],
];

function fromOwnerKey(fields: Fields): Ref | undefined {
  for (const [key, kind] of OWNER_KEYS) {
    const ref = refAt(fields, key);
    if (ref && (kind || ref.namespace)) return filled(ref, fields, kind);
  }
  return undefined;
}

/** Most hand-written loggers. Alone, `name` is as often a logger's. */
function fromNameAndNamespace(fields: Fields): Ref | undefined {
  const ref = plainName(fields);
  if (!ref) return undefined;
  const gvk = /^([a-z0-9.-]{0,253})\/\w{1,20}, Kind=(\w{1,63})$/.exec(textAt(fields, "gvk", "GVK") ?? "");
  const kind = gvk?.[2] ?? kindIn(fields);
  const confirmed = kind || ref.namespace || "namespace" in fields || namespaceIn(fields) || "controller" in fields;
  return confirmed ? filled(ref, fields, kind, gvk?.[1] ?? groupOf(textAt(fields, "apiVersion"))) : undefined;
}

/** client-go's leader election. */
function fromLock(fields: Fields): Ref | undefined {
  const ref = parseKey(textAt(fields, "lock") ?? "");
  return ref?.namespace ? makeRef(ref.name, ref.namespace, "Lease", "coordination.k8s.io") : undefined;
}

function fromQueueKey(fields: Fields): Ref | undefined {
  const key = textAt(fields, "key", "Key", "item", "objectKey", "appkey", "resourceKey");
  const ref = key?.includes("/") ? parseKey(key) : undefined;
  return ref && makeRef(ref.name, ref.namespace, kindIn(fields));
}

/** Kinds that an entry mentions as a place far more often than as the thing being reconciled. */
const PLACES = new Set(["Node", "NodePool", "Provisioner"]);

/** klog's convention: `pod="ns/name"`, `PVC={"name":…}`, and also `podName=name`. */
function fromKindKey(fields: Fields): Ref | undefined {
  let service: Ref | undefined;
  for (const key in fields) {
    const word = key.replace(/[._-]?(?:[nN]ame|[kK]ey)$/, "");
    const known = spokenKind(word.replace(/^k8s\.?/, ""));
    const ref = known || /^[A-Z][a-z]|^[A-Z]+[a-z]/.test(key) ? (refAt(fields, word) ?? refAt(fields, key)) : undefined;
    if (!ref || known?.kind === "Namespace" || (word.endsWith("s") && !known?.kind.endsWith("s"))) continue;
    if (!known && !ref.namespace && !isRecord(fields[key])) continue;
    const namespace = ref.namespace ?? textAt(fields, `${word}Namespace`, `${word}_namespace`, `${word}-namespace`);
    const found = filled({ ...ref, namespace }, fields, known?.kind ?? word, known?.group);
    if (!found.namespace && known && !known.clusterScoped && /^(?:service|app)/.test(key)) continue;
    // A Service beside another object, such as an Ingress, is its backend.
    if (known?.kind === "Service") service ??= found;
    else if (!known || !(DEPENDENCIES.has(known.kind) || PLACES.has(known.kind))) return found;
  }
  return service;
}

/** A node or its pool, which is the object only if the entry names no other. */
export function placeFromKeys(fields: Fields): Ref | undefined {
  for (const key in fields) {
    const word = key.replace(/[._-]?[nN]ame$/, "");
    const known = spokenKind(word.replace(/^k8s\.?/, ""));
    const ref =
      known && PLACES.has(known.kind) && !word.endsWith("s") ? (refAt(fields, word) ?? refAt(fields, key)) : undefined;
    if (ref) return filled(ref, fields, known?.kind, known?.group);
  }
  return undefined;
}

/** The key that is named after the logger's own kind, as `site` is in `controllers/Site`. */
export function objectOfKind(fields: Fields, kind: string): Ref | undefined {
  const key = Object.keys(fields).find((key) => key.toLowerCase() === kind.toLowerCase());
  const ref = key ? refAt(fields, key) : undefined;
  return ref && filled(ref, fields, kind);
}

const CONVENTIONS = [
  fromControllerRuntime,
  fromProduct,
  fromLeaderElection,
  fromRequest,
  fromOwnerKey,
  fromNameAndNamespace,
  fromQueueKey,
  fromKindKey,
  fromLock,
];

/** The reconciled object, where a key that we know names it. */
export function objectFromKeys(fields: Fields, raw: string): Ref | undefined {
  for (const convention of CONVENTIONS) {
    const ref = convention(fields, raw);
    if (ref) return ref;
  }
  return undefined;
}
