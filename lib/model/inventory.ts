import type { Ref } from "./ref";
import type { Millis } from "./time";

export interface Gap {
  from: Millis;
  to: Millis;
  reason: string;
}

export const SOURCE_TYPES = ["cluster", "log", "watch", "file", "limit"] as const;
export const SOURCE_STATES = ["connecting", "streaming", "retrying", "ended", "forbidden", "failed", "capped"] as const;

/** The health of one thing that Retrace reads, or of a cap that it has reached. */
export interface Source {
  /** Unique within its scope. */
  id: string;
  type: (typeof SOURCE_TYPES)[number];
  name: string;
  namespace?: string;
  /** For a log, the controller that it belongs to. */
  workload?: string;
  state: (typeof SOURCE_STATES)[number];
  /** One sentence: why it is in this state, what is hidden, and the next step. */
  detail?: string;
  lastLineAt?: Millis;
  /** How old its latest line was when it arrived. */
  lagSeconds?: number;
  lines?: number;
  gaps: Gap[];
}

export interface Replica {
  pod: string;
  containers: string[];
  image: string;
  ready: boolean;
  restarts: number;
  leader: boolean;
}

/** A workload whose logs are followed. */
export interface ControllerInfo {
  namespace: string;
  name: string;
  kind: string;
  serviceAccount?: string;
  /** Why it is taken for a controller, as short phrases. */
  foundBy: string[];
  lease?: Ref;
  replicas: Replica[];
}

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
}

/** The little that is kept of a watched object. It outlives the object, so that owners are remembered. */
export interface ObjectInfo {
  ref: Ref;
  uid: string;
  /** Its direct controlling owner. */
  owner?: Ref;
  conditions: (Condition & { failing: boolean })[];
  deletedAt?: Millis;
}

/** Why a source is not being read, as a sentence that stands alone. */
export function describeTrouble({ type, name, detail }: Pick<Source, "type" | "name" | "detail">): string | undefined {
  return detail && type === "log" && !detail.includes(name) ? `The log of ${name}: ${detail}` : detail;
}
