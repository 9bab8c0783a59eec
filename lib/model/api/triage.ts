import { z } from "zod";
import { count, severity, text, time } from "./common";

export const mute = z
  .object({
    until: time.nullable().describe("Null lasts until the incident gets worse."),
    by: text.nullable(),
    at: time,
    baseline: z
      .object({ severity, resourceCount: count, peakPerHour: count })
      .describe("What worse is measured against."),
  })
  .meta({ id: "Mute" });
export type Mute = z.infer<typeof mute>;
