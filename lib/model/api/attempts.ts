import { z } from "zod";
import { count, origin, text, time } from "./common";
import { mark } from "./marks";

/** One reconcile of one object. */
export const attempt = z
  .object({
    key: text.describe("Names it in /attempt, for as long as it is kept."),
    id: text.optional().describe("Its reconcileID."),
    number: count.describe("Counts one controller's attempts on the object, from the first that Retrace read."),
    controller: text.optional(),
    origin,
    startedAt: time,
    milliseconds: count.nullable().describe("How long it took. Null where it logged only one line."),
    timedInFull: z.boolean().describe("Otherwise it is timed from its first line to its last, and took at least that."),
    outcome: z
      .enum(["failed", "succeeded", "requeued", "no-error"])
      .describe("`no-error`: it has logged no failure, and the log does not say how it ended."),
    error: text.optional(),
    incidentId: text.optional(),
    waitAsked: count.optional().describe("The milliseconds that it asked to wait."),
    waited: count.nullable().describe("The milliseconds until the next began. Null unless that one is kept."),
    notKeptBefore: count.describe("How many attempts just before it are no longer kept."),
    lineCount: count,
    precededBy: z.array(mark).describe("What changed since the attempt before, latest first."),
  })
  .meta({ id: "Attempt" });
export type Attempt = z.infer<typeof attempt>;

export const attemptList = z.object({
  attempts: z.array(attempt).describe("Latest first."),
  since: time.nullable().describe("When the collector began to read. Null while none answers."),
  caveats: z.array(text).describe("What was not kept, is hidden or is uncertain, one sentence each."),
});
export type AttemptList = z.infer<typeof attemptList>;

const attemptLine = z
  .object({
    time,
    level: text.nullable(),
    message: text,
    error: text.optional(),
    fields: z.record(text, text).describe("Those that do not just name the object or the attempt."),
    raw: text,
  })
  .meta({ id: "AttemptLine" });
export type AttemptLine = z.infer<typeof attemptLine>;

const comparedLine = z.object({ failing: attemptLine.optional(), good: attemptLine.optional() });
export type ComparedLine = z.infer<typeof comparedLine>;

export const attemptDetail = z.object({
  lines: z.array(attemptLine),
  linesLeftOut: count.describe("From the middle of a long attempt."),
  comparison: z
    .object({ good: attempt, lines: z.array(comparedLine).describe("A line that both logged has both sides.") })
    .nullable()
    .describe("For a failed attempt: with the last good one before it, or else with the first after it."),
});
export type AttemptDetail = z.infer<typeof attemptDetail>;
