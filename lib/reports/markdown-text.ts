import { oneLine, plainText } from "./plain-text";

/** Words that are safe as they are. Any other could be markup, a link, a mention, an emoji or an issue's number. */
const PLAIN_WORD = /^["'(]*(?:[\p{L}\p{N}×·…—→]+(?:[-'’,][\p{L}\p{N}]+)*)?["')]*[.,;:?!]?$/u;
const REFERENCE = /^\W*(?:gh-\d+|[\da-f]{7,40})\W*$/i;
const LIST_MARKER = /^\d+[.)]$/;
const PUNCTUATED = /^(["'(]*)(.+?)(["').,;:]*)$/;
/** In straight quotes it may quote a name in turn. */
const QUOTATION = /`[^`]{1,1000}`|“[^”]{1,1000}”|"(?:[^"]|(?<=[ =(\\])"[^" ]{0,250}"){1,1000}"|'[^']{1,1000}'/;
const PIECE = new RegExp(`(?<before>\\(?)(?<quotation>${QUOTATION.source})(?<after>[).,;:?]{0,3})(?= |$)|\\S+`, "g");

function backticksAround(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}

export function codeSpan(text: string): string {
  const line = oneLine(text);
  if (!line) return "";
  const ticks = backticksAround(line, 1);
  const padding = line.startsWith("`") || line.endsWith("`") ? " " : "";
  return ticks + padding + line + padding + ticks;
}

export function codeBlock(text: string, language: string): string {
  const body = plainText(text).trimEnd();
  const fence = backticksAround(body, 3);
  return `${fence}${language}\n${body}\n${fence}`;
}

function isPlain(word: string): boolean {
  return PLAIN_WORD.test(word) && !REFERENCE.test(word);
}

/**
 * A sentence that may hold log text. GitHub finds mentions and links after it has undone backslash escapes, and leaves
 * only code alone, so each doubtful word becomes code. A quotation with such a word in it becomes code as a whole.
 */
export function prose(text: string): string {
  const pieces = Array.from(oneLine(text).matchAll(PIECE), ({ 0: piece, groups = {}, index }) => {
    const { before = "", quotation, after = "" } = groups;
    if (quotation) {
      const [open, inside, close] = [quotation[0], quotation.slice(1, -1), quotation.at(-1)];
      if (open === "`") return before + codeSpan(inside.trim() || quotation) + after;
      return inside.split(" ").every(isPlain) ? piece : before + open + codeSpan(inside) + close + after;
    }
    if (isPlain(piece) && !(index === 0 && LIST_MARKER.test(piece))) return piece;
    const [, opening = "", core = piece, closing = ""] = (piece.length < 500 && PUNCTUATED.exec(piece)) || [];
    return opening + codeSpan(core) + closing;
  });
  return pieces.join(" ");
}
