/** A YAML parser needs a hundred times the size of its text, so a large document is given to it a piece at a time. */
import { isRecord } from "@/lib/model/json";
import { indentOf } from "./section";

const LONGEST_PIECE = 32 * 1024;
const KEY = String.raw`(?:[\w./][^\s:#]*(?::[^\s:#]+)*|"[^"\\]*"):`;
const STARTS_ITEM = /^ *- /;
const STARTS_PAIR = new RegExp(`^ *${KEY}(?: |$)`);
const KEY_ALONE = new RegExp(`^ *${KEY}$`);

type Parse = (text: string) => unknown;

/** Gives what `parse` does for the whole text, and throws what it throws. */
export function parseInPieces(text: string, parse: Parse, longest: number = LONGEST_PIECE): unknown {
  if (text.length <= longest) return parse(text);
  try {
    return parseBlock(text.split("\n"), parse, longest);
  } catch {
    // A piece may have an alias whose anchor is in another.
    return parse(text);
  }
}

function parseBlock(lines: string[], parse: Parse, longest: number): unknown {
  const isList = STARTS_ITEM.test(lines[0] ?? "");
  if (!isList && !STARTS_PAIR.test(lines[0] ?? "")) return parse(lines.join("\n"));
  const parts = piecesOf(lines, isList ? STARTS_ITEM : STARTS_PAIR, longest).map(({ piece, isOneLargeEntry }) => {
    const [first = "", second = ""] = piece;
    const unmarked = first.replace("- ", "  ");
    if (isOneLargeEntry && isList && startsBlock(unmarked))
      return [parseBlock(piece.with(0, unmarked), parse, longest)];
    if (!(isOneLargeEntry && KEY_ALONE.test(first) && startsBlock(second))) return parse(piece.join("\n"));
    const [key = ""] = Object.keys(parse(first) as object);
    return { [key]: parseBlock(piece.slice(1), parse, longest) };
  });
  if (!parts.every(isList ? Array.isArray : isRecord)) throw new Error("The pieces are not of one collection.");
  return isList ? parts.flat() : Object.fromEntries(parts.flatMap((part) => Object.entries(part as object)));
}

function startsBlock(line: string): boolean {
  return STARTS_ITEM.test(line) || STARTS_PAIR.test(line);
}

/** Runs of a collection's entries. One that is longer than a piece may be stands alone. */
function piecesOf(
  lines: string[],
  entryStart: RegExp,
  longest: number,
): { piece: string[]; isOneLargeEntry: boolean }[] {
  const margin = indentOf(lines[0] ?? "");
  const pieces: ReturnType<typeof piecesOf> = [];
  let [from, length] = [0, 0];
  const cutAt = (end: number, isOneLargeEntry: boolean): void => {
    if (end > from) pieces.push({ piece: lines.slice(from, end), isOneLargeEntry });
    [from, length] = [end, 0];
  };
  const startsEntry = (line = ""): boolean => indentOf(line) === margin && entryStart.test(line);
  for (let start = 0, end = 0; start < lines.length; start = end) {
    let size = 0;
    do size += lines[end++]?.length ?? 0;
    while (end < lines.length && !startsEntry(lines[end]));
    if (length + size > longest) cutAt(start, false);
    length += size;
    if (size > longest) cutAt(end, true);
  }
  cutAt(lines.length, false);
  return pieces;
}
