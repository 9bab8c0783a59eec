import type { FailureRecord, IncidentRecord, ResourceRecord } from "./incident";
import type { ControllerInfo, ObjectInfo, Source } from "./inventory";
import type { Json } from "./json";
import type { Mark } from "./mark";

/** Everything that changed in one scope since the last commit. It is stored whole or not at all. */
export interface Batch {
  incidents: { record: IncidentRecord; changedResources: ResourceRecord[] }[];
  removedIncidents: string[];
  aliases: [alias: string, incidentId: string][];
  /** An exemplar is the first evidence for its incident or resource, and the last to be thinned. */
  failures: (FailureRecord & { exemplar: boolean })[];
  marks: Mark[];
  objects: ObjectInfo[];
  /** Null removes the entry. */
  sources: [id: string, source: Source | null][];
  controllers: [qualifiedName: string, controller: ControllerInfo | null][];
  /** One that names an incident is kept for exactly as long as that is. */
  cursors: [key: string, position: Json, incidentId?: string][];
}

/** The parts of a batch that grow with the input. */
export type Bulk = Pick<Batch, "failures" | "objects" | "cursors">;

/** Of the cursors that say how far a series of failures has been counted. */
export const SERIES_PREFIX = "series/";

/** What a scope's last commit left, for its collector to carry on from. */
export interface Checkpoint {
  incidents: IncidentRecord[];
  aliases: [alias: string, incidentId: string][];
  cursors: [key: string, position: Json][];
  objects: Pick<ObjectInfo, "ref" | "owner">[];
}
