/** The parts of a line that vary without changing how it is parsed or redacted, as sources of patterns. */

/** A whole value, since a reader of prose asks whether the next word starts with a letter. */
export const UUID = String.raw`(?<=["=])[\da-f]{8}-[\da-f]{4}-\d[\da-f]{3}-[\da-f]{4}-[\da-f]{12}(?=\\?"| |$)`;
export const CLOCK = String.raw`\d\d:\d\d:\d\d(?:\.\d{1,9})?`;
/** An unset time is printed as the year 1, and so is no time. */
export const TIME = String.raw`2\d{3}-\d\d-\d\dT${CLOCK}`;

/**
 * Which digit it is matters to redaction only in a word (`x509`), an escape (`%3A`), base64, a password hash (`$2a$`)
 * and `id-2`. None of those stands between these marks.
 */
export function standingAlone(number: string): string {
  const unit = String.raw`Z|[mµn]?s|e\+09|\+\d\d:?\d\d`;
  return String.raw`(?<=^|[\s"'=:.,([>]|(?<!id)-)(?:${number})(?=(?:${unit})?(?:$|[\s"':.,;)\]}-]|\\"))`;
}
