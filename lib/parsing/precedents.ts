/**
 * A log says the same thing again and again, with only its times, ids and long numbers changed. Those are its slots.
 * An entry that differs from a precedent only there is not parsed: its slots are put into the precedent's content.
 */
import { isDeepStrictEqual } from "node:util";
import { BoundedMap } from "@/lib/model/bounded-map";
import { type Stencil, stencilOf } from "@/lib/model/stencil";
import { type Content, type EntryText, readContent } from "./content";
import { CLOCK, standingAlone, TIME, UUID } from "./varying";

/** Stands for all entries that differ only in their slots. */
export interface Precedent {
  /** Absent where the content depends on a slot's value, so that each entry has to be parsed. */
  readonly stencil: Stencil<Content> | undefined;
}

const LONGEST_TEXT = 16_384;
const MOST_SLOTS = 64;
const MOST_BYTES = 16_000_000;
const BYTES = { perKey: 100, perPrecedent: 1500 };

/** A shorter number may be a level or a count that is read. One with a leading zero is not JSON. */
const LONG_NUMBER = String.raw`(?!0\d)(?:\d{1,19}\.\d{3,18}|\d{5,19})`;
const SLOT = new RegExp(
  String.raw`\b(?=[\da-f][\da-f.:]{4}|2\d{3}-)(${UUID}|${standingAlone(`${TIME}|${CLOCK}|${LONG_NUMBER}`)})`,
);

/** Many texts never come again, so a precedent is made only at the second. */
const SEEN_ONCE = "seen once";

/** Parsing is a pure function, so all logs share these. */
const precedents = new BoundedMap<string, Precedent | typeof SEEN_ONCE>(MOST_BYTES, (key, known) =>
  known === SEEN_ONCE ? BYTES.perKey + key.length : BYTES.perPrecedent + 3 * key.length,
);

/** Gives what `readContent` does. Contents of one precedent share their parts, so they must not be changed. */
export function recallContent(text: EntryText): { content: Content; precedent?: Precedent } {
  if (text.raw.length > LONGEST_TEXT) return { content: readContent(text) };
  // The fixed texts are at the even places, and the slots between them.
  const parts = text.raw.split(SLOT);
  if (parts.length > 2 * MOST_SLOTS) return { content: readContent(text) };
  const slots = parts.filter((_, index) => index % 2 === 1);
  const key = keyOf(text, parts, slots);
  const known = precedents.get(key);
  if (known && known !== SEEN_ONCE) return { content: known.stencil?.(slots) ?? readContent(text), precedent: known };

  const content = readContent(text);
  const precedent = known && { stencil: provenStencil(text, parts, slots, content) };
  precedents.set(key, precedent ?? SEEN_ONCE);
  return { content, precedent };
}

/** What is left of a slot is its length, its form, and which earlier slot it repeats. */
function keyOf({ grammar, head, tail }: EntryText, parts: string[], slots: string[]): string {
  let key = `${grammar?.id} ${head.length} ${tail.length} ${parts[0]}`;
  for (const [index, slot] of slots.entries()) {
    const form = String.fromCharCode(0, slot.length, slots.indexOf(slot), slot.indexOf(".") + 1, slot.indexOf(":") + 1);
    key += form + parts[2 * index + 2];
  }
  return key;
}

/** Parses the text with stand-ins in its slots, to see where each goes. That holds if it also gives the real content. */
function provenStencil(text: EntryText, parts: string[], slots: string[], real: Content): Stencil<Content> | undefined {
  const standIns = slots.map((slot) => standInFor(slot, slots.indexOf(slot)));
  const trial = withRaw(text, parts.map((part, index) => (index % 2 ? standIns[index >> 1] : part)).join(""));
  const stencil = trial && contentStencil(readContent(trial), standIns);
  return stencil && isDeepStrictEqual(stencil(slots), real) ? stencil : undefined;
}

/** Slots go only into these parts. Naming them lets V8 copy the rest at once, which a general stencil cannot. */
function contentStencil(content: Content, standIns: string[]): Stencil<Content> {
  const of = <Part>(part: Part): Stencil<Part> => stencilOf(part, standIns);
  const [stamps, fields, object] = [of(content.stamps), of(content.fields), of(content.object)];
  const [message, error, continuation] = [of(content.message), of(content.error), of(content.continuation)];
  const attemptId = of(content.attemptId);
  return (slots) => {
    const filled = { ...content };
    filled.stamps = stamps(slots);
    filled.message = message(slots);
    filled.error = error(slots);
    filled.continuation = continuation(slots);
    filled.fields = fields(slots);
    filled.object = object(slots);
    filled.attemptId = attemptId(slots);
    return filled;
  };
}

/**
 * Of the slot's form, and unlike any other. So that the trial shows what could depend on its value, a UUID starts with a
 * letter where the real one does not, and a fraction ends in a zero, which is lost if it is read and printed again.
 */
function standInFor(slot: string, index: number): string {
  const first = /^\d\w{7}-/.test(slot) ? "a" : "2";
  const digits = first + String(index).padStart(2, "0");
  let at = 0;
  return slot.replace(/[\da-f]/g, () => digits[at++] ?? "7").replace(/(?<=\.\d*)7$/, "0");
}

/** The same stretches of another raw text of equal length. Undefined where an envelope or wrapping has altered them. */
function withRaw({ grammar, raw: original, head, tail }: EntryText, raw: string): EntryText | undefined {
  const stretches: string[] = [];
  let end = 0;
  for (const stretch of [head, ...tail]) {
    const start = original.indexOf(stretch, end);
    if (start < 0) return undefined;
    end = start + stretch.length;
    stretches.push(raw.slice(start, end));
  }
  return { grammar, raw, head: stretches[0] ?? "", tail: stretches.slice(1) };
}
