import { z } from "zod";
import { MARK_TYPES } from "../mark";
import { ref, text, time, workload } from "./common";

/** Something on a timeline that is not a failure. */
export const mark = z
  .object({
    id: text,
    type: z.enum(MARK_TYPES),
    time,
    until: time.optional().describe("The end of a gap."),
    title: text,
    detail: text.optional(),
    object: ref.optional(),
    workload: workload.optional(),
    incidentId: text.optional(),
    changes: z.array(z.object({ path: text, before: text.optional(), after: text.optional() })).optional(),
    by: text.optional().describe("A field manager, or the author of a note."),
    edited: z.boolean().optional().describe("The author of a note has changed it since."),
    backfilled: z.boolean().optional().describe("It comes from history that was read back."),
  })
  .meta({ id: "Mark" });
export type MarkView = z.infer<typeof mark>;
