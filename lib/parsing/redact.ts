import type { Entry } from "@/lib/model/entry";
import { isRecord } from "@/lib/model/json";
import { MAX_JSON_DEPTH } from "./limits";
import { isCredential, MASK, redactAssignments } from "./redact-values";

interface Shape {
  /** In every match. Together, the hints let clean text through after one pass. */
  hint: string;
  pattern: RegExp;
  replacement: string;
}

const BASE64 = "[A-Za-z0-9+/]";

/** Credentials that are known by their look. Each pattern starts at a literal and never goes back over its text. */
const SHAPES: Shape[] = [
  {
    // A block that was cut off, or whose line breaks are escaped, ends where base64 does.
    hint: "-----BEGIN",
    pattern:
      /(-----BEGIN [A-Z0-9 ]{1,40}-----)(?:(?:Proc-Type|DEK-Info): [\w,-]{1,80}|[A-Za-z0-9+/= \t]|\\{1,8}[nrt/])+/g,
    replacement: `$1${MASK}`,
  },
  { hint: "LS0tLS1CRUdJTi", pattern: /LS0tLS1CRUdJTi[A-Za-z0-9+/=]+/g, replacement: MASK },
  { hint: "eyJ", pattern: /(?<![\w-]{2}(?<!\\[nrt]))eyJ[\w-]{8,}\.[\w-]{4,}(?:\.[\w-]*)?/g, replacement: MASK },
  {
    hint: "uthoriz|UTHORIZ",
    pattern:
      /(authorization[\\"']{0,9}[:=] ?[\\"'[]{0,9}(?:(?:bearer|basic|token|negotiate) |(?=[\w+/=.~-]{0,40}\d)))[\w+/=.~-]{6,}/gi,
    replacement: `$1${MASK}`,
  },
  // "bearer token is invalid" is prose.
  {
    hint: "earer |EARER ",
    pattern: /(bearer )(?=[\w+/=.~-]{0,40}[\d_.-]\w|\w{20})[\w+/=.~-]{8,}/gi,
    replacement: `$1${MASK}`,
  },
  { hint: "@", pattern: /(:\/\/[^\s:/@"'\\]{0,200}:)[^\s/"'\\]{1,500}@/g, replacement: `$1${MASK}@` },
  { hint: "@", pattern: /(https?:\/\/)[\w-]{20,500}@/g, replacement: `$1${MASK}@` },
  { hint: "@", pattern: /(\w:)[^\s:@"']{1,200}(@tcp\()/g, replacement: `$1${MASK}$2` },
  { hint: "A[KS]IA", pattern: /\bA[KS]IA[A-Z0-9]{16}\b/g, replacement: MASK },
  { hint: "AIza|ya29|GOCSPX", pattern: /\b(?:AIza[\w-]{35}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,})/g, replacement: MASK },
  {
    hint: "gh[pousr]_|github_pat|glpat|xox|hv[sb]\\.|_live_",
    pattern:
      /\b(?:gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|xox[abeprs]-\d[\w-]{10,}|hv[sb]\.[\w-]{20,}|[sr]k_live_\w{16,})/g,
    replacement: MASK,
  },
  { hint: "hooks\\.slack", pattern: /(hooks\.slack\.com\/services\/)[\w/]+/g, replacement: `$1${MASK}` },
  {
    hint: "sig=|ignature=",
    pattern: /((?:[?&]|\\u0026)(?:sig|signature|X-(?:Amz|Goog)-Signature)=)[\w%+/=-]+/gi,
    replacement: `$1${MASK}`,
  },
];

const HINT = new RegExp([...new Set(SHAPES.map(({ hint }) => hint))].join("|"));
const PEM_BODY = /^[A-Za-z0-9+/=]{4,}(?=$|["'\\\r]|-----)/;
/** A line of a PEM block seen alone: 64 characters, or fewer and padded. A hex digest has no capitals. */
const PEM_LINE = new RegExp(`(?<=^|\\s)(?=\\S*[A-Z])(?=\\S*[a-z])(?=\\S*\\d)(?:${BASE64}{64}|${BASE64}{14,63}==?)$`);

function maskLoneLine(line: string): string {
  const body = line.length < 16 || '"}'.includes(line.slice(-1)) ? null : PEM_LINE.exec(line.slice(-66));
  return body ? `${line.slice(0, -body[0].length)}${MASK}` : line;
}

/** The lines of a block may each have a prefix, and the text may start in the middle of one. */
function maskPemLines(text: string): string {
  let inBlock = false;
  const lines = text.split("\n").map((line) => {
    const start = Math.max(line.lastIndexOf(" "), line.lastIndexOf("\t")) + 1;
    const isBody = inBlock && PEM_BODY.test(line.slice(start));
    const isHeading = inBlock && /Proc-Type:|DEK-Info:|^\s*$/.test(line);
    inBlock = isBody || isHeading || /-----BEGIN [A-Z0-9 ]{1,40}-----\s*$/.test(line.slice(-60));
    return isBody ? line.slice(0, start) + line.slice(start).replace(PEM_BODY, MASK) : maskLoneLine(line);
  });
  return lines.join("\n");
}

/** Masks credentials, and keeps the number of lines. Names of objects, Secrets included, are never touched. */
export function redact(text: string): string {
  let masked = text.includes("\n") ? maskPemLines(text) : maskLoneLine(text);
  if (HINT.test(masked)) for (const { pattern, replacement } of SHAPES) masked = masked.replace(pattern, replacement);
  return redactAssignments(masked);
}

function redactValue(value: unknown, depth: number): unknown {
  if (typeof value === "string") return redact(value);
  if (depth > MAX_JSON_DEPTH) return MASK;
  if (Array.isArray(value)) return value.map((item) => redactValue(item, depth + 1));
  return isRecord(value) ? redactFields(value, depth + 1) : value;
}

function redactFields(fields: Record<string, unknown>, depth: number): Record<string, unknown> {
  const isVariable = depth > 0 && typeof fields.name === "string";
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => {
      const secret =
        typeof value === "string" &&
        ((isVariable && key === "value") || isCredential(key, value, true) || /^authorization$/i.test(key));
      return [key, secret ? MASK : redactValue(value, depth)];
    }),
  );
}

/** Masks everything but `surroundings`, which may still be filling. */
export function redactEntry(entry: Entry): Entry {
  const raw = redact(entry.raw);
  // All that is read from a one-line entry is in its raw text.
  if (raw === entry.raw && entry.witness === "log" && !raw.includes("\n")) return entry;
  return {
    ...entry,
    raw,
    message: redact(entry.message),
    error: entry.error && redact(entry.error),
    continuation: entry.continuation && redact(entry.continuation),
    fields: redactFields(entry.fields, 0),
    series: entry.series && { ...entry.series, id: redact(entry.series.id) },
  };
}
