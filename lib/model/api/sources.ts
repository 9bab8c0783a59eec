import { z } from "zod";
import { SIGHTS, SOURCE_STATES, SOURCE_TYPES } from "../inventory";
import { clusterLabel, count, text, time } from "./common";

export const sourceState = z.enum(SOURCE_STATES);
export const sight = z.enum(SIGHTS);

/** The health of one thing that Retrace reads, or of a cap that it has reached. */
export const source = z
  .object({
    id: text,
    type: z.enum(SOURCE_TYPES),
    name: text,
    namespace: text.optional(),
    workload: text.optional().describe("For a log, the controller that it belongs to."),
    state: sourceState,
    sight,
    readIn: z.array(text).optional().describe("For a watch that is refused elsewhere, the namespaces that it reads."),
    detail: text.optional().describe("Why it is in this state, what is hidden, and the next step."),
    lines: count.optional(),
    lagSeconds: count.optional().describe("How old its latest line was when it arrived."),
    cluster: clusterLabel.nullable(),
    lastLineAt: time.nullable(),
    gaps: z.array(z.object({ from: time, to: time, reason: text })),
  })
  .meta({ id: "Source" });
export type SourceView = z.infer<typeof source>;
