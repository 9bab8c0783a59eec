import { z } from "zod";
import { count, text } from "./common";

export const importProgress = z.object({ name: text, bytes: count, totalBytes: count.nullable(), lines: count });
export type ImportProgress = z.infer<typeof importProgress>;

export const importResult = z
  .object({
    lines: count,
    failures: count,
    incidentIds: z.array(text),
    warnings: z.array(text).describe("What was skipped, and why."),
  })
  .meta({ id: "ImportResult" });
export type ImportResult = z.infer<typeof importResult>;
