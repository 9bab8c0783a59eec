import { describeRef } from "@/lib/model/ref";
import { createObjectSearch } from "@/lib/model/search";
import type { LiveLine } from "@/lib/model/views";

/** The parsed form of a line: its object, and then its words. */
export function shownParts({ object, message, error, isMessageStock }: LiveLine): [object: string, words: string] {
  const words = [!isMessageStock && message, error].filter(Boolean).join(": ");
  return [object ? `${describeRef(object)} ` : "", words];
}

export type Stretch = [start: number, end: number];

export interface LineSearch {
  /** Whether the phrase is in the line as it is shown, parsed or raw, or spells the line's object. */
  matches(line: LiveLine): boolean;
  /** What to highlight in a form of the line that begins with `objectLength` characters of its object. */
  stretchesIn(text: string, line: LiveLine, objectLength: number): Stretch[];
}

export function createLineSearch(query: string): LineSearch | undefined {
  if (query.trim() === "") return undefined;
  const phrase = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"), "gi");
  const isObject = createObjectSearch(query);
  const spellsObject = ({ object }: LiveLine): boolean => object !== undefined && isObject(object);
  return {
    matches: (line) =>
      line.raw.search(phrase) >= 0 || shownParts(line).join("").search(phrase) >= 0 || spellsObject(line),
    stretchesIn(text, line, objectLength) {
      const found = Array.from(text.matchAll(phrase), ({ index, 0: match }): Stretch => [index, index + match.length]);
      return found.length === 0 && objectLength > 0 && spellsObject(line) ? [[0, objectLength - 1]] : found;
    },
  };
}
