import type { Check } from "./api/advice";
import type { JsonObject } from "./json";
import type { LastLine } from "./last-line";
import type { ObjectClass, Ref } from "./ref";
import type { Millis } from "./time";

export type { Check, Fix } from "./api/advice";

/**
 * `present`: the cluster shows the cause now. `cause-gone`: it does not, but the resources have not converged.
 * `recovered`: they have, or are gone. `unproven`: no proof either way.
 */
export type Verdict = "present" | "cause-gone" | "recovered" | "unproven";

export interface ResourceDiagnosis {
  /** `ResourceRecord.key`. */
  key: number;
  state: "failing" | "converged" | "gone" | "unknown";
  /** The reference, completed from the live object. */
  ref?: Ref;
  owner?: Ref;
}

/** One round of live checks on an incident. */
export interface Diagnosis {
  /** When the round began, so that a failure during it outdates its verdict. */
  at: Millis;
  verdict: Verdict;
  checks: Check[];
  /** What the checks learned and the fixes need. Only the diagnosis code reads it, and it validates it. */
  proof: JsonObject;
  resources: ResourceDiagnosis[];
  nextRetryAt?: Millis;
  /** Objects that must exist or work first. An incident on one of them, or that provides one, is this one's root. */
  waitsFor: Ref[];
  /** Objects that the failing resources should create, such as a Certificate's Secret. */
  provides: Ref[];
  /** A container was killed or never started, so nothing in its log is the reason. */
  wasKilled?: boolean;
  /** Kept apart from the checks, since it takes another right to see it. */
  lastLine?: LastLine;
  /** On one viewer's copy: there is a last line, which they may not read. */
  hidesLastLine?: boolean;
  /** What the checks looked at. Only someone who may read all of it is shown them. */
  read?: ObjectClass[];
}
