import { z } from "zod";
import { SEVERITIES, STATUSES } from "@/lib/model/incident";
import type { Ref } from "@/lib/model/ref";
import { parseDuration } from "@/lib/model/time";
import { GROUPINGS, type Grouping } from "@/lib/model/views";

export const text = z.string().max(1000);

const list = text.transform((joined) => joined.split(",").filter(Boolean));

function listOf(values: readonly string[]): z.ZodType<string[], string> {
  return list.refine((chosen) => chosen.every((value) => values.includes(value)), `must be among ${values.join(", ")}`);
}

const RFC_3339 = /^\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d))?$/i;

const time = text
  .transform((value) => {
    const ago = parseDuration(value);
    if (ago !== undefined) return Math.max(0, Date.now() - ago);
    // An unescaped + in a zone arrives as a space.
    const spelled = value.replace(" ", "+");
    return RFC_3339.test(spelled) ? Date.parse(spelled) : Number.NaN;
  })
  .refine((millis) => !Number.isNaN(millis), "must be an RFC 3339 time, or a duration ago such as 1h");

export const duration = text
  .transform((value) => parseDuration(value) ?? 0)
  .refine(
    (millis) => millis > 0 && millis <= (parseDuration("366d") ?? 0),
    "must be a duration of up to 366d, such as 1h",
  );

export const flag = z.enum(["true", "false"]).transform((value) => value === "true");

export const resource = text
  .regex(/^[^/]*\/[^/]*\/.+$/s, "must be Kind/namespace/name, with unknown parts left empty")
  .transform((value): Ref => {
    const [kind, namespace, ...name] = value.split("/");
    return { ...(kind && { kind }), ...(namespace && { namespace }), name: name.join("/") };
  })
  .describe("Kind/namespace/name, with unknown parts left empty");

const group = text
  .regex(
    new RegExp(`^(?:${GROUPINGS.join("|")}):`),
    `must be <by>:<value>, where <by> is among ${GROUPINGS.join(", ")}`,
  )
  .transform((joined) => {
    const [by, ...value] = joined.split(":");
    return { by: by as Grouping, value: value.join(":") };
  });

export const apiGroup = text.optional().describe("The API group, where several serve a kind of this name");

export const range = {
  from: time.optional().describe("An RFC 3339 time, or a duration ago such as 1h"),
  to: time.optional().describe("As from"),
};

export const page = {
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  cursor: text.optional().describe("The nextCursor of the previous page"),
};

/** Lists can be repeated or joined by commas. */
export const filters = {
  cluster: list.optional().describe("Cluster keys or names; `files` selects imported files"),
  cause: list.optional().describe("Cause ids"),
  status: listOf(STATUSES).optional().describe(STATUSES.join(", ")),
  severity: listOf(SEVERITIES).optional().describe(SEVERITIES.join(", ")),
  namespace: list.optional().describe("Namespaces of affected resources"),
  controller: list.optional().describe("Names of controllers, or of their workloads"),
  workload: list.optional().describe("Controllers' workloads, as namespace/name"),
  resource: resource.optional(),
  group: group.optional().describe("One group of /groups, as <by>:<value>"),
  q: text.optional().describe("Words that must all occur, or a question such as `why is shop/web failing?`"),
  muted: flag.optional(),
  ...range,
};
