import type { Severity, Status } from "@/lib/model/incident";
import type { Ref } from "@/lib/model/ref";
import type { Failure, Incident, IncidentDetail } from "@/lib/model/views";

export interface IncidentQuestion {
  severity: Severity[];
  status: Status[];
  cause?: string;
  namespace?: string;
  controller?: string;
  cluster?: string;
  /** Words to search for. */
  q?: string;
  limit: number;
}

export const EVIDENCE_SHOWN = 3;

/** Where an assistant's answers come from. `blindSpots` are sentences about what could not be read. */
export interface Answers {
  list(question: IncidentQuestion): Promise<{ incidents: Incident[]; more: boolean; blindSpots: string[] }>;
  /** Throws a `UserError` for an id that is unknown or hidden. */
  explain(id: string): Promise<{ incident: IncidentDetail; evidence: Failure[] }>;
  diagnose(
    object: Ref & { kind: string },
  ): Promise<{ resource: Ref; incidents: IncidentDetail[]; blindSpots: string[] }>;
}
