import { z } from "zod";
import { clusterLabel, count, ref, text } from "./common";
import { incident } from "./incident";
import { histogram } from "./lists";
import { mark } from "./marks";
import { source } from "./sources";

const replica = z.object({
  pod: text,
  containers: z.array(text),
  image: text,
  ready: z.boolean(),
  restarts: count,
  leader: z.boolean(),
});

export const controllerSummary = z
  .object({
    cluster: clusterLabel,
    namespace: text,
    name: text,
    kind: text,
    serviceAccount: text.optional(),
    foundBy: z.array(text).describe("Why it is taken for a controller."),
    lease: ref.optional(),
    ready: count.describe("Ready pods, as kubectl counts them."),
    desired: count,
    images: z.array(text).describe("Of its template and its pods: the controller's own first, and the newest first."),
    replicas: z.array(replica),
    openIncidents: count,
    failuresLastHour: count,
  })
  .meta({ id: "Controller" });
export type ControllerSummary = z.infer<typeof controllerSummary>;

export const controllerDetail = controllerSummary
  .extend({ incidents: z.array(incident), histogram, marks: z.array(mark), sources: z.array(source) })
  .meta({ id: "ControllerDetail" });
export type ControllerDetail = z.infer<typeof controllerDetail>;
