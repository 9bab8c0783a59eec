import type { ClusterReader, KubeObject } from "@/lib/model/cluster";
import type { IncidentRecord } from "@/lib/model/incident";
import type { JsonObject } from "@/lib/model/json";
import type { Ref } from "@/lib/model/ref";
import type { Millis } from "@/lib/model/time";
import type { Draft } from "./advice/draft";
import type { Observation } from "./checks";
import type { LiveResource } from "./live/survey";
import type { Suspect } from "./logs/last-line-round";
import type { Subject } from "./objects/subject";
import type { Shape } from "./shape";

/**
 * What the cluster shows of the cause itself.
 * - `blocking`: it is there, and counts however healthy the resources look, as a denied permission does.
 * - `present`: it is there, but matters only while something fails, as a full quota does.
 * - `clearing`: it has been removed, and its own check has yet to see the effect, as with a Lease that is released.
 * - `gone`: it is not, and the resources have yet to show it.
 * - `over`: it is not, and nothing is left to converge.
 */
export type CauseState = "blocking" | "present" | "clearing" | "gone" | "over" | "unknown";

export interface Inquiry<Evidence = unknown> {
  record: IncidentRecord;
  cluster: ClusterReader;
  now: Millis;
  /** The resources that were read in this round. */
  liveResources: LiveResource[];
  /** The first of them that exists, a failing one if there is any. */
  lead?: KubeObject;
  /** From the round before. */
  earlier?: Evidence;
}

/**
 * Says whether a resource still has the failure, for one that no status shows. `detail` follows the object's name.
 * Undefined leaves it to the status.
 */
export type Judge = (object: KubeObject) => Promise<{ isFailing: boolean; detail: string } | undefined>;

export interface Findings<Evidence = never> {
  cause: CauseState;
  checks: Observation[];
  evidence?: Evidence;
  judge?: Judge;
  waitsFor?: Ref[];
  wasKilled?: boolean;
  /** A container whose log may say why. */
  suspect?: Suspect;
}

/** What fixes are written from. Without a cluster there is no evidence, and subjects have no notes. */
export interface Case<Evidence = unknown> {
  record: IncidentRecord;
  /** The leading resources that may still be failing. */
  subjects: Subject[];
  evidence?: Evidence;
  /** The fixes for what the suspect's log says. */
  fromLastLine?: Draft[];
  /** The time of the last live round, or else of the input's end. */
  asOf: Millis | null;
}

/** All that Retrace can check and advise about one cause. */
export interface Advisor<Evidence = unknown> {
  investigate?(inquiry: Inquiry<Evidence>): Promise<Findings<JsonObject>>;
  readText?(record: IncidentRecord, now: Millis | null): Observation[];
  /** The fix is made where no check can see it, so the incident never comes to be `waiting` with its nudge. */
  isFixedUnseen?(record: IncidentRecord): boolean;
  /** One read of the cluster cannot show it, so whatever saw it begin also says when it has ended. */
  isJudgedByWitness?: boolean;
  /** Best first. */
  advise(found: Case<Evidence>): (Draft | false | undefined)[];
}

/** Gives an advisor its own stored evidence back only if it still has the expected shape. */
export function withEvidence<Evidence extends JsonObject>(
  shape: Shape<Evidence>,
  advisor: Omit<Advisor<Evidence>, "investigate"> & {
    investigate(inquiry: Inquiry<Evidence>): Promise<Findings<Evidence>>;
  },
): Advisor {
  const checked = (value: unknown): Evidence | undefined => (shape(value) ? value : undefined);
  return {
    ...advisor,
    investigate: (inquiry) => advisor.investigate({ ...inquiry, earlier: checked(inquiry.earlier) }),
    advise: (found) => advisor.advise({ ...found, evidence: checked(found.evidence) }),
  };
}
