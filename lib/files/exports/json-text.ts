/** What can be told of JSON from its text alone, which may be cut off or hold several values. */
import { parseRecord, scanNesting, startNesting } from "@/lib/parsing/nesting";
import { isLogLine } from "./columns";

const PROBE_LENGTH = 16 * 1024;
const OWN_FIELD = String.raw`"(?:msg|message|level|severity|kind|apiVersion|error)": ?[^\s[{]`;
const IS_OWN_FIELD = new RegExp(OWN_FIELD, "y");
const LIST_FIRST = new RegExp(String.raw`^\s{0,40}\{(?:(?!${OWN_FIELD})[^]){0,1000}?[^\\]": ?\[\s{0,80}(?:[{["\]]|$)`);
const LIST_OF_TEXTS = /^\s{0,40}\[[\s[]{0,80}["\d]/;
const STRING_OR_BRACKET = /"((?:[^"\\]|\\.)*)"?|[{}[\]]/g;
const RECORD_START = /^\[?\{"/;
const JOINT = /\}\]?\s?\[?\{/;

/** Whether the outermost record has a field that only a program's own line or an object has. */
function hasOwnField(start: string): boolean {
  let depth = 0;
  for (const { 0: token, 1: quoted, index } of start.matchAll(STRING_OR_BRACKET)) {
    IS_OWN_FIELD.lastIndex = index;
    if (quoted === undefined) depth += "{[".includes(token) ? 1 : -1;
    else if (depth === 1 && IS_OWN_FIELD.test(start)) return true;
  }
  return false;
}

function quotesLogLine(start: string): boolean {
  return [...start.matchAll(STRING_OR_BRACKET)].some(([, quoted]) => isLogLine(quoted?.replaceAll('\\"', '"')));
}

/** Whether text starts as a store's answer does: with a list, and with no field of a program's own line around it. */
export function startsExport(text: string): boolean {
  const start = text.slice(0, PROBE_LENGTH);
  return LIST_FIRST.test(start) ? !hasOwnField(start) : LIST_OF_TEXTS.test(start) && quotesLogLine(start);
}

/** Whether JSON that does not parse held other lines. A program's own line is read as far as it goes. */
export function isBrokenExport(text: string): boolean {
  const start = text.slice(0, PROBE_LENGTH);
  if (hasOwnField(start)) return false;
  if (quotesLogLine(start)) return true;
  // A response's body in a log is whole, and has the rest of its entry after it.
  return LIST_FIRST.test(start) && !parseRecord(text.slice(0, scanNesting(startNesting(), text, 0, true)));
}

/** The records of a line in which they follow one another with no line break, as Firehose writes them. */
export function joinedRecords(line: string): string[] | undefined {
  if (!RECORD_START.test(line) || !JOINT.test(line.slice(line.indexOf("}")))) return undefined;
  const records: string[] = [];
  for (let from = 0; from < line.length; ) {
    const end = scanNesting(startNesting(), line, from, true);
    records.push(line.slice(from, end).trim());
    from = end;
  }
  const given = records.filter(Boolean);
  return given.length > 1 && given.every((record) => /^\[?\{/.test(record)) ? given : undefined;
}
