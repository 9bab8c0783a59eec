import { z } from "zod";
import { incident } from "./incident";

const listed = z.array(incident.pick({ id: true, title: true, cause: true, severity: true, status: true }));

export const runProgress = z.object({
  command: z.string(),
  startedAt: z.string(),
  previousStartedAt: z.string().nullable().describe("Null for the first run of this command."),
  new: listed.describe("Began during this run."),
  stillFailing: listed.describe("Was open when this run began, and has failed in it too."),
  fixed: listed.describe("Was open when this run began, and has been proved to be over."),
  notSeenAgain: listed.describe("Was open when this run began, and has neither failed nor been proved to be over."),
});
export type RunProgress = z.infer<typeof runProgress>;

export const sourceFrame = z.object({
  path: z.string().describe("From the working directory."),
  line: z.number(),
  firstLine: z.number().describe("The number of the first of `lines`."),
  lines: z.array(z.string()),
  editorUrl: z.string(),
  editedSince: z.boolean().describe("The file has changed since the failure, so the line may have moved."),
});
export type SourceFrame = z.infer<typeof sourceFrame>;
