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
  object: ref.optional(),
  incidentId: text.optional(),
});
export type LiveLine = z.infer<typeof liveLine>;

export const liveLines = z
  .object({
    lines: z.array(liveLine),
    next: count.describe("The `after` of the next request."),
    skipped: z.boolean().describe("Lines after `after` left the buffer before they were asked for."),
    unavailable: text.optional().describe("Why this server has no live lines, as on a web replica with no collector."),
  })
  .meta({ id: "LiveLines" });
export type LiveLines = z.infer<typeof liveLines>;
