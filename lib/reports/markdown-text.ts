import { oneLine, plainText } from "./plain-text";

/** Words that are safe as they are. Any other could be markup, a link, a mention, an emoji or an issue's number. */
const PLAIN_WORD = /^["'(]*(?:[\p{L}\p{N}×·…]+(?:[-',][\p{L}\p{N}]+)*)?["')]*[.,;:?]?$/u;
const REFERENCE = /^\W*(?:gh-\d+|[\da-f]{7,40})\W*$/i;
const LIST_MARKER = /^\d+[.)]$/;
const PUNCTUATED = /^(["'(]*)(.+?)(["').,;:]*)$/;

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

/**
 * A sentence that may hold log text. GitHub finds mentions and links after it has undone backslash escapes, and leaves
 * only code alone, so each doubtful word becomes code.
 */
export function prose(text: string): string {
  return oneLine(text)
    .split(" ")
    .map((word, index) => {
      if (PLAIN_WORD.test(word) && !REFERENCE.test(word) && !(index === 0 && LIST_MARKER.test(word))) return word;
      const [, before = "", core = word, after = ""] = (word.length < 500 && PUNCTUATED.exec(word)) || [];
      return before + codeSpan(core) + after;
    })
    .join(" ");
}
