/** Which objects a controller is told to watch, as far as its flags and variables follow the conventions. */
import { listAt, textAt, textsAt } from "@/lib/kube/fields";
import type { KubeObject } from "@/lib/model/cluster";

const NAMESPACE_FLAG = /^--?(?:watch(?:ed)?-?)?namespaces?$/i;
const NAMESPACE_VARIABLE = /(?:^|_)WATCH(?:ED)?_NAMESPACES?$/;
const SELECTOR_FLAG = /^--?(?:watch-)?(?:label-)?selector$/;
const NAMESPACE = /^[a-z0-9](?:[a-z0-9-]*[a-z0-9])?$/;

export interface NamespaceSetting {
  namespaces: string[];
  container: string;
  /** The flag or the variable. */
  name: string;
}

export function containersOf(workload: KubeObject): unknown[] {
  return listAt(workload, "spec.template.spec.containers");
}

export function argumentsOf(container: unknown): string[] {
  return [...textsAt(container, "command"), ...textsAt(container, "args")];
}

function variablesOf(container: unknown, { metadata }: KubeObject): Map<string, string> {
  return new Map(
    listAt(container, "env").map((variable) => {
      const isOwnNamespace = textAt(variable, "valueFrom.fieldRef.fieldPath") === "metadata.namespace";
      return [textAt(variable, "name") ?? "", (isOwnNamespace ? metadata.namespace : textAt(variable, "value")) ?? ""];
    }),
  );
}

function flagsOf(container: unknown, workload: KubeObject): [name: string, value: string][] {
  const variables = variablesOf(container, workload);
  return argumentsOf(container).flatMap((word, index, all): [string, string][] => {
    const [, name, value = all[index + 1] ?? ""] = /^(--?[\w-]+)(?:=(.*))?$/.exec(word) ?? [];
    return name ? [[name, value.replace(/\$\((\w+)\)/g, (whole, key: string) => variables.get(key) ?? whole)]] : [];
  });
}

/** Nothing where it watches them all, or is set up in some other way. */
export function watchedNamespacesOf(workload: KubeObject): NamespaceSetting | undefined {
  for (const one of containersOf(workload)) {
    const [container, flags] = [textAt(one, "name") ?? "", flagsOf(one, workload)];
    const everywhere = flags.find(([name, value]) => /^--(?:watch-)?all-namespaces$/.test(name) && value === "false");
    if (everywhere) return { namespaces: [workload.metadata.namespace ?? ""], container, name: everywhere[0] };
    const settings = [
      ...flags.filter(([name]) => NAMESPACE_FLAG.test(name)),
      ...[...variablesOf(one, workload)].filter(([name]) => NAMESPACE_VARIABLE.test(name)),
    ];
    const namespaces = settings.flatMap(([, value]) => value.split(",").map((namespace) => namespace.trim()));
    if (settings[0] && namespaces.every((namespace) => NAMESPACE.test(namespace)))
      return { namespaces, container, name: settings[0][0] };
  }
  return undefined;
}

/** A term that is not understood is taken to be met. */
function meets(term: string, labels: Record<string, string>): boolean {
  const [, absent, key = "", operator, values = ""] =
    /^(!?)([\w./-]+)(?:\s*(!=|==?|\bin\b|\bnotin\b)\s*\(?([\w\s.,-]*)\)?)?$/.exec(term.trim()) ?? [];
  if (!key) return true;
  if (!operator) return Object.hasOwn(labels, key) !== Boolean(absent);
  const isAmong = values.split(",").some((value) => value.trim() === labels[key]);
  return isAmong !== (operator === "!=" || operator === "notin");
}

/** Whether it is one shard of a controller, and the object's labels give it to another. */
export function isOtherShard(workload: KubeObject, { metadata: { labels = {} } }: KubeObject): boolean {
  return containersOf(workload)
    .flatMap((container) => flagsOf(container, workload))
    .filter(([name]) => SELECTOR_FLAG.test(name))
    .some(([, selector]) => !selector.split(/,(?![^(]*\))/).every((term) => meets(term, labels)));
}
