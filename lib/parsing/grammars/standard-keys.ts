import { isRecord } from "@/lib/model/json";
import { levelOf } from "../levels";
import type { Parsed } from "./grammar";

type Role = "message" | "level" | "stamp" | "error" | "logger" | "caller" | "stack";

const KEYS: Record<Role, string> = {
  message: "msg message Message MESSAGE M @m @message",
  level: "level severity log.level levelname lvl Level LogLevel L @l @level",
  stamp: "ts time timestamp @timestamp asctime t T @t Timestamp eventTime",
  error: "error err Error error.message",
  logger: "logger log.logger loggerName logger_name N Category target",
  caller: "caller pos logSource C",
  stack: "stacktrace stack stack_trace stackTrace error.stack_trace exc_info exception Exception S",
};

const ROLES = new Map(
  Object.entries(KEYS).flatMap(([role, keys]) => keys.split(" ").map((key) => [key, role as Role])),
);
const OBJECT_KEY = /^[a-z0-9-]{1,63}(?:\/[a-z0-9.-]{1,253})?$/;
const NO_ERROR = new Set(["", "null", "nil", "<nil>", "None", "{}", "false"]);

/** An error that was logged as an object keeps all of its text, since the rules read Status bodies. */
function errorText(value: unknown): string | undefined {
  if (value === null || value === undefined || typeof value === "number") return undefined;
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.length < 6 && NO_ERROR.has(text) ? undefined : text;
}

/** Whether the value was taken. One of the wrong type, or a second message or level, stays a field. */
function assign(parsed: Parsed, role: Role, value: unknown): boolean {
  // A stack may also be the name of one, as in `stack="shop/monitoring"`.
  if (role === "stack" && typeof value === "string" && OBJECT_KEY.test(value)) return false;
  if (role === "error" || role === "stack") {
    const target = role === "error" ? "error" : "continuation";
    const [first, text] = [parsed[target], errorText(value)];
    if (first !== undefined && (role === "stack" || !text || first.includes(text))) return false;
    // Where a line has both `error` and `err`, the first sums up the second.
    parsed[target] = first === undefined || text?.includes(first) ? text : `${first}: ${text}`;
  } else if (role === "level") {
    if (parsed.level) return false;
    parsed.level = levelOf(value);
  } else if (role === "stamp" && typeof value === "number") {
    parsed.stamp ??= value;
  } else {
    if (typeof value !== "string" || parsed[role]) return false;
    parsed[role] = value;
  }
  return true;
}

/** Lifts the keys that loggers agree on out of a structured line, into `parsed`. What the header gave is kept. */
export function withStandardKeys(parsed: Parsed, all: Record<string, unknown>): Parsed {
  const fields: Record<string, unknown> = {};
  for (const key in all) {
    const role = ROLES.get(key);
    if (!(role && assign(parsed, role, all[key])) && key !== "__proto__") fields[key] = all[key];
  }
  // Rust's tracing nests the message and its fields.
  if (!parsed.message && isRecord(fields.fields) && typeof fields.fields.message === "string") {
    const { fields: nested, span, ...others } = fields;
    return withStandardKeys(parsed, { ...others, ...(isRecord(span) ? span : {}), ...(nested as object) });
  }
  // KubeVirt logs the error as `reason`. An event's reason is one word.
  if (!parsed.error && typeof fields.reason === "string" && fields.reason.includes(" ") && "component" in fields) {
    parsed.error = fields.reason;
  }
  parsed.fields = fields;
  return parsed;
}
