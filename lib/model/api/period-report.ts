import { z } from "zod";
import { count, text, time } from "./common";
import { incident } from "./incident";
import { mark } from "./marks";

const entry = incident
  .pick({ id: true, cluster: true, cause: true, title: true, status: true, severity: true })
  .extend({
    at: time.nullable().describe("When it broke, recovered or regressed, the latest time. If open: since when."),
    times: count.describe("How often that happened in the period."),
    changes: z
      .array(mark)
      .describe("What changed just before, latest first. That is an order, and no proof of a cause."),
    muted: z.boolean(),
    firstFix: text.optional().describe("If open: the title of its best fix. The incident has the fix itself."),
    notes: z
      .array(mark)
      .describe(
        "Oldest first. An incident's notes are given once: where it is open, or else where it broke or recovered.",
      ),
  })
  .meta({ id: "ReportEntry" });
export type ReportEntry = z.infer<typeof entry>;

const section = z.object({ total: count, entries: z.array(entry).describe("The worst 50.") });

/** What happened in a period, for whoever takes over. */
export const periodReport = z
  .object({
    version: z.literal(1),
    from: time,
    to: time,
    masked: z.boolean(),
    open: section,
    broke: section,
    recovered: section,
    regressed: section,
    unseen: z.array(text).describe("What could not be seen, one sentence each."),
  })
  .meta({ id: "PeriodReport" });
export type PeriodReport = z.infer<typeof periodReport>;
