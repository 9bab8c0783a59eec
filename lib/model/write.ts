import type { FieldChange } from "./mark";
import type { Ref } from "./ref";
import type { Millis } from "./time";

/** A new version of a watched object. */
export interface ObjectWrite {
  ref: Ref;
  owner?: Ref;
  time: Millis;
  /** Set where it says nothing new: only a time, an id or an order differs, or an earlier state is back. */
  idle?: { changes: FieldChange[]; manager?: string };
}
