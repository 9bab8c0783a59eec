/**
 * Commands that read, or change without destroying; `guard.ts` alone builds the others. A builder returns nothing
 * when its names could not be a real object's, so text from a log never becomes a flag or a second argument.
 * Nor does a command fall back on the context's namespace: it looks in all of them, or is left out.
 */

import { findKind } from "@/lib/kube/kinds";
import type { IncidentRecord } from "@/lib/model/incident";
import type { Json, JsonObject } from "@/lib/model/json";
import type { Ref } from "@/lib/model/ref";
import type { Located } from "../objects/subject";
import { type Command, visibleJson } from "./shell";

const NAME = /^[a-z0-9][\w.:@-]{0,252}$/i;
const TYPE = /^[a-z][a-z0-9.-]{0,316}$/;

export function isName(name: string | undefined): name is string {
  return name !== undefined && NAME.test(name);
}

export function inNamespace(namespace: string | undefined, args: string[]): Command | undefined {
  if (namespace && !isName(namespace)) return undefined;
  return { program: "kubectl", args: [...(namespace ? ["-n", namespace] : []), ...args] };
}

export function typeOf({ kind, group }: Omit<Ref, "name">): string | undefined {
  const type = kind && (group ? `${kind}.${group}` : kind).toLowerCase();
  return type && TYPE.test(type) ? type : undefined;
}

/** Whether it is known where the object is. */
export function isPlaced({ namespace, clusterScoped, group, kind = "" }: Omit<Located, "name">): boolean {
  const known = findKind(kind, "builtIn");
  return Boolean(namespace || clusterScoped || (known?.clusterScoped && (!group || group === known.group)));
}

/** `kubectl -n NAMESPACE VERB TYPE/NAME… FLAGS`, for objects of one type and namespace. */
export function onObjects(verb: string[], refs: Located[], flags: string[]): Command | undefined {
  const [first] = refs;
  const type = first && typeOf(first);
  if (!type || !isPlaced(first) || !refs.every(({ name }) => isName(name))) return undefined;
  return inNamespace(first.namespace, [...verb, ...refs.map(({ name }) => `${type}/${name}`), ...flags]);
}

export function onObject(verb: string[], ref: Located | undefined, flags: string[]): Command | undefined {
  return onObjects(verb, ref ? [ref] : [], flags);
}

export function get(ref: Located | undefined, ...flags: string[]): Command | undefined {
  if (!ref || isPlaced(ref)) return onObject(["get"], ref, flags);
  return isName(ref.name) ? getAll(ref, `--field-selector=metadata.name=${ref.name}`, ...flags) : undefined;
}

/** Printing a Secret would put its values on the screen, so that one is described. */
export function show(ref: Located | undefined, ...flags: string[]): Command | undefined {
  return /^secrets?$/i.test(ref?.kind ?? "") ? describe(ref) : get(ref, "-o", "yaml", ...flags);
}

export function describe(ref: Located | undefined): Command | undefined {
  return onObject(["describe"], ref, []) ?? get(ref);
}

export function getAll(of: Omit<Located, "name">, ...flags: string[]): Command | undefined {
  const type = typeOf(of);
  return type ? inNamespace(of.namespace, ["get", type, ...(isPlaced(of) ? [] : ["-A"]), ...flags]) : undefined;
}

export function describeNodes(): Command {
  return { program: "kubectl", args: ["describe", "nodes"] };
}

export function getRaw(path: "/readyz?verbose"): Command {
  return { program: "kubectl", args: ["get", "--raw", path] };
}

export function apiResources(group: string | undefined): Command {
  return { program: "kubectl", args: ["api-resources", ...(isName(group) ? [`--api-group=${group}`] : [])] };
}

export function canI(user: string, verb: string, type: string, namespace?: string): Command | undefined {
  const [resource = "", subresource] = type.split("/");
  if (!isName(verb) || !TYPE.test(resource)) return undefined;
  // Written as `pods/status`, it would ask about a pod that is named "status".
  const flags = [...(subresource ? [`--subresource=${subresource}`] : []), ...(namespace ? [] : ["-A"])];
  return inNamespace(namespace, ["auth", "can-i", verb, resource, ...flags, `--as=${user}`]);
}

export function controllerPod({ origins }: IncidentRecord): (Ref & { kind: string }) | undefined {
  const origin = origins.findLast(({ namespace, pod }) => namespace && pod);
  return origin?.pod ? { kind: "Pod", namespace: origin.namespace, name: origin.pod } : undefined;
}

export function controllerLogs(record: IncidentRecord, ...flags: string[]): Command | undefined {
  const pod = controllerPod(record);
  const container = record.origins.findLast((origin) => origin.pod === pod?.name)?.container;
  return podLogs(pod, container, ...flags);
}

export function podLogs(pod: Ref | undefined, container: string | undefined, ...flags: string[]): Command | undefined {
  return onObject(["logs"], pod, [...(isName(container) ? ["-c", container] : []), "--tail=200", ...flags]);
}

export function label(ref: Ref | undefined, key: string, value: string): Command | undefined {
  return onObject(["label"], ref, [`${key}=${value}`, "--overwrite"]);
}

export function patch(
  ref: Ref | undefined,
  body: JsonObject,
  type: "merge" | "strategic" = "merge",
): Command | undefined {
  return onObject(["patch"], ref, [`--type=${type}`, "-p", visibleJson(body)]);
}

export function addAt(ref: Ref | undefined, path: string, value: Json): Command | undefined {
  return onObject(["patch"], ref, ["--type=json", "-p", visibleJson([{ op: "add", path, value }])]);
}

/** It is refused if the value is no longer the one that was checked. */
export function replaceAt(ref: Located, path: string, old: string, value: string): Command | undefined {
  const operations = [
    { op: "test", path, value: old },
    { op: "replace", path, value },
  ];
  return onObject(["patch"], ref, ["--type=json", "-p", visibleJson(operations)]);
}

export function create(kind: "serviceaccount" | "namespace", { namespace, name }: Ref): Command | undefined {
  return isName(name) && isPlaced({ kind, namespace }) ? inNamespace(namespace, ["create", kind, name]) : undefined;
}

export function rollout(action: "history", workload: Ref | undefined): Command | undefined {
  const rolls = ["Deployment", "StatefulSet", "DaemonSet"].includes(workload?.kind ?? "");
  return rolls ? onObject(["rollout", action], workload, []) : undefined;
}

export function jsonPathOf(path: string[]): string {
  return path.map((key) => `.${key.replaceAll(".", "\\.")}`).join("");
}

/** Fails unless the field comes to have the value. */
export function waitFor(ref: Ref | undefined, path: string[], value: string): Command | undefined {
  return onObject(["wait"], ref, [`--for=jsonpath={${jsonPathOf(path)}}=${value}`, "--timeout=30s"]);
}

export function scaleUp(workload: Ref): (Command | undefined)[] {
  return [
    onObject(["scale"], workload, ["--current-replicas=0", "--replicas=1"]),
    onObject(["rollout", "status"], workload, ["--timeout=2m"]),
  ];
}
