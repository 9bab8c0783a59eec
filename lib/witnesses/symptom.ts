import type { Entry } from "@/lib/model/entry";
import type { Millis } from "@/lib/model/time";

/** Something wrong in an object's state, which becomes a failure once it has outlasted its grace period. */
export interface Symptom {
  /** What it is about, within its object. The grace period runs on while only the wording changes. */
  slot: string;
  entry: Entry & Required<Pick<Entry, "series">>;
  /** When it began, by the cluster's clock. */
  since: Millis | undefined;
  grace: number;
  /** It is the outcome of a run, so it is history and not a present state. */
  final?: boolean;
}
