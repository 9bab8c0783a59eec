import { z } from "zod";
import { count, origin, ref, text, time } from "./common";

/** A recent log line or event, from the collector's memory. */
const liveLine = z.object({
  seq: count.describe("Ascending."),
  time: time.nullable(),
  origin: origin.optional(),
  raw: text,
  level: z.enum(["debug", "info", "warning", "error", "fatal"]).nullable(),
  message: text,
  error: text.optional(),
  isMessageStock: z
    .boolean()
    .optional()
    .describe("A library puts that message before every error, so it says nothing."),
  object: ref.optional(),
  incidentId: text.optional(),
  count: count.optional().describe("For an event that has repeated, how often so far."),
});
export type LiveLine = z.infer<typeof liveLine>;

/** Lines that the cluster could no longer serve. */
const liveGap = z.object({
  id: text,
  before: count.describe("The `seq` of the line that follows it."),
  from: time,
  to: time,
  title: text,
  reason: text,
});
export type LiveGap = z.infer<typeof liveGap>;

export const liveLines = z
  .object({
    lines: z.array(liveLine),
    next: count.describe("The `after` of the next request."),
    skipped: z.boolean().describe("Lines after `after` left the buffer before they were asked for."),
    gaps: z.array(liveGap).optional().describe("The latest gaps in this log, whatever `after` is."),
    keptSince: time.optional().describe("When the collector started. It holds no line that was read before."),
    unavailable: text.optional().describe("Why this server has no live lines, as on a web replica with no collector."),
  })
  .meta({ id: "LiveLines" });
export type LiveLines = z.infer<typeof liveLines>;
