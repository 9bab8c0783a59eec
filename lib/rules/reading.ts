import type { Entry } from "@/lib/model/entry";
import type { Ref } from "@/lib/model/ref";
import { type HttpStatus, statusIn } from "./facts/http-status";
import { providerOf } from "./facts/provider";
import { unwrap } from "./text/unwrap";

/** Keys under which structured lines put an explanation that is not their `error`. */
const TELLING_FIELDS = ["reason", "cause", "message", "details", "exception", "panic", "stderr", "groups", "errors"];
const STACK_FIELDS = ["stacktrace", "stack", "stack_trace", "exc_info"];
const LONGEST_STACK = 8000;
/** What an HTTP client's debug output says of the request that it is about to fail on. */
const REQUEST_LINE = /\bPATCH \S*\/apis?\/|^send: /;

/** All of an entry that a cause may depend on. Entries that agree in it get the same finding. */
export interface Statement {
  message: string;
  /** The error field and whatever else explains the message. */
  detail: string;
  stack: string;
  /** A request printed above a traceback. */
  request: string;
  reason?: string;
  object?: Ref;
}

/** A statement, unwrapped for the rules. */
export interface Reading extends Statement {
  /** The message and its detail, outermost error first. */
  text: string;
  /** `text` in lower case on one line, with the same offsets. */
  lower: string;
  status?: HttpStatus;
  /** The outside service that answered, where the text shows one. */
  provider?: string;
}

export function statementOf(entry: Entry): Statement {
  const { message, error, continuation, fields, reason, object } = entry;
  const explanation = error ?? stringsAt(fields, TELLING_FIELDS, message);
  return {
    message,
    detail: explanation && continuation ? `${explanation}\n${continuation}` : explanation || (continuation ?? ""),
    stack: (continuation ?? stringsAt(fields, STACK_FIELDS, message)).slice(0, LONGEST_STACK),
    request: entry.raw.includes("ApiException") ? requestAbove(entry) : "",
    reason,
    object,
  };
}

function stringsAt(fields: Record<string, unknown>, keys: string[], except: string): string {
  let joined = "";
  for (const key of keys) {
    const value = fields[key];
    const text = Array.isArray(value) ? value.filter((item) => typeof item === "string").join(", ") : value;
    if (typeof text === "string" && text && text !== except) joined = joined ? `${joined}: ${text}` : text;
  }
  return joined;
}

function requestAbove({ surroundings }: Entry): string {
  return (surroundings?.before ?? [])
    .filter((line) => REQUEST_LINE.test(line))
    .map((line) => line.slice(0, 1000))
    .join("\n");
}

export function read(statement: Statement): Reading {
  const { message, detail, stack, request, reason, object } = statement;
  const separator = stack && detail.startsWith(stack) ? "\n" : ": ";
  const text = unwrap(message && detail ? message + separator + detail : message || detail);
  const lower = foldCase(text).replaceAll("\n", " ");
  const status = statusIn(lower);
  return { message, detail, stack, request, reason, object, text, lower, status, provider: providerOf(lower) };
}

/** A few letters grow when lowered, which would shift every offset after them. */
function foldCase(text: string): string {
  const lower = text.toLowerCase();
  return lower.length === text.length ? lower : text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}
