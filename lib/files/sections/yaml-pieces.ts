/** A YAML parser needs a hundred times the size of its text, so a large document is given to it a piece at a time. */
import { isRecord } from "@/lib/model/json";
import { indentOf } from "./section";

/** What the parser makes of so little dies young, which costs the garbage collector least. */
const LONGEST_PIECE = 4 * 1024;
const KEY = String.raw`(?:[\w./][^\s:#]*(?::[^\s:#]+)*|"[^"\\]*"):`;
const STARTS_ITEM = /^ *- /;
const STARTS_PAIR = new RegExp(`^ *${KEY}(?: |$)`);
const KEY_ALONE = new RegExp(`^ *${KEY}$`);

type Parse = (text: string) => unknown;

/** Gives what `parse` does for the whole text, and throws what it throws. */
export function parseInPieces(text: string, parse: Parse, longest: number = LONGEST_PIECE): unknown {
  if (text.length <= longest) return parse(text);
  try {
    return parseBlock(text, parse, longest);
  } catch {
    // A piece may have an alias whose anchor is in another.
    return parse(text);
  }
}

function parseBlock(text: string, parse: Parse, longest: number): unknown {
  const isList = STARTS_ITEM.test(lineAt(text, 0));
  if (!isList && !STARTS_PAIR.test(lineAt(text, 0))) return parse(text);
  const parts = piecesOf(text, isList ? STARTS_ITEM : STARTS_PAIR, longest).map(({ piece, isOneLargeEntry }) => {
    const first = lineAt(piece, 0);
    const below = piece.slice(first.length + 1);
    if (isOneLargeEntry && isList && startsBlock(first.replace("- ", "  ")))
      return [parseBlock(piece.replace("- ", "  "), parse, longest)];
    if (!(isOneLargeEntry && KEY_ALONE.test(first) && startsBlock(lineAt(below, 0)))) return parse(piece);
    const [key = ""] = Object.keys(parse(first) as object);
    return { [key]: parseBlock(below, parse, longest) };
  });
  if (!parts.every(isList ? Array.isArray : isRecord)) throw new Error("The pieces are not of one collection.");
  return isList ? parts.flat() : Object.fromEntries(parts.flatMap((part) => Object.entries(part as object)));
}

function startsBlock(line: string): boolean {
  return STARTS_ITEM.test(line) || STARTS_PAIR.test(line);
}

function lineAt(text: string, start: number): string {
  const end = text.indexOf("\n", start);
  return text.slice(start, end < 0 ? text.length : end);
}

/** Runs of a collection's entries. One that is longer than a piece may be stands alone. */
function piecesOf(text: string, entryStart: RegExp, longest: number): { piece: string; isOneLargeEntry: boolean }[] {
  const margin = indentOf(lineAt(text, 0));
  const pieces: ReturnType<typeof piecesOf> = [];
  let from = 0;
  const cutAt = (end: number, isOneLargeEntry: boolean): void => {
    if (end > from) pieces.push({ piece: text.slice(from, end), isOneLargeEntry });
    from = end;
  };
  const startsEntry = (line: string): boolean => indentOf(line) === margin && entryStart.test(line);
  for (let start = 0, end = 0; start <= text.length; start = end) {
    do end += lineAt(text, end).length + 1;
    while (end <= text.length && !startsEntry(lineAt(text, end)));
    if (end - from > longest) cutAt(start, false);
    if (end - start > longest) cutAt(end, true);
  }
  cutAt(text.length + 1, false);
  return pieces;
}
