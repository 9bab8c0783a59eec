import { OVERFLOW_TEMPLATE } from "@/lib/incidents/caps";
import { fingerprintOf } from "@/lib/incidents/fingerprint";
import { templateOf } from "@/lib/kube/wording";
import type { Entry } from "@/lib/model/entry";
import type { Finding, Permission } from "@/lib/model/finding";
import { qualifiedName } from "@/lib/model/ref";
import type { IncidentDetail } from "@/lib/model/views";
import { stableNamesIn } from "./stable-names";

export const CLUSTER_SCOPE = " at cluster scope";
/** Stands for the failures past `MAX_VARIANTS`, and is never written to a baseline. */
export const UNLISTED = "more errors than a baseline can list";
const MAX_VARIANTS = 20_000;

/** Gatekeeper's `[constraint] message`, and Kyverno's `policy: rule: message`. */
const POLICY_NAMES = [
  /(?:request:|\n|\\n)\s*\[(?:denied by )?([a-z\d][\w.-]{0,252})\] /g,
  /(?<=\s|\\n)([a-z\d][\w.-]{0,252}):(?:\s|\\n)+[a-z\d][\w.-]{0,252}: (?=\\*['"]|validation )/g,
];

export function isOverflow({ grouping }: IncidentDetail): boolean {
  return grouping.fingerprint.endsWith(OVERFLOW_TEMPLATE);
}

/**
 * One culprit can be at fault in several ways, which share an incident and so an id. A baseline tells these variants
 * apart. They leave out namespaces and objects' names, because tests choose those at random.
 */
export class Variants {
  /** Findings are shared between failures, and one adds nothing new until another controller has it. */
  private readonly noted = new WeakMap<Finding, string>();

  /** `byKey` is plain data, so it can cross from the thread that noted it. */
  constructor(readonly byKey: Map<string, Set<string>> = new Map()) {}

  /** Sorted. Any failure of its cause may be in an overflow incident. */
  of(incident: IncidentDetail): string[] {
    return [...(this.byKey.get(isOverflow(incident) ? incident.cause : incident.grouping.fingerprint) ?? [])].sort();
  }

  /** An incident keeps only its latest facts, so each failure's are noted as it is read. */
  readonly note = (entry: Entry, finding: Finding): void => {
    const { controller = "error" } = entry;
    if (finding.disposition === "harmless" || this.noted.get(finding) === controller) return;
    this.noted.set(finding, controller);
    const { cause, culprit, template } = finding;
    const failure = culprit ? `${culprit.type} ${qualifiedName(culprit)}` : `${controller}: ${template}`;
    this.add(cause, failure);
    if (culprit) for (const variant of variantsIn(finding, entry)) this.add(fingerprintOf(finding, ""), variant);
  };

  private add(key: string, variant: string): void {
    const variants = this.byKey.get(key) ?? new Set<string>();
    this.byKey.set(key, variants.add(variants.size < MAX_VARIANTS || variants.has(variant) ? variant : UNLISTED));
  }
}

export function describePermission({ verb, resource, group, namespace }: Omit<Permission, "subject">): string {
  return `${verb} ${resource}${group ? ` in ${group}` : ""}${namespace ? "" : CLUSTER_SCOPE}`;
}

function variantsIn(finding: Finding, entry: Entry): string[] {
  const { cause, permissions = [], facts } = finding;
  if (cause === "external-denied" && facts.action) return [facts.action];
  if (cause === "api-missing" && facts.targetKind) return [`kind ${facts.targetKind}`];
  if (cause === "dependency-missing" && facts.key) return [`key ${facts.key}`];
  if (cause === "admission-denied") return policiesIn(finding, entry);
  if (cause === "quota-exceeded" && facts.requested) {
    return facts.requested.split(",").map((request) => `quota of ${request.split("=")[0]}`);
  }
  return permissions.map(describePermission);
}

/** The policies that a refusal names, or else its reason with what varies masked, and the names that may be a policy's. */
function policiesIn({ facts, summary }: Finding, { message, error, continuation, object }: Entry): string[] {
  const text = [message, error, continuation].join("\n").slice(0, 20_000);
  const names = POLICY_NAMES.flatMap((pattern) => [...text.matchAll(pattern)].map(([, name]) => `policy ${name}`));
  if (names.length > 0) return names;
  const reason = facts.reason ?? summary;
  const template = templateOf(reason, object);
  const masked = stableNamesIn(reason, object).filter((name) => !template.split(/[\s,;:()]/).includes(name));
  return [`reason ${template}${masked.length > 0 ? ` (${masked.join(", ")})` : ""}`];
}
