import { z } from "zod";
import { text, time } from "./common";
import { failure, timeline } from "./evidence";
import { incidentDetail } from "./incident";

/** An incident frozen at one moment: what snapshots, exports and reports are made from. */
export const incidentReport = z
  .object({
    createdAt: time,
    incident: incidentDetail,
    timeline: timeline.nullable().describe("Null for undated input."),
    failures: z.array(failure),
    masked: z.boolean().optional().describe("Its names are pseudonyms."),
  })
  .meta({ id: "IncidentReport" });
export type IncidentReport = z.infer<typeof incidentReport>;

export const snapshotInfo = z
  .object({ id: text, incidentId: text, createdAt: time, createdBy: text.nullable(), masked: z.boolean() })
  .meta({ id: "Snapshot" });
export type SnapshotInfo = z.infer<typeof snapshotInfo>;
