import { withoutFrames } from "./frames";

/** Errors put what matters at their two ends, and dumps of objects between. */
const KEPT_AT_EACH_END = 6000;
const LONGEST_DUMP_KEPT = 160;

const ESCAPE = /\\+(u00[\da-f]{2}|["'nrt/])?/gi;
const QUOTE_ENTITY = /&(?:quot|#34|#39|#x27);/g;
/** A chat or a rich-text editor takes an API group for a web address. */
const AUTOLINK = /\[([\w./-]{1,300})\]\(https?:\/\/\1\/?\)/g;
const DUMP_START = /(?<![\w.])[a-z][a-z\d]{0,30}\.[A-Z]\w{1,60}\{|&[A-Z]\w{1,60}\{/g;
const RESPONSE_HEADERS = /^(?:HTTP response headers|Headers): .*$|HTTPHeaderDict\(\{[^}]{0,2000}\}\)/gm;
/** The remedies that the scheduler tried in vain, and a selector as Go prints it. */
const ASIDES = /(?: no new claims to deallocate,)? preemption: .*| \(selector: &LabelSelector\{[^)]{0,1000}\)/;
const PAGE_START = /<!doctype html|<html[\s>]/i;

/** Reduces an error as it was logged to what it says: no escapes, dumps, stack frames, headers or markup. */
export function unwrap(logged: string): string {
  const unescaped = logged.includes("\\") ? logged.replace(ESCAPE, unescapeOne) : logged;
  const quoted = unescaped.includes("&") ? unescaped.replace(QUOTE_ENTITY, '"') : unescaped;
  const plain = quoted.includes("](") ? quoted.replace(AUTOLINK, "$1") : quoted;
  const text = bounded(plain.includes("{") ? withoutDumps(plain) : plain);
  const prose = text.includes("\n") ? withoutFrames(text).replace(RESPONSE_HEADERS, "") : text;
  return (prose.includes("<") ? withoutPage(prose) : prose)
    .replace(ASIDES, "")
    .replace(/-{8,}|[│╷╵]/g, " ")
    .replace(/\s{2,}|[\t\r]/g, (gap) => (gap.includes("\n") ? "\n" : " "))
    .trim();
}

/** Any depth of escaping at once, since each layer only doubles the backslashes. */
function unescapeOne(whole: string, escaped?: string): string {
  if (escaped === undefined) return whole;
  if (escaped.length > 1) return String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
  if (escaped === "n") return "\n";
  return escaped === "r" || escaped === "t" ? " " : /[a-z]/i.test(escaped) ? whole : escaped;
}

function bounded(text: string): string {
  if (text.length <= 2 * KEPT_AT_EACH_END) return text;
  return `${text.slice(0, KEPT_AT_EACH_END)} … ${text.slice(-KEPT_AT_EACH_END)}`;
}

/** Go's `%#v` prints a whole object, whose field names and values would be mistaken for the error's words. */
function withoutDumps(text: string): string {
  let kept = "";
  let from = 0;
  DUMP_START.lastIndex = 0;
  for (let dump = DUMP_START.exec(text); dump; dump = DUMP_START.exec(text)) {
    const inside = DUMP_START.lastIndex;
    const end = closingBrace(text, inside);
    if (end < 0) break;
    if (end - inside > LONGEST_DUMP_KEPT && !/Status(?:Error|Details)?\{$|Error\{$/.test(dump[0])) {
      kept += `${text.slice(from, inside)}…`;
      from = end;
    }
    DUMP_START.lastIndex = end;
  }
  return kept + text.slice(from);
}

function closingBrace(text: string, from: number): number {
  let depth = 1;
  for (let index = from; index < text.length; index++) {
    if (text[index] === "{") depth++;
    else if (text[index] === "}" && --depth === 0) return index;
  }
  return -1;
}

/** Replaces an HTML error page by one sentence: the one that names the URL, else the page's title. */
export function withoutPage(text: string): string {
  const start = text.search(PAGE_START);
  if (start < 0) return text;
  const page = text.slice(start);
  const words = page
    .replace(/<style[\s\S]{0,4000}?<\/style>|<[^<>]{0,400}>/gi, " ")
    .replace(/\s+/g, " ")
    .trim();
  const sentence =
    /The requested URL \S{1,600} was not found on this server/i.exec(words)?.[0] ??
    /<(?:title|h1)>([^<]{1,200})</i.exec(page)?.[1] ??
    words.slice(0, 200);
  const end = /<\/html>/i.exec(page);
  return text.slice(0, start) + sentence + (end ? page.slice(end.index + end[0].length) : "");
}
