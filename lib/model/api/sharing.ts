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
    moreEvidence: z.boolean().optional().describe("The store had more evidence than `failures` holds."),
    masked: z.boolean().optional().describe("Its names are pseudonyms."),
  })
  .meta({ id: "IncidentReport" });
export type IncidentReport = z.infer<typeof incidentReport>;

export const snapshotInfo = z
  .object({ id: text, incidentId: text, createdAt: time, createdBy: text.nullable(), masked: z.boolean() })
  .meta({ id: "Snapshot" });
export type SnapshotInfo = z.infer<typeof snapshotInfo>;

export const listedSnapshot = snapshotInfo
  .extend({
    title: text.nullable().describe("With real names. Null for an author who may no longer see the incident."),
    hasIncident: z.boolean().describe("Its incident is still stored."),
    mayRevoke: z.boolean(),
  })
  .meta({ id: "ListedSnapshot" });
export type ListedSnapshot = z.infer<typeof listedSnapshot>;
