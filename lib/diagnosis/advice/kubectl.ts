/**
 * Commands that read, or change without destroying; `guard.ts` alone builds the others. A builder returns nothing
 * when its names could not be a real object's, so text from a log never becomes a flag or a second argument.
 */
import type { IncidentRecord } from "@/lib/model/incident";
import type { Json, JsonObject } from "@/lib/model/json";
import type { Ref } from "@/lib/model/ref";
import { type Command, visibleJson } from "./shell";

const NAME = /^[a-z0-9][\w.:@-]{0,252}$/i;
const TYPE = /^[a-z][a-z0-9.-]{0,316}$/;

export function isName(name: string | undefined): name is string {
  return name !== undefined && NAME.test(name);
}

function inNamespace(namespace: string | undefined, args: string[]): Command | undefined {
  if (namespace && !isName(namespace)) return undefined;
  return { program: "kubectl", args: [...(namespace ? ["-n", namespace] : []), ...args] };
}

function typeOf({ kind, group }: Omit<Ref, "name">): string | undefined {
  const type = kind && (group ? `${kind}.${group}` : kind).toLowerCase();
  return type && TYPE.test(type) ? type : undefined;
}

/** `kubectl -n NAMESPACE VERB TYPE/NAME FLAGS`. */
export function onObject(verb: string[], ref: Ref | undefined, flags: string[]): Command | undefined {
  const type = ref && typeOf(ref);
  return type && isName(ref.name) ? inNamespace(ref.namespace, [...verb, `${type}/${ref.name}`, ...flags]) : undefined;
}

export function get(ref: Ref | undefined, ...flags: string[]): Command | undefined {
  return onObject(["get"], ref, flags);
}

/** Printing a Secret would put its values on the screen, so that one is described. */
export function show(ref: Ref | undefined, ...flags: string[]): Command | undefined {
  return /^secrets?$/i.test(ref?.kind ?? "") ? describe(ref) : get(ref, "-o", "yaml", ...flags);
}

export function describe(ref: Ref | undefined): Command | undefined {
  return onObject(["describe"], ref, []);
}

export function getAll(of: Omit<Ref, "name">, ...flags: string[]): Command | undefined {
  const type = typeOf(of);
  return type ? inNamespace(of.namespace, ["get", type, ...flags]) : undefined;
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

export function annotate(ref: Ref | undefined, key: string, value: string): Command | undefined {
  return onObject(["annotate"], ref, [`${key}=${value}`, "--overwrite"]);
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

export function create(kind: "serviceaccount" | "namespace", { namespace, name }: Ref): Command | undefined {
  return isName(name) ? inNamespace(namespace, ["create", kind, name]) : undefined;
}

export function rollout(action: "history", workload: Ref | undefined): Command | undefined {
  const rolls = ["Deployment", "StatefulSet", "DaemonSet"].includes(workload?.kind ?? "");
  return rolls ? onObject(["rollout", action], workload, []) : undefined;
}

/** Fails unless the field comes to have the value. */
export function waitFor(ref: Ref | undefined, path: string[], value: string): Command | undefined {
  const jsonPath = path.map((key) => `.${key.replaceAll(".", "\\.")}`).join("");
  return onObject(["wait"], ref, [`--for=jsonpath={${jsonPath}}=${value}`, "--timeout=30s"]);
}

export function helm(verb: "history" | "status", { namespace, name }: Ref): Command | undefined {
  return isName(name) && isName(namespace) ? { program: "helm", args: ["-n", namespace, verb, name] } : undefined;
}

export function scaleUp(workload: Ref): (Command | undefined)[] {
  return [
    onObject(["scale"], workload, ["--current-replicas=0", "--replicas=1"]),
    onObject(["rollout", "status"], workload, ["--timeout=2m"]),
  ];
}
