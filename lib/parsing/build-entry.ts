import { isCommand } from "@/lib/model/command";
import type { Entry, Origin } from "@/lib/model/entry";
import { workloadOf } from "@/lib/model/ref";
import type { Block } from "./block";
import { openEnvelope } from "./envelopes";
import { grammarOf } from "./grammars";
import type { Grammar, Parsed } from "./grammars/grammar";
import { json } from "./grammars/json";
import { parsePlain } from "./grammars/plain";
import { identify } from "./identity/identify";
import { enter, type Line, readLine } from "./line";
import { parseRecord } from "./nesting";
import { UNMISTAKABLE_HEADER } from "./prefixes/other-tool";
import { type Calendar, resolveTime } from "./timestamps";

const ENVELOPE_KEYS = ["log", "line", "textPayload", "jsonPayload"];

/** V8 keeps a whole chunk of a file alive for as long as any slice of it is kept. */
export function detach(text: string): string {
  return ` ${text}`.slice(1);
}

function parseWith(grammar: Grammar | undefined, text: string): Parsed {
  const header = grammar?.header.exec(text);
  return grammar && header ? grammar.parse(text, header) : parsePlain(text);
}

/** The line inside this one: an envelope that its first key did not give away, or klog passed on through logrus. */
function innerLine(line: Line, text: string, parsed: Parsed): Line | undefined {
  const mayWrap = line.grammar === json && ENVELOPE_KEYS.some((key) => parsed.fields?.[key] !== undefined);
  // An item that was copied out of a list may keep its comma.
  const record = mayWrap ? parseRecord(text.endsWith(",") ? text.slice(0, -1) : text) : undefined;
  const contents = record && openEnvelope(record);
  if (!contents && (parsed.error || !UNMISTAKABLE_HEADER.test(parsed.message) || parsed.message === text))
    return undefined;
  const inner = readLine((contents?.text ?? parsed.message).trimEnd(), line.time, new Set());
  const outer = { ...line };
  enter(outer, { stamp: parsed.stamp, ...contents, text: "" });
  const stamps = [...(inner.stamps ?? []), ...(outer.stamps ?? [])];
  return { ...inner, stamps, origin: outer.origin, grammar: grammarOf(inner.text) };
}

function rawOf({ first, more }: Block): string {
  if (!more || more.lines.length === 0) return detach(first.raw.trim());
  const margin = first.raw.slice(0, first.raw.length - first.raw.trimStart().length);
  const lines = [first, ...more.lines].map(({ raw }) =>
    raw.slice(raw.startsWith(margin) ? margin.length : 0).trimEnd(),
  );
  return lines.filter(Boolean).join("\n");
}

function originOf(line: Line, given: Origin | undefined): Origin | undefined {
  // A command has no pod, whatever pod's line it passes on.
  if (!line.origin || isCommand(given)) return given;
  const origin = { ...line.origin, ...given };
  for (const part of ["namespace", "pod", "container"] as const) origin[part] &&= detach(origin[part]);
  if (origin.pod) origin.workload ??= workloadOf(origin.pod);
  return origin;
}

/** Terraform's box is decoration. */
function tailOf({ more }: Block): string[] {
  return more?.tail.map((text) => text.replace(/^[│╵] ?/, "")).filter(Boolean) ?? [];
}

export function buildEntry(block: Block, calendar: Calendar, origin: Origin | undefined): Entry {
  const raw = rawOf(block);
  let line = block.first;
  const head = block.more?.head ?? line.text;
  const text = head.length === raw.length && !block.more?.lines.length ? raw : detach(head);
  let parsed = parseWith(line.grammar, text);
  const inner = innerLine(line, text, parsed);
  if (inner) {
    line = inner;
    parsed = parseWith(inner.grammar, inner.text);
  }
  const tail = tailOf(block);
  if (!parsed.message && !parsed.error && tail.length > 0) parsed.message = detach(tail.shift()?.trim() ?? "");
  if (parsed.continuation) tail.unshift(parsed.continuation);
  const stamps = line.stamps ?? [];
  const entry: Entry = {
    witness: parsed.witness ?? "log",
    format: line.grammar?.id ?? "plain",
    time: line.time ?? resolveTime(parsed.stamp === undefined ? stamps : [parsed.stamp, ...stamps], calendar),
    level: parsed.level ?? null,
    message: parsed.message,
    error: parsed.error,
    continuation: tail.length > 0 ? detach(tail.join("\n")) : undefined,
    fields: parsed.fields ?? {},
    raw,
    caller: parsed.caller,
    controller: parsed.controller,
    object: parsed.object,
    objectGuessed: undefined,
    attemptId: undefined,
    reason: parsed.reason,
    series: parsed.series,
    origin: originOf(line, origin),
    surroundings: undefined,
    position: undefined,
  };
  identify(entry, parsed.logger);
  return entry;
}
