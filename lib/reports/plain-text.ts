// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it finds
const TERMINAL_SEQUENCE = /\u001b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\][^\u0007\u001b\n]{0,2048}(?:\u0007|\u001b\\))/g;
const LINE_BREAK = /\r\n|[\u2028\u2029]/g;
/** Controls but tab and newline, bidirectional overrides, zero-width and tag characters, and what XML forbids. */
const INVISIBLE = /(?![\t\n])[\p{Cc}\p{Cf}\p{Cs}\ufffe\uffff]/gu;

/** Drops whatever could move a cursor, reorder a line or hide text from its reader. */
export function plainText(text: string): string {
  return text.replace(TERMINAL_SEQUENCE, "").replace(LINE_BREAK, "\n").replace(INVISIBLE, "");
}

export function oneLine(text: string): string {
  return plainText(text).replace(/\s+/g, " ").trim();
}

/** At most `limit` UTF-16 units, never ending in half a character. */
export function truncate(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/\p{Cs}$/u, "")}…`;
}
