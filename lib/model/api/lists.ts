import { z } from "zod";
import { count, ref, severity, steps, text, time } from "./common";

export const histogram = steps
  .extend({ series: z.array(z.object({ cause: text, counts: z.array(count) })) })
  .nullable()
  .describe("Null when no matching incident has a time.");

const countInRange = count.describe("The failures that match the filters, between `from` and `to` if either is given.");
const facet = z.array(z.object({ value: text, label: text, count: count.describe("Incidents."), countInRange }));

export const overview = z
  .object({
    total: count.describe("Incidents that match every filter."),
    countInRange,
    hidden: z
      .object({ noise: count, muted: count })
      .describe("Those that would match but for the `severity` or the `muted` filter. Muted noise is in `muted`."),
    histogram,
    facets: z
      .object({ cluster: facet, severity: facet, status: facet, cause: facet, namespace: facet, controller: facet })
      .describe("Each facet is counted with its own filter left out."),
  })
  .meta({ id: "Overview" });
export type Overview = z.infer<typeof overview>;

export const incidentGroup = z
  .object({
    value: text.describe(
      "`group=<by>:<value>` selects exactly this group. Empty for the failures that have no such value.",
    ),
    label: text,
    resource: ref.optional(),
    severity,
    incidentCount: count,
    failureCount: count.describe("Whatever the range."),
    countInRange,
    sharedCount: count.describe("How many of `countInRange` are in another group too."),
    lastSeen: time.nullable(),
  })
  .meta({ id: "IncidentGroup" });
export type IncidentGroup = z.infer<typeof incidentGroup>;
