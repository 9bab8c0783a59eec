import { UserError } from "@/lib/model/errors";
import type { Severity, Status } from "@/lib/model/incident";
import { describeRef, type Ref } from "@/lib/model/ref";
import type { Seen } from "@/lib/model/sight";
import type { Failure, Incident, IncidentDetail, Trace } from "@/lib/model/views";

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

/** Where an assistant's answers come from. */
export interface Answers {
  list(question: IncidentQuestion): Promise<{ incidents: Incident[]; more: boolean } & Seen>;
  /** Throws a `UserError` for an id that is unknown or hidden. */
  explain(id: string): Promise<{ incident: IncidentDetail; evidence: Failure[] }>;
  diagnose(object: Ref & { kind: string }): Promise<ObjectAnswer>;
}

export interface ObjectAnswer extends Seen {
  resource: Ref;
  /** Null where the object could not be read. */
  exists: boolean | null;
  /** Null where a running Retrace has no cluster to trace it in. */
  trace: Trace | null;
  /** Those on the object, on what it owns and on the way to its blocker, and those that it is the culprit of, after their causes. */
  incidents: IncidentDetail[];
  context?: string;
}

/** An object that is not there, and never failed, is more likely misspelt than worth a report. */
export function requireKnown(answer: ObjectAnswer): ObjectAnswer {
  if (answer.exists !== false || answer.incidents.length > 0) return answer;
  throw new UserError(
    `${describeRef(answer.resource)} does not exist, and no failure names it; check its name and -n.`,
  );
}
