import type { Ref } from "@/lib/model/ref";
import { refOfKind } from "./kinds";
import { groupOf, makeRef, NAME, NAMESPACE, splitNameDotNamespace } from "./names";

interface Notation {
  /** In every match, and far cheaper to look for. */
  hint: string;
  /** With the groups `name`, and perhaps `namespace`, `kind`, and `group` or `apiVersion`. */
  pattern: RegExp;
  kind?: string;
}

const KIND = String.raw`(?<kind>[A-Z]\w{1,62})`;
const QUALIFIED = `(?<namespace>${NAMESPACE})/(?<name>${NAME})`;
const UID = "[0-9a-f-]{32,36}";

function notation(hint: string, source: string, kind?: string): Notation {
  return { hint, pattern: new RegExp(source), kind };
}

const NOTATIONS = [
  // Strimzi, and the snapshot controller with square brackets
  notation("/", String.raw`\b${KIND}[([]${QUALIFIED}[)\]]`),
  // The Java Operator SDK
  notation(
    "ResourceID{",
    String.raw`ResourceID\{name='(?<name>[^']{1,253})', namespace='(?:null|(?<namespace>[^']{0,63}))'`,
  ),
  // kube-rs, displayed and in debug form
  notation(
    "object",
    String.raw`object(?:\.ref=| )${KIND}\.v\w{1,20}\.(?<group>[a-z0-9.-]{0,253})/(?<dotted>[a-z0-9.-]{1,320})`,
  ),
  notation(
    "ObjectRef {",
    String.raw`ObjectRef \{ (?:dyntype: [^}]{0,400}?kind: "${KIND}"[^}]{0,100}\}, |dyntype: \(\), |kind: "\w{1,63}", )?name: "(?<name>${NAME})", namespace: (?:Some\("(?<namespace>${NAMESPACE})")?`,
  ),
  // The kubelet
  notation("_", String.raw`(?<![a-z0-9.-])(?<name>${NAME})_(?<namespace>${NAMESPACE}) ?\(${UID}\)`, "Pod"),
  // Volume provisioners
  notation("provision-", String.raw`"provision-${QUALIFIED}\[`, "PersistentVolumeClaim"),
  // The garbage collector, today and before 1.24
  notation(
    ", uid: ",
    String.raw`\[(?<apiVersion>[\w./-]{1,253})/${KIND}, namespace: (?<namespace>${NAMESPACE})?, name: (?<name>${NAME}), uid: `,
  ),
  notation(
    "garbagecollector.objectReference",
    String.raw`OwnerReference\{APIVersion:"(?<apiVersion>[^"]{1,253})", Kind:"${KIND}", (?:UID:"${UID}", )?Name:"(?<name>${NAME})"[^}]{0,300}\}, Namespace:"(?<namespace>${NAMESPACE})?`,
  ),
  // Kyverno
  notation("/", String.raw`(?<![\w./-])(?<namespace>${NAMESPACE})/${KIND}/(?<name>${NAME})(?![\w/-])`),
  // Flux 1
  notation(
    ":",
    String.raw`(?<![\w:.-])(?<namespace>${NAMESPACE}):(?<kind>helmrelease|deployment|statefulset|daemonset|cronjob)/(?<name>${NAME})`,
  ),
];

/** The object, where a framework has written it into the text in its own unmistakable way. */
export function objectFromNotation(text: string): Ref | undefined {
  for (const { hint, pattern, kind: fixedKind } of NOTATIONS) {
    const groups = text.includes(hint) ? pattern.exec(text)?.groups : undefined;
    if (!groups) continue;
    const { kind = fixedKind, group = groupOf(groups.apiVersion), dotted } = groups;
    const ref = dotted ? splitNameDotNamespace(dotted) : makeRef(groups.name ?? "", groups.namespace);
    return kind ? refOfKind(group ? `${kind}.${group}` : kind, ref) : ref;
  }
  return undefined;
}
