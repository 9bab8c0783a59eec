/** Whether a word, in lower case, spells an object as kubectl or Retrace would. */
import { pluralOf, SHORT_NAMES } from "./kind-names";
import type { Ref } from "./ref";

const VERSION = /^v\d+(?:(?:alpha|beta)\d+)?(?:\.|$)/;
const COMMON_KINDS = new Set([...SHORT_NAMES].flatMap(([short, kind]) => [short, kind, pluralOf(kind)]));

/** `deployment`, `deployments` or `deploy`, perhaps with a version and a group: `deployments.v1.apps`. */
export function spellsKind(word: string, { kind, group }: Ref): boolean {
  const [name = "", ...suffix] = word.split(".");
  if (!kind || ![kind.toLowerCase(), pluralOf(kind)].includes(SHORT_NAMES.get(name) ?? name)) return false;
  const spelledGroup = suffix.join(".").replace(VERSION, "");
  // Logs often omit the group. But `service.beta.kubernetes.io` is no way to write a Service.
  return spelledGroup === "" || (group ? group.startsWith(spelledGroup) : name !== kind.toLowerCase());
}

/** A custom resource's short names are not recorded. Most are the start of its kind, or its initials. */
function abbreviates(word: string, kind: string): boolean {
  if (word.length < 2 || SHORT_NAMES.has(word)) return false;
  return kind.toLowerCase().startsWith(word) || kind.replace(/[^A-Z]/g, "").toLowerCase() === word;
}

/** Before a name, a kind can be taken on less evidence than by itself. */
function mayBeKind(word: string, ref: Ref): boolean {
  const [name = ""] = word.split(".");
  if (!ref.kind) return word !== name || COMMON_KINDS.has(name);
  return spellsKind(ref.group ? word : name, ref) || abbreviates(word, ref.kind);
}

/** `shop/web`, `deploy/web` or `Deployment/shop/web`. The name may be unfinished, as it is while someone types. */
export function spellsPath(word: string, ref: Ref): boolean {
  const parts = word.split("/");
  const [first = "", second = ""] = parts;
  if (!ref.name.toLowerCase().startsWith(parts.at(-1) ?? "")) return false;
  const { namespace = "" } = ref;
  if (parts.length === 2) return first === namespace || mayBeKind(first, ref);
  if (parts.length !== 3) return false;
  return (
    (second === namespace && (!first || !ref.kind || mayBeKind(first, ref))) ||
    (first === namespace && mayBeKind(second, ref))
  );
}
