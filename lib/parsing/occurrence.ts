import type { Entry } from "@/lib/model/entry";
import { readLine } from "./line";
import { stampsOf } from "./line-time";
import type { RawStamp } from "./timestamps";

/** What the program wrote, and the timestamp nearest to that. */
function written(raw: string): { text: string; stamp: RawStamp | undefined } {
  const seenPrefixes = new Set<string>();
  const lines = raw.split("\n").map((text) => readLine(text, undefined, seenPrefixes));
  const text = lines.map((line) => (line.partial ? line.payload : `${line.text}\n`)).join("");
  return { text, stamp: lines[0] && stampsOf(lines[0])[0] };
}

/**
 * The same for one logged entry under any prefix or envelope, as with `kubectl logs --timestamps` and without.
 * Undefined for an entry with no time, which cannot be told from another that reads the same.
 */
export function occurrenceOf({ raw, time, format, surroundings }: Entry): string | undefined {
  if (time === null) return undefined;
  const { text, stamp } = written(raw);
  const isUndated = stamp === undefined || (addedByKubectl(raw).isStamped && !isDatedByProgram(raw));
  // A crash has no timestamp of its own, so the line above it tells which crash it is. So it is for any bare line.
  const before = surroundings?.before ?? [];
  const dated = isCrash(format) ? before.at(-1) : isUndated ? before.findLast(isDatedByProgram) : undefined;
  return `${(dated === undefined ? undefined : written(dated).stamp) ?? stamp ?? time} ${text}`;
}

function isCrash(format: string): boolean {
  return format === "panic" || format === "exception";
}

const ADDED_BY_KUBECTL =
  /^(?<prefix>\[pod\/[^\]\s]+\] )?(?<stamp>\d{4}-\d\d-\d\dT[\d:]{8}\.\d{9}(?:Z|[+-]\d\d:\d\d) )?/gm;

/** The text without what `kubectl logs --prefix --timestamps` puts before each line. */
export function withoutKubectl(text: string): string {
  return text.replace(ADDED_BY_KUBECTL, "");
}

/** What kubectl put before the first line. */
export function addedByKubectl(text: string): { prefix?: string; isStamped: boolean } {
  const [first] = text.matchAll(ADDED_BY_KUBECTL);
  return { prefix: first?.groups?.prefix, isStamped: first?.groups?.stamp !== undefined };
}

/** Whether the first line has a timestamp apart from kubectl's. */
export function isDatedByProgram(text: string): boolean {
  const [first = ""] = text.split("\n", 1);
  return stampsOf(readLine(withoutKubectl(first), undefined, new Set())).length > 0;
}
