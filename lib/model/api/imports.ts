import { z } from "zod";
import { count, text, time } from "./common";

export const importProgress = z.object({ name: text, bytes: count, totalBytes: count.nullable(), lines: count });
export type ImportProgress = z.infer<typeof importProgress>;

const skipped = z.object({ count, names: z.array(text).describe("The first few.") });
export type Skipped = z.infer<typeof skipped>;

export const importResult = z
  .object({
    outcome: z
      .enum(["read", "already-imported", "skipped"])
      .describe("It is `skipped` where it held nothing to read. One that is refused is answered with an error."),
    id: text.nullable().describe("The import that holds it; null where it was skipped."),
    sameAs: text.optional().describe("The name of an earlier import with the very same text, which stands for both."),
    files: count.describe("How many files held a log, events or objects."),
    lines: count,
    failures: count.describe("Those that no earlier import had given."),
    known: count.describe("How many of its failing lines, events and conditions an earlier import had given."),
    incidentIds: z.array(text),
    skipped: skipped.describe("The pages, images, scripts and keys in a folder or an archive."),
    warnings: z.array(text).describe("What could not be read, and why."),
  })
  .meta({ id: "ImportResult" });
export type ImportResult = z.infer<typeof importResult>;

export const importLabel = z.object({ id: text, name: text, importedAt: time });
export type ImportLabel = z.infer<typeof importLabel>;

export const importSummary = importLabel
  .extend({
    by: text.nullable(),
    lines: count.nullable().describe("Null for what an earlier version imported."),
    incidentIds: z.array(text),
    warnings: z.array(text),
  })
  .meta({ id: "Import" });
export type ImportSummary = z.infer<typeof importSummary>;
