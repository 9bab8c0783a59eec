import type { Origin } from "@/lib/model/entry";
import type { Millis } from "@/lib/model/time";
import { mayBeEnvelope, openEnvelope } from "./envelopes";
import { type Contents, originFromLabels } from "./envelopes/envelope";
import { grammarOf } from "./grammars";
import type { Grammar } from "./grammars/grammar";
import { json } from "./grammars/json";
import { MAX_STREAMS } from "./limits";
import { parseRecord } from "./nesting";
import { readPairs } from "./pairs";
import { PREFIXES } from "./prefixes";
import { timestamp } from "./prefixes/timestamp";
import type { RawStamp } from "./timestamps";

/** One pushed line, taken out of its prefixes and envelopes. */
export interface Line {
  raw: string;
  /** The container runtime's time. */
  time: Millis | undefined;
  /** What the program wrote, without its indentation. */
  text: string;
  indent: string;
  /** Whether `indent` is the program's own, after a prefix, and not perhaps that of the whole file. */
  wrapped: boolean;
  /** Absent where the line has no header. */
  grammar: Grammar | undefined;
  /** Tells interleaved writers apart. */
  stream: string;
  origin: Origin | undefined;
  /** From the prefixes and envelopes, innermost first. */
  stamps: RawStamp[] | undefined;
  partial: boolean;
  /** What the runtime was given, for joining to a fragment before it. */
  payload: string;
}

const MAX_LAYERS = 8;
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes start with one
const COLOUR = /\u001b\[[\d;?]{0,40}[a-zA-Z]/g;

export function withoutColour(text: string): string {
  return text.includes("\u001b") ? text.replace(COLOUR, "") : text;
}

function setText(line: Line, text: string): void {
  const start = text.trimStart();
  line.indent = start.length === text.length ? "" : text.slice(0, text.length - start.length);
  line.text = start.trimEnd();
  line.grammar = grammarOf(line.text);
}

function enter(line: Line, { text, stamp, origin, stream, partial }: Contents): void {
  if (typeof stamp === "string" || typeof stamp === "number")
    line.stamps = line.stamps ? [stamp, ...line.stamps] : [stamp];
  if (origin) {
    line.origin = { ...line.origin, ...origin };
    line.stream += `${origin.namespace}/${origin.pod}/${origin.container}`;
  }
  if (stream) {
    line.stream += stream;
    line.payload = text;
  }
  line.wrapped = true;
  line.partial ||= partial === true;
  setText(line, text);
}

function enterEnvelope(line: Line): boolean {
  const record = mayBeEnvelope(line.text) ? parseRecord(line.text) : undefined;
  const contents = record && openEnvelope(record);
  if (contents) enter(line, { ...contents, text: withoutColour(contents.text).replace(/\r?\n$/, "") });
  return contents !== undefined;
}

/** Whether a prefix that could be prose is one. `seen` remembers those that stood before a header. */
function confirm(prefix: string, rest: string, seen: Set<string>): boolean {
  if (seen.has(prefix)) return true;
  const start = rest.trimStart();
  const grammar = grammarOf(start);
  if (!(grammar ? grammar.id !== "command-error" : timestamp.pattern.test(start))) return false;
  if (seen.size >= MAX_STREAMS) seen.clear();
  seen.add(prefix);
  return true;
}

function enterPrefix(line: Line, seen: Set<string>): boolean {
  for (const { pattern, ambiguous } of PREFIXES) {
    const match = pattern.exec(line.text);
    if (!match) continue;
    // Spaces at the end of a fragment are part of the line.
    const rest = line.text.slice(match[0].length);
    const text = match.groups?.partial ? rest + line.raw.slice(line.raw.trimEnd().length) : rest;
    if (ambiguous && !confirm(match[0].trimEnd(), text, seen)) continue;
    const groups = match.groups ?? {};
    const labels = groups.labels
      ? readPairs(groups.labels).fields
      : groups.pod || groups.container
        ? groups
        : undefined;
    const origin = originFromLabels(labels);
    enter(line, { text, stamp: groups.stamp, stream: groups.stream, origin, partial: groups.partial !== undefined });
    return true;
  }
  return false;
}

/** Takes off whatever still wraps the line's text. A fragment is left until it has been joined. */
export function peel(line: Line, seenPrefixes: Set<string>): Line {
  for (let layer = 0; layer < MAX_LAYERS && !line.partial; layer++) {
    const entered = line.grammar ? line.grammar === json && enterEnvelope(line) : enterPrefix(line, seenPrefixes);
    if (!entered) break;
  }
  return line;
}

export function readLine(
  pushed: string,
  time: Millis | undefined,
  seenPrefixes: Set<string>,
  envelope?: Omit<Contents, "text">,
): Line {
  const raw = withoutColour(pushed.charCodeAt(pushed.length - 1) === 0x0d ? pushed.slice(0, -1) : pushed);
  const line: Line = {
    raw,
    time,
    text: raw,
    indent: "",
    wrapped: false,
    grammar: undefined,
    stream: "",
    origin: undefined,
    stamps: undefined,
    partial: false,
    payload: raw,
  };
  if (envelope) enter(line, { ...envelope, text: raw });
  else setText(line, raw);
  return peel(line, seenPrefixes);
}

/** The same line with other text: the fragments joined, or one line of an envelope that holds several. */
export function withText(line: Line, text: string, raw: string): Line {
  const changed = { ...line, raw, partial: false };
  setText(changed, text);
  return changed;
}
