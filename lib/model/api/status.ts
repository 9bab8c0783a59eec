import { z } from "zod";
import { clusterLabel, text } from "./common";
import { importProgress } from "./imports";
import { sourceState } from "./sources";

export const serverStatus = z
  .object({
    version: text,
    publicUrl: text.nullable().describe("Where links for colleagues point; null on a laptop."),
    viewer: z.object({ name: text, groups: z.array(text) }).nullable(),
    clusters: z.array(
      clusterLabel.extend({
        type: z.enum(["cluster", "recording", "files"]),
        state: sourceState,
        detail: text.optional(),
      }),
    ),
    problems: z
      .array(text)
      .describe("One sentence each: no kubeconfig, an unreachable server, a full disk, a crashed collector."),
    importing: importProgress.nullable(),
  })
  .meta({ id: "ServerStatus" });
export type ServerStatus = z.infer<typeof serverStatus>;
