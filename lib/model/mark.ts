import type { ObjectClass, Ref } from "./ref";
import type { Millis } from "./time";

export const MARK_TYPES = [
  "created",
  "spec",
  "config",
  "release",
  "condition",
  "deleted",
  "image",
  "restart",
  "leader",
  "rbac",
  "gap",
  "opened",
  "recovered",
  "regressed",
  "muted",
  "unmuted",
  "note",
] as const;
export type MarkType = (typeof MARK_TYPES)[number];

export interface FieldChange {
  path: string;
  /** JSON text, redacted and bounded. Absent where the field was added or removed. */
  before?: string;
  after?: string;
}

/** Something on a timeline that is not a failure. */
export interface Mark {
  /** Derived from what happened, so that seeing it again after a restart stores it once. */
  id: string;
  type: MarkType;
  time: Millis;
  /** The end of a gap. */
  until?: Millis;
  title: string;
  detail?: string;
  /** Decides which timelines show it. For `rbac`, the ServiceAccount that is affected: one mark for each. */
  object?: Ref;
  /** The object's, since another may come to have its name. */
  uid?: string;
  /** For `image`, `restart`, `leader` and `gap`: the controller's workload. For `config`, the one that uses it. */
  workload?: { namespace: string; name: string };
  incidentId?: string;
  changes?: FieldChange[];
  /** A field manager, or the author of a note. */
  by?: string;
  /** On a note: its author has changed it since. */
  edited?: boolean;
  /** On a note: what its author saw of the incident, and so may have written about. A reader must see as much. */
  about?: ObjectClass[];
  /** On `opened`, `regressed` and `recovered`: it comes from history that was read back, and did not just happen. */
  backfilled?: boolean;
}
