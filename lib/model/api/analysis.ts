import { z } from "zod";
import { count, text } from "./common";
import { incidentDetail } from "./incident";

/** The result of reading files, as `analyze --json` prints it. */
export const analysis = z.object({
  version: z.literal(1),
  stats: z.object({ lines: count, failures: count }),
  incidents: z.array(incidentDetail),
  warnings: z.array(text),
  unread: z.array(text).describe("The warnings which say that input was empty or not read in full."),
});
export type Analysis = z.infer<typeof analysis>;
