import { z } from "zod";
import { clusterLabel, text } from "./common";
import { importProgress } from "./imports";
import { sight, sourceState } from "./sources";

const clusterStatus = clusterLabel.extend({
  type: z.enum(["cluster", "recording", "files"]),
  state: sourceState,
  detail: text.optional(),
  sight: sight.nullable().describe("Null for files and recordings."),
  blindSpots: z.array(text).describe("What is not seen and why, one sentence each."),
  retired: z.boolean().optional().describe("An earlier run collected it, and this one was not asked to."),
});
export type ClusterStatus = z.infer<typeof clusterStatus>;

export const serverStatus = z
  .object({
    version: text,
    publicUrl: text.nullable().describe("Where links for colleagues point; null on a laptop."),
    viewer: z.object({ name: text, groups: z.array(text) }).nullable(),
    isAdmin: z.boolean().describe("May manage imports and delete any note, as everyone may where nobody signs in."),
    clusters: z.array(clusterStatus),
    problems: z
      .array(text)
      .describe("One sentence each: no kubeconfig, an unreachable server, a full disk, a crashed collector."),
    importing: importProgress.nullable(),
  })
  .meta({ id: "ServerStatus" });
export type ServerStatus = z.infer<typeof serverStatus>;
