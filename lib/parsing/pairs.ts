import { parseRecord, scanNesting, startNesting } from "./nesting";
import { readQuoted } from "./quoted";

type Fields = Record<string, unknown>;

const EQUALS_KEY = /(?:"([^"\n]{1,100})"|([\w@][\w./@-]{0,99}))=/y;
const COLON_KEY = /"([^"\n]{1,100})"\s{0,9}:\s{0,9}/y;
const EQUALS_BARE = /\S*/y;
const COLON_BARE = /[^,}\s]*/y;
const SEPARATOR = /[\s,{]*/y;
const BLOCK_END = /\n ?>(?= |$)/g;
const FIRST_PAIR = /(?:^|\s)(?:"[\w./ -]{1,60}"|[A-Za-z][\w./-]{0,60})=/;

function endOf(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : from;
}

/** klog writes a value with line breaks as `key=<`, the lines indented by a tab, and ` >`. */
function readBlock(text: string, start: number): { value: string; end: number } {
  BLOCK_END.lastIndex = start;
  const close = BLOCK_END.exec(text);
  const body = text.slice(start + 2, close?.index);
  return { value: body.replace(/^(?:\t| {1,8})/gm, ""), end: close ? BLOCK_END.lastIndex : text.length };
}

function readValue(text: string, start: number, bare: RegExp): { value: unknown; end: number } {
  const first = text[start];
  if (first === '"') return readQuoted(text, start);
  if (first === "<" && text[start + 1] === "\n") return readBlock(text, start);
  const bracketed = first === "{" || first === "[";
  const end = bracketed ? scanNesting(startNesting(), text, start, true) : endOf(bare, text, start);
  const value = text.slice(start, end);
  return { value: (/^\{\s*"/.test(value) && parseRecord(value)) || value, end };
}

function scan(text: string, from: number, key: RegExp, bare: RegExp): { fields: Fields; loose: string } {
  const fields: Fields = {};
  const loose: string[] = [];
  let at = endOf(SEPARATOR, text, from);
  while (at < text.length) {
    key.lastIndex = at;
    const match = key.exec(text);
    if (match) {
      const name = match[1] ?? match[2] ?? "";
      const { value, end } = readValue(text, key.lastIndex, bare);
      // Loggers put the reconciled object's keys first, and authors repeat them for something else.
      if (!(name in fields)) fields[name] = value;
      at = end;
    } else {
      const end = Math.max(endOf(bare, text, at), at + 1);
      loose.push(text.slice(at, end));
      at = end;
    }
    at = endOf(SEPARATOR, text, at);
  }
  return { fields, loose: loose.join(" ") };
}

/** Reads `key=value`, `key="value"` and klogr's `"key"="value"`. Words that belong to no pair are `loose`. */
export function readPairs(text: string, from = 0): { fields: Fields; loose: string } {
  return scan(text, from, EQUALS_KEY, EQUALS_BARE);
}

/** Reads a JSON object, or as many of its keys as survive where it was cut or mangled. */
export function readJsonFields(text: string): Fields {
  return parseRecord(text) ?? scan(text, 0, COLON_KEY, COLON_BARE).fields;
}

/** Splits `some prose key=value key=value`. Prose that merely contains an equals sign stays whole. */
export function splitTrailingPairs(text: string): { message: string; fields: Fields } {
  const start = text.includes("=") ? text.search(FIRST_PAIR) : -1;
  if (start < 0) return { message: text, fields: {} };
  const { fields, loose } = readPairs(text, start);
  const message = text.slice(0, start).trimEnd();
  return { message: loose || /[:,]$/.test(message) ? text : message, fields };
}
