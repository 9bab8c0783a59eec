import type { Entry } from "@/lib/model/entry";
import { standingAlone, TIME, UUID } from "../varying";

const LONGEST_LINE = 4096;

const NUMBER = standingAlone(String.raw`${TIME}|\d{1,19}`);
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
