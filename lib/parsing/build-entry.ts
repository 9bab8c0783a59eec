import { isCommand } from "@/lib/model/command";
import { detach } from "@/lib/model/detach";
import type { Entry, Origin } from "@/lib/model/entry";
import { workloadOf } from "@/lib/model/ref";
import type { Block } from "./block";
import type { EntryText } from "./content";
import { type Precedent, recallContent } from "./precedents";
import { type Calendar, resolveTime } from "./timestamps";

/** The entry that was built last, which is the only one that is asked about. */
let latest: { entry: Entry; precedent: Precedent | undefined } | undefined;

/** Known for an entry while it is being emitted, and never for a copy, whose text may have been changed. */
export function precedentOf(entry: Entry): Precedent | undefined {
  return latest?.entry === entry ? latest.precedent : undefined;
}

function rawOf({ first, more }: Block): string {
  if (!more || more.lines.length === 0) return detach(first.raw.trim());
  const margin = first.raw.slice(0, first.raw.length - first.raw.trimStart().length);
  const lines = [first, ...more.lines].map(({ raw }) =>
    raw.slice(raw.startsWith(margin) ? margin.length : 0).trimEnd(),
  );
  return lines.filter(Boolean).join("\n");
}

function textOf(block: Block): EntryText {
  const { first, more } = block;
  const raw = rawOf(block);
  const head = more?.head ?? first.text;
  return {
    grammar: first.grammar,
    raw,
    head: head.length === raw.length && !more?.lines.length ? raw : detach(head),
    // Terraform's box is decoration.
    tail: more?.tail.map((text) => detach(text.replace(/^[│╵] ?/, ""))).filter(Boolean) ?? [],
  };
}

function originOf(written: Origin | undefined, given: Origin | undefined): Origin | undefined {
  // A command has no pod, whatever pod's line it passes on.
  if (!written || isCommand(given)) return given;
  const origin = { ...written, ...given };
  for (const part of ["namespace", "pod", "container"] as const) origin[part] &&= detach(origin[part]);
  if (origin.pod) origin.workload ??= workloadOf(origin.pod);
  return origin;
}

export function buildEntry(block: Block, calendar: Calendar, given: Origin | undefined): Entry {
  const line = block.first;
  const text = textOf(block);
  const { content, precedent } = recallContent(text);
  const origin = originOf(content.origin ? { ...line.origin, ...content.origin } : line.origin, given);
  const entry: Entry = {
    witness: content.witness,
    format: content.format,
    time: line.time ?? resolveTime(line.stamps ? [...content.stamps, ...line.stamps] : content.stamps, calendar),
    level: content.level,
    message: content.message,
    error: content.error,
    continuation: content.continuation,
    fields: content.fields,
    raw: text.raw,
    caller: content.caller,
    controller: content.controller ?? origin?.workload,
    object: content.object,
    objectGuessed: content.objectGuessed,
    objectTerminating: content.objectTerminating,
    attemptId: content.attemptId,
    reason: content.reason,
    series: content.series,
    origin,
    surroundings: undefined,
    position: undefined,
  };
  latest = { entry, precedent };
  return entry;
}
