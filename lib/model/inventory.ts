import type { Ref } from "./ref";
import type { Millis } from "./time";

export interface Gap {
  from: Millis;
  to: Millis;
  reason: string;
}

export const SOURCE_TYPES = ["cluster", "log", "watch", "file", "limit"] as const;
export const SOURCE_STATES = ["connecting", "streaming", "retrying", "ended", "forbidden", "failed", "capped"] as const;
/** From best to worst. */
export const SIGHTS = ["reading", "partly-hidden", "behind", "not-reading"] as const;
export type Sight = (typeof SIGHTS)[number];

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
  /** Only where the state would mislead: a stream can be open and late, or closed with nothing to miss. */
  sight?: Sight;
  /** For a watch that is refused elsewhere, the namespaces that it reads. */
  readIn?: string[];
  /** One sentence: why it is in this state, what is hidden, and the next step. */
  detail?: string;
  lastLineAt?: Millis;
  /** How old its latest line was when it arrived. */
  lagSeconds?: number;
  lines?: number;
  gaps: Gap[];
}

/** A context that this process was asked to collect, and is not collecting. */
export interface UnreachedContext {
  name: string;
  since: Millis;
  /** Absent until the first attempt has failed. */
  problem?: string;
}

/** What only the running process knows of its clusters, since the store holds only those that were reached. */
export interface Collection {
  unreached: UnreachedContext[];
  /** Other processes may collect into the same store. */
  sharesStore: boolean;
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
  /** As the workload counts them. Absent for a bare pod, and where the workload may not be read. */
  ready?: number;
  desired?: number;
  /** Those of its template and its pods: the controller's own first, and the newest first. */
  images?: string[];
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
  createdAt?: Millis;
  deletedAt?: Millis;
}
