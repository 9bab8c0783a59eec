import type { Entry } from "@/lib/model/entry";
import type { Millis } from "@/lib/model/time";
import { buildEntry } from "./build-entry";
import { readLine } from "./line";

/** Reads one line by itself. Without `time` or `now`, a line that names no year has no time. */
export function parseLine(text: string, time?: Millis, now?: Millis): Entry {
  const first = readLine(text, time, new Set());
  return buildEntry({ first, wanted: true, more: undefined }, { neighbour: () => undefined, now }, undefined);
}
