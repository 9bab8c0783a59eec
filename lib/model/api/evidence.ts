import { z } from "zod";
import { count, origin, ref, steps, text, time } from "./common";
import { resource } from "./incident";
import { mark } from "./marks";

export const timeline = steps
  .extend({
    total: z.array(count),
    lanes: z
      .array(z.object({ resource, counts: z.array(count), marks: z.array(mark) }))
      .describe("The busiest resources."),
    marks: z.array(mark).describe("Those that belong to no lane: the controller's, the incident's own, and gaps."),
  })
  .meta({ id: "Timeline" });
export type Timeline = z.infer<typeof timeline>;

export const failure = z
  .object({
    id: text,
    time: time.nullable(),
    witness: z.enum(["log", "event", "condition"]),
    repeats: count,
    resource: ref.nullable(),
    summary: text,
    raw: text.nullable().describe("Null where the viewer may not read that controller's logs."),
    attemptId: text.optional(),
    origin: origin.optional(),
    surroundings: z.object({ before: z.array(text), after: z.array(text), attempt: z.array(text) }).optional(),
  })
  .meta({ id: "Failure" });
export type Failure = z.infer<typeof failure>;
