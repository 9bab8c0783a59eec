const ESCAPE = /\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([ntr"'\\/]))/g;
const CONTROLS: Record<string, string> = { n: "\n", t: "\t", r: "\r" };
const AFTER_VALUE = /[\s,}=:\]]/;

/** Undoes one level of Go's or JSON's escaping, and leaves unknown escapes as they are. */
function unescapeOnce(text: string): string {
  if (!text.includes("\\")) return text;
  if (!/\\[^"]/.test(text)) return text.replaceAll('\\"', '"');
  return text.replace(ESCAPE, (_all, unicode?: string, byte?: string, plain = "") => {
    const hex = unicode ?? byte;
    return hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (CONTROLS[plain] ?? plain);
  });
}

function nextQuote(text: string, from: number): number {
  for (let at = text.indexOf('"', from); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at;
    while (text.charCodeAt(before - 1) === 0x5c) before--;
    if ((at - before) % 2 === 0) return at;
  }
  return -1;
}

/**
 * Reads the string that opens at `start`. It may be cut off, or have lost the backslashes of its inner quotes, as
 * happens when a log is pasted into Markdown.
 */
export function readQuoted(text: string, start: number): { value: string; end: number } {
  let close = nextQuote(text, start + 1);
  while (close >= 0 && close + 1 < text.length && !AFTER_VALUE.test(text.charAt(close + 1))) {
    const innerClose = nextQuote(text, close + 1);
    if (innerClose < 0) break;
    close = nextQuote(text, innerClose + 1);
  }
  const end = close < 0 ? text.length : close;
  return { value: unescapeOnce(text.slice(start + 1, end)), end: Math.min(end + 1, text.length) };
}
