import type { Entry } from "@/lib/model/entry";
import { openEnvelope } from "./envelopes";
import { grammarOf } from "./grammars";
import type { Grammar, Parsed } from "./grammars/grammar";
import { json } from "./grammars/json";
import { parsePlain } from "./grammars/plain";
import { type Identified, identify } from "./identity/identify";
import { type Line, readLine } from "./line";
import { parseRecord } from "./nesting";
import { UNMISTAKABLE_HEADER } from "./prefixes/other-tool";
import type { RawStamp } from "./timestamps";

/** The text of one entry. */
export interface EntryText {
  grammar: Grammar | undefined;
  raw: string;
  /** What the program wrote: the line that the grammar reads, and those below it. */
  head: string;
  tail: string[];
}

/** All that an entry's text says, wherever and whenever it was read. */
export interface Content extends Identified, Pick<Entry, "format" | "series" | "origin"> {
  /** Innermost first. */
  stamps: RawStamp[];
}

const ENVELOPE_KEYS = ["log", "line", "textPayload", "jsonPayload"];

function parseWith(grammar: Grammar | undefined, text: string): Parsed {
  const header = grammar?.header.exec(text);
  return grammar && header ? grammar.parse(text, header) : parsePlain(text);
}

type InnerLine = Pick<Line, "text" | "grammar" | "origin"> & { stamps: RawStamp[] };

/** The line inside this one: an envelope that its first key did not give away, or klog passed on through logrus. */
function innerLine({ grammar, head }: EntryText, parsed: Parsed): InnerLine | undefined {
  const mayWrap = grammar === json && ENVELOPE_KEYS.some((key) => parsed.fields?.[key] !== undefined);
  // An item that was copied out of a list may keep its comma.
  const record = mayWrap ? parseRecord(head.endsWith(",") ? head.slice(0, -1) : head) : undefined;
  const contents = record && openEnvelope(record);
  if (!contents && (parsed.error || !UNMISTAKABLE_HEADER.test(parsed.message) || parsed.message === head))
    return undefined;
  const { text, stamps = [] } = readLine((contents?.text ?? parsed.message).trimEnd(), undefined, new Set());
  const { stamp, origin } = { stamp: parsed.stamp, ...contents };
  const isStamp = typeof stamp === "string" || typeof stamp === "number";
  return { text, grammar: grammarOf(text), origin, stamps: isStamp ? [...stamps, stamp] : stamps };
}

export function readContent(text: EntryText): Content {
  const outer = parseWith(text.grammar, text.head);
  const inner = innerLine(text, outer);
  const parsed = inner ? parseWith(inner.grammar, inner.text) : outer;
  const tail = [...text.tail];
  if (!parsed.message && !parsed.error && tail.length > 0) parsed.message = tail.shift()?.trim() ?? "";
  if (parsed.continuation) tail.unshift(parsed.continuation);
  const stamps = inner?.stamps ?? [];
  const content: Content = {
    witness: parsed.witness ?? "log",
    format: (inner ?? text).grammar?.id ?? "plain",
    stamps: parsed.stamp === undefined ? stamps : [parsed.stamp, ...stamps],
    level: parsed.level ?? null,
    message: parsed.message,
    error: parsed.error,
    continuation: tail.length > 0 ? tail.join("\n") : undefined,
    fields: parsed.fields ?? {},
    caller: parsed.caller,
    controller: parsed.controller,
    object: parsed.object,
    objectGuessed: undefined,
    objectTerminating: undefined,
    attemptId: undefined,
    reason: parsed.reason,
    series: parsed.series,
    origin: inner?.origin,
  };
  identify(content, parsed.logger, text.raw);
  return content;
}
