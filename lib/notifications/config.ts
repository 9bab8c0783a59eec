import { readFile } from "node:fs/promises";
import { parseDocument } from "yaml";
import { z } from "zod";
import { codeOf, messageOf, UserError } from "@/lib/model/errors";
import { decodeText, withoutPasteMarks } from "@/lib/model/text";
import { MINUTE, parseDuration } from "@/lib/model/time";

type Environment = Record<string, string | undefined>;

const SHORTEST_SECRET = 16;
const LONGEST_WAIT = 10 * MINUTE;

/** A value written in the file, or `{env: NAME}`. Messages never repeat it, since even a URL can be a credential. */
function setting(env: Environment): z.ZodType<string> {
  return z
    .union([z.string(), z.strictObject({ env: z.string() })], { error: "expected text, or {env: NAME}" })
    .transform((value, context) => {
      if (typeof value === "string") return value;
      // A variable filled from a file often ends in a newline.
      const found = env[value.env]?.trim();
      if (!found) context.addIssue({ code: "custom", message: `the environment variable ${value.env} is not set` });
      return found ?? z.NEVER;
    });
}

function oneOrMore<T>(item: z.ZodType<T>): z.ZodOptional<z.ZodType<T[]>> {
  return z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(item).min(1)).optional();
}

function fileSchema(env: Environment): z.ZodType<NotifyConfig> {
  const url = setting(env).pipe(z.url({ protocol: /^https?$/, error: "expected an http:// or https:// address" }));
  const common = {
    name: z.string().regex(/^[\w.-]{1,63}$/, "expected up to 63 letters, digits, dots and dashes"),
    url,
    token: setting(env)
      .pipe(z.string().regex(/^[!-~]+$/, "expected a token with no spaces"))
      .optional(),
    match: z
      .strictObject({
        severity: oneOrMore(z.enum(["critical", "warning"])),
        cause: oneOrMore(z.string().min(1)),
        namespace: oneOrMore(z.string().min(1)),
        cluster: oneOrMore(z.string().min(1)),
      })
      .default({}),
  };
  const labels = z.record(z.string().regex(/^[a-zA-Z_]\w*$/), z.string().min(1));
  const secret = setting(env).pipe(z.string().min(SHORTEST_SECRET, `expected at least ${SHORTEST_SECRET} characters`));
  const receiver = z.discriminatedUnion(
    "type",
    [
      z.strictObject({ ...common, type: z.literal("slack") }),
      z.strictObject({
        ...common,
        type: z.literal("alertmanager"),
        labels: labels.default({}),
        replicas: z.array(url).default([]),
      }),
      z.strictObject({ ...common, type: z.literal("webhook"), secret }),
    ],
    { error: "expected slack, alertmanager or webhook" },
  );
  const waitError = "expected a duration of up to 10m, such as 10s";
  return z.strictObject({
    receivers: z
      .array(receiver)
      .min(1, "expected at least one receiver")
      .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, "each needs a name of its own")
      .transform((all) => all.flatMap((one): Receiver[] => (one.type === "alertmanager" ? eachReplica(one) : [one]))),
    wait: z
      .string(waitError)
      .transform(parseDuration)
      .pipe(z.number(waitError).max(LONGEST_WAIT, waitError))
      .prefault("5s"),
    digestAt: z.int().min(2).default(5),
  });
}

/** Alertmanager's replicas do not share alerts. Each is a receiver of its own, so that one's outage delays no other. */
function eachReplica({ replicas, ...first }: Receiver & { replicas: string[] }): Receiver[] {
  return [first, ...replicas.map((url, index) => ({ ...first, name: `${first.name} (replica ${index + 2})`, url }))];
}

/** Each list that is set must hold one of the incident's values. */
export interface Match {
  severity?: ("critical" | "warning")[];
  cause?: string[];
  namespace?: string[];
  cluster?: string[];
}

export type Receiver = { name: string; url: string; token?: string; match: Match } & (
  | { type: "slack" }
  | { type: "alertmanager"; labels: Record<string, string> }
  | { type: "webhook"; secret: string }
);

export interface NotifyConfig {
  receivers: Receiver[];
  /** Milliseconds without news before sending, so that a storm can gather. */
  wait: number;
  /** This many waiting notifications become one digest. */
  digestAt: number;
}

export function parseNotifyConfig(text: string, fileName: string, env: Environment): NotifyConfig {
  const document = parseDocument(text);
  const [syntaxError] = document.errors;
  if (syntaxError) {
    // The library's own message quotes the line, which may hold a secret.
    const problem = syntaxError.code.toLowerCase().replaceAll("_", " ");
    throw new UserError(`${fileName} is not valid YAML: ${problem} on line ${syntaxError.linePos?.[0].line ?? 1}.`);
  }
  const result = fileSchema(env).safeParse(valueIn(document, fileName) ?? {});
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) =>
    [z.core.toDotPath(path), message].filter(Boolean).join(": "),
  );
  throw new UserError(`${fileName} cannot be used: ${problems.join("; ")}. See docs/notifications.md.`);
}

function valueIn(document: ReturnType<typeof parseDocument>, fileName: string): unknown {
  try {
    return document.toJS();
  } catch (error) {
    throw new UserError(`${fileName} is not valid YAML: ${messageOf(error)}.`);
  }
}

export async function loadNotifyConfig(path: string): Promise<NotifyConfig> {
  const bytes = await readFile(path).catch((error: unknown) => {
    const reason = codeOf(error) === "ENOENT" ? "there is no such file" : messageOf(error);
    throw new UserError(`Cannot read --notify ${path}: ${reason}.`);
  });
  return parseNotifyConfig(withoutPasteMarks(decodeText(bytes)), path, process.env);
}
