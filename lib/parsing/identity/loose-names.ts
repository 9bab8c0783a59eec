import { NAME, NAMESPACE } from "@/lib/kube/names";
import type { Ref } from "@/lib/model/ref";
import { DEPENDENCIES, refOfKind, spokenKind } from "./kinds";
import { makeRef, UID } from "./names";

const KEY = `(?<namespace>${NAMESPACE})`;
const OWN_NAME = `(?<name>${NAME})`;

/** A name and its namespace, written with something other than a slash between them. */
const PAIRS = [
  // Go's `%v` of a NamespacedName
  String.raw`\b(?:sync|reconcil|process|handl)\w{0,6} (?:\w{1,40} )?\{${KEY} ${OWN_NAME}\}`,
  String.raw` \[${KEY}:(?=[a-z])${OWN_NAME}\]`,
  String.raw`\bns[:=] ?${KEY},? name[:=] ?${OWN_NAME}`,
].map((source) => new RegExp(source));

const GAP = String.raw`(?: {2,80}| {0,80}\t)`;
const TYPED_NAME = String.raw`(?:(?<type>[a-z][a-z\d.]{1,200})/)?${OWN_NAME}`;

/** A row of a table of objects whose Ready column is False, with and without its namespace. */
const ROWS = [
  String.raw`^${KEY}${GAP}(?=[a-z])${TYPED_NAME}${GAP}\s{0,80}(?:\S{1,100}\s{1,80}){0,2}False\s`,
  String.raw`^${TYPED_NAME}${GAP}\s{0,80}(?:\S{1,100}\s{1,80}){0,2}False\s`,
].map((source) => new RegExp(source));

function firstNamed(patterns: RegExp[], text: string): Ref | undefined {
  for (const pattern of patterns) {
    const { type, namespace, name } = pattern.exec(text)?.groups ?? {};
    if (name) return type ? refOfKind(type, makeRef(name, namespace)) : makeRef(name, namespace);
  }
  return undefined;
}

export function objectFromPair(text: string): Ref | undefined {
  return firstNamed(PAIRS, text);
}

export function objectFromRow(text: string): Ref | undefined {
  return firstNamed(ROWS, text);
}

/** A noun, perhaps of two words, and then a name that is set off by quotes or brackets, or that no word resembles. */
const NOUN_AND_NAME = new RegExp(
  String.raw`(?:\b([A-Za-z]{1,40}) )?\b([A-Za-z]{2,63})(?:(?::? \\{0,7}["'\x60]| ?[[(<])(${NAME})\\{0,7}["'\x60\])>]|(?: object)?:? (?=[a-z]{1,63}[\d-]|\d{1,4}(?:-[a-z]|[a-z][a-z\d]{7}))(${NAME})(?=$|[\s,:;]|\.\s))`,
  "g",
);
const OPERATED = /^(?:cluster|instance|volume|release|app|tenant|database|store|pool|snapshot|[A-Z]\w+Controller)$/i;
const WORKED_ON = /^(?:sync|reconcil|process|handl)(?:e|ing)?$/i;
const CAMEL_CASE = /^[A-Z][a-z]+[A-Z][A-Za-z]+$/;
/** What is said of a dependency or a child. */
const OF_ANOTHER = /^:? (?:is |was )?(?:not found|not ready|does not exist|doesn't exist|forbidden|already exists)/;

/** The weakest guess: `node web-1` or `cluster "db"` in the two outermost errors, which say what was being worked on. */
export function objectFromOpening(text: string): Ref | undefined {
  const opening = text
    .slice(0, 300)
    .replace(/^(?:error|err|warning): /i, "")
    .split(": ", 2)
    .join(": ");
  for (const match of opening.matchAll(NOUN_AND_NAME)) {
    const [all, previous = "", word = "", setOff, bare] = match;
    const name = setOff ?? bare ?? "";
    const known = spokenKind(previous + word) ?? spokenKind(word);
    const kind = known?.kind ?? (previous === "for" && CAMEL_CASE.test(word) ? word : undefined);
    const workedOn = setOff !== undefined && WORKED_ON.test(previous);
    if (kind ? DEPENDENCIES.has(kind) || kind === "Namespace" : !(workedOn || OPERATED.test(word))) continue;
    if (UID.test(name) || OF_ANOTHER.test(opening.slice(match.index + all.length))) continue;
    return makeRef(name, undefined, kind, known?.group);
  }
  return undefined;
}
