import { z } from "zod";
import { text, time } from "./common";

export const check = z
  .object({ title: text, result: z.enum(["confirmed", "ruled-out", "unknown"]), detail: text, at: time })
  .meta({ id: "Check" });
export type Check = z.infer<typeof check>;

export const fix = z
  .object({
    title: text,
    risk: z.enum(["safe", "caution", "destructive"]),
    detail: text,
    commands: z.array(text).describe("Shell commands, safely quoted, to run in order after applying the manifest."),
    manifest: text.optional().describe("Complete YAML that only creates new objects."),
    audience: z.enum(["operator", "author"]).describe("Who acts: whoever runs the cluster, or writes the controller."),
    snippet: text.optional().describe("Source code for the controller's author, such as kubebuilder markers."),
    advice: text.optional().describe("With a warning: `detail` without it, for a client that shows the warning apart."),
    warning: text.optional().describe("What a destructive fix would lose."),
  })
  .meta({ id: "Fix" });
export type Fix = z.infer<typeof fix>;
