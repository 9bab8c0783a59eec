/**
 * A serial is the part of an error that is new with each attempt: a UUID or a request id, the port that a connection
 * came from, or the suffix that was generated for a child of the object. The rules copy one, but never read it.
 */
import { isRecord } from "@/lib/model/json";
import type { Ref } from "@/lib/model/ref";

const ID = String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{16,64}`;
const SOURCE_PORT = String.raw`(?<=\d:)\d{5}(?=->)`;
const SUFFIX = String.raw`(?<=\w-)(?:\d{4,10}|(?=[a-z]{0,4}\d)[b-df-hj-np-tv-xz\d]{5})`;
const SERIAL = new RegExp(String.raw`\b(?:${ID}|(${SUFFIX})|${SOURCE_PORT})\b`, "g");

/** Each only once. The rules do compare names with the object's, so what could settle that is no serial. */
export function serialsIn(text: string, object: Ref | undefined): string[] {
  const serials = new Set<string>();
  for (const { 0: serial, 1: suffix, index } of text.matchAll(SERIAL)) {
    if (suffix && !(object && text.startsWith(`"${object.name}-${suffix}"`, index - object.name.length - 2))) continue;
    if (!(object && isTiedTo(object, serial))) serials.add(serial);
  }
  return [...serials];
}

function isTiedTo({ name, namespace = "" }: Ref, serial: string): boolean {
  return name.includes(serial) || namespace.includes(serial) || serial.includes(name);
}

/** A copy of a text, or of a record of texts, with other serials in the place of some. */
export function withSerials<Value>(value: Value, from: string[], to: string[]): Value {
  if (typeof value === "string") {
    if (!from.some((serial) => value.includes(serial))) return value;
    return value.replace(SERIAL, (serial) => to[from.indexOf(serial)] ?? serial) as Value;
  }
  if (Array.isArray(value)) return value.map((item) => withSerials(item, from, to)) as Value;
  if (!isRecord(value)) return value;
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) copy[key] = withSerials(copy[key], from, to);
  return copy as Value;
}

/** What is left of a serial in the key of a statement: which one it is, how long, and whether it is a number. */
export function blankFor(serial: string, index: number): string {
  return `\0${index}${/\D/.test(serial) ? "x" : "#"}${serial.length}`;
}

/** A serial of the same form that differs in every character. In an id, letters and digits change places too. */
export function opposite(serial: string): string {
  if (serial.length < 16) return serial.replace(/\d/g, otherDigit).replace(/[a-z]/g, otherConsonant);
  return serial.replace(/\w/g, (character) => (/\d/.test(character) ? "c" : "7"));
}

const otherDigit = (digit: string): string => (digit === "7" ? "3" : "7");
const otherConsonant = (letter: string): string => (letter === "q" ? "z" : "q");
