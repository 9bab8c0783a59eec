import { isRecord } from "@/lib/model/json";
import { MAX_JSON_DEPTH } from "./limits";

/** Where a scan of JSON-like text stands, so that it can go on with the next line. */
export interface Nesting {
  depth: number;
  deepest: number;
  quoted: boolean;
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;

export function startNesting(): Nesting {
  return { depth: 0, deepest: 0, quoted: false };
}

/** Follows brackets and quotes. With `untilClosed`, stops after the outermost bracket closes. Returns where it stopped. */
export function scanNesting(state: Nesting, text: string, from = 0, untilClosed = false): number {
  for (let at = from; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === BACKSLASH) at++;
    else if (code === QUOTE) state.quoted = !state.quoted;
    else if (state.quoted) continue;
    else if (code === 0x7b || code === 0x5b) state.deepest = Math.max(state.deepest, ++state.depth);
    else if ((code === 0x7d || code === 0x5d) && --state.depth <= 0 && untilClosed) return at + 1;
  }
  return text.length;
}

export function isTooDeep(text: string): boolean {
  // Counting brackets natively is far cheaper than the scan, and nearly always settles it.
  let brackets = 0;
  for (const bracket of "{[") {
    for (let at = text.indexOf(bracket); at >= 0 && brackets <= MAX_JSON_DEPTH; at = text.indexOf(bracket, at + 1)) {
      brackets++;
    }
  }
  if (brackets <= MAX_JSON_DEPTH) return false;
  const state = startNesting();
  scanNesting(state, text);
  return state.deepest > MAX_JSON_DEPTH;
}

export function parseRecord(text: string): Record<string, unknown> | undefined {
  if (!text.endsWith("}") || isTooDeep(text)) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
