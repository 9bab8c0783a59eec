import { InvalidArgumentError } from "commander";

const NAMESPACE = /^[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?$/;
const VALUE = String.raw`[A-Za-z0-9](?:[-\w.]{0,61}[A-Za-z0-9])?`;
const KEY = `(?:[a-z0-9][-a-z0-9.]{0,252}/)?${VALUE}`;
const VALUES = `(?:${VALUE} ?)?(?:, ?(?:${VALUE} ?)?)*`;
const REQUIREMENT = String.raw`(?:! ?${KEY}|${KEY}(?: ?(?:==?|!=)(?: ?${VALUE})?| ?[<>] ?\d+| (?:in|notin) ?\( ?${VALUES}\))?)`;
const SELECTOR = new RegExp(`^(?:${REQUIREMENT}(?: ?, ?${REQUIREMENT})*)?$`);

/** As for kubectl, an empty name chooses nothing. */
export function namespaces(value: string, earlier: string[] = []): string[] {
  if (value === "") return earlier;
  if (NAMESPACE.test(value)) return [...new Set([...earlier, value])];
  throw new InvalidArgumentError(
    value.includes(",")
      ? "Repeat -n for each namespace."
      : "A namespace's name has only lower-case letters, digits and hyphens.",
  );
}

export function labelSelector(value: string): string {
  const selector = value.trim().replace(/\s+/g, " ");
  if (SELECTOR.test(selector)) return selector;
  throw new InvalidArgumentError("Give a label selector such as app=web or 'tier in (api, db)'.");
}
