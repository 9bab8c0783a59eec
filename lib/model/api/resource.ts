import { z } from "zod";
import { clusterLabel, ref, text, time } from "./common";
import { incident } from "./incident";
import { histogram } from "./lists";
import { mark } from "./marks";

const condition = z.object({
  type: text,
  status: text,
  reason: text.optional(),
  message: text.optional(),
  lastTransitionTime: text.optional(),
  failing: z.boolean(),
});

export const resourceHistory = z
  .object({
    cluster: clusterLabel.nullable(),
    ref,
    conditions: z.array(condition),
    deletedAt: time.nullable(),
    owners: z.array(ref).describe("Nearest first."),
    children: z.array(ref),
    incidents: z.array(incident).describe("Its own, those of what it owns, and those that it is the culprit of."),
    histogram,
    marks: z.array(mark).describe("Latest first."),
  })
  .meta({ id: "ResourceHistory" });
export type ResourceHistory = z.infer<typeof resourceHistory>;
