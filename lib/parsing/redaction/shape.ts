import type { Entry } from "@/lib/model/entry";

const LONGEST_LINE = 4096;

/** A whole value, since a reader of prose asks whether the next word starts with a letter. */
const UUID = String.raw`(?<=["=])[\da-f]{8}-[\da-f]{4}-\d[\da-f]{3}-[\da-f]{4}-[\da-f]{12}(?=\\?"| |$)`;
const TIME = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?`;
/**
 * Which digit it is matters to redaction only in a word (`x509`), an escape (`%3A`), base64, a password hash (`$2a$`)
 * and `id-2`. None of those stands between these marks.
 */
const NUMBER = String.raw`(?<=^|[\s"'=:.,([>]|(?<!id)-)(?:${TIME}|\d{1,19})(?=(?:Z|[mµn]?s)?(?:$|[\s"':.,;)\]}-]|\\"))`;
/** The start says nothing new, but spares most characters the looking back. */
const VARYING = new RegExp(String.raw`\b(?=[\da-f])(?:${UUID}|${NUMBER})`, "g");

/**
 * The line of a one-line entry, with only the length left of each number, time and UUID. Redaction hides those for
 * their place and their length, and never for their value, so it hides the same in all lines of one shape.
 */
export function shapeOf({ witness, raw }: Pick<Entry, "witness" | "raw">): string | undefined {
  if (witness !== "log" || raw.length > LONGEST_LINE || raw.includes("\n")) return undefined;
  return raw.replace(VARYING, (varying) => (varying.includes("T") ? "\nT" : "\n") + varying.length);
}
