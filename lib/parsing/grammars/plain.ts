import { readJsonFields, splitTrailingPairs } from "../pairs";
import type { Parsed } from "./grammar";
import { parseKlogBody } from "./klog";
import { withStandardKeys } from "./standard-keys";

const KLOG_BODY = /^(?:"[^"]{1,200}" [\w.]{1,40}=|(?:\S{1,200} {1,2})?"msg"=)/;
const JSON_KEY =
  /(?:^|[\s{,])\{?"(?:level|ts|msg|logger|controller|controllerKind|reconciler group|reconciler kind|Request\.Namespace|request|error)": ?["{\d]/;

/** A line with no header. Often it is the end of a structured one, whose start was left out when it was copied. */
export function parsePlain(written: string): Parsed {
  const text = written.includes("”:") ? written.replace(/[“”]/g, '"') : written;
  if (KLOG_BODY.test(text)) return parseKlogBody(text, { message: "" });
  const start = text.search(JSON_KEY);
  // JSON with none of a logger's own keys is the body of an answer, and stays in the message.
  if (start < 0 || !/"(?:msg|controller|reconciler kind|Request\.Namespace)":/.test(text)) {
    return { message: text, fields: splitTrailingPairs(text).fields };
  }
  const parsed = withStandardKeys({ message: "" }, readJsonFields(text.slice(start).trimStart()));
  parsed.message = `${text.slice(0, start).trim()} ${parsed.message}`.trim();
  return parsed;
}
