import type { Millis } from "@/lib/model/time";
import { klog } from "./grammars/klog";
import { type Line, readLine } from "./line";
import { type RawStamp, readStamp, resolveTime, type Stamp } from "./timestamps";

export const KLOG_STAMP = /^[IWEF](\d{4} [\d:.]{8,18})/;
const OWN_STAMP =
  /(?:^|[\s{,])"?(?:ts|time|@?timestamp|asctime|T|t|@t)"?[:=] ?"?(\d[\d:.,TZe+/ -]{8,40})|^(?:\[[A-Z]{4,8}\])?\[(\d[^\]]{9,40})/;

/** A line's timestamps, innermost first, found without parsing it. */
export function stampsOf({ grammar, text, stamps = [] }: Line): RawStamp[] {
  const match = grammar ? (grammar === klog ? KLOG_STAMP : OWN_STAMP).exec(text) : null;
  const own = (match?.[1] ?? match?.[2])?.replace(/[, ]+$/, "");
  return own ? [own, ...stamps] : stamps;
}

/** The time that a line states, found without parsing it. Null may only mean that its logger's key is a rare one. */
export function statedTime(text: string, now: Millis): Millis | null {
  return resolveTime(stampsOf(readLine(text, undefined, new Set())), { neighbour: () => undefined, now });
}

/** The line's first timestamp that names a year. */
export function fullStampOf(line: Line): Stamp | undefined {
  for (const raw of stampsOf(line)) {
    const stamp = readStamp(raw);
    if (stamp?.hasYear) return stamp;
  }
  return undefined;
}

export function firstFullStamp(lines: string[]): Stamp | undefined {
  const seenPrefixes = new Set<string>();
  for (const text of lines) {
    const stamp = fullStampOf(readLine(text, undefined, seenPrefixes));
    if (stamp) return stamp;
  }
  return undefined;
}
