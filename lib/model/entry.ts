import type { Finding } from "./finding";
import type { Ref } from "./ref";
import type { Millis } from "./time";

export type Witness = "log" | "event" | "condition";
export type Level = "debug" | "info" | "warning" | "error" | "fatal";

/** The container that printed a line. */
export interface Origin {
  namespace?: string;
  pod?: string;
  container?: string;
  /** The name of the controller's workload, as in `ControllerInfo.name`. */
  workload?: string;
}

export interface TimedLine {
  text: string;
  /** The container runtime's timestamp, where there is one. */
  time?: Millis;
}

/** Raw lines near an entry. `after` fills as later lines are read. */
export interface Surroundings {
  before: string[];
  after: string[];
  /** Earlier lines with the same `reconcileID`. */
  attempt: string[];
}

/** How far one writer's log goes. It is complete once its file has been read. */
export interface LogExtent {
  entries: number;
  lines: number;
  startedAt: Millis | null;
  latestTime: Millis | null;
  /** Its last lines, oldest first. */
  tail: string[];
  /** A dump took it from a node. */
  isOfNode?: boolean;
}

/** One log entry (perhaps many lines), event or status condition, in a shape that is the same for every format. */
export interface Entry {
  witness: Witness;
  /** The grammar's id, such as `klog`, `json` or `event`. */
  format: string;
  time: Millis | null;
  /** A Warning event is `warning`, a Normal one `info`, and a failing condition `error`. */
  level: Level | null;
  message: string;
  /** The structured error field, unescaped once. Absent when it was null, empty or `<nil>`. */
  error?: string;
  /** The lines that followed the first: a stack, a traceback, a response body. */
  continuation?: string;
  /** Every other key of a structured line. */
  fields: Record<string, unknown>;
  raw: string;
  /** The code that logged it, such as `replica_set.go:587`. */
  caller?: string;
  controller?: string;
  /** The object being reconciled. */
  object?: Ref;
  /** No known key named the object; it was taken from the shape of the text. */
  objectGuessed?: boolean;
  /** The object has a `deletionTimestamp`. Only an entry that was made from the object can tell. */
  objectTerminating?: boolean;
  /** controller-runtime's `reconcileID`, or its equivalent. */
  attemptId?: string;
  /** An event's or a condition's reason. A log line that reports an event has one too. */
  reason?: string;
  /** A running total that can be seen again, such as an event's count. Only its increase is counted. */
  series?: { id: string; count: number; since?: Millis };
  /** A condition such as `Available=False`, which only repeats a failure that something else may explain. */
  restates?: boolean;
  /** How long a problem in a status had stood when it was first read. */
  lasted?: Millis;
  /** The outcome of a run that ended long ago. */
  historical?: boolean;
  /** Set where the cause was read from the cluster's state and not from text, as for a Lease that nobody renews. */
  presumed?: Pick<Finding, "cause" | "culprit" | "facts" | "stopsController"> &
    Partial<Pick<Finding, "summary" | "chain" | "template">>;
  origin?: Origin;
  surroundings?: Surroundings;
  /** In a file: its writer's log, and the number there of its last line. */
  position?: { log: LogExtent; line: number };
}
