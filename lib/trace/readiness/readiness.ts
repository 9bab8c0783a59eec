import type { Draft } from "@/lib/diagnosis/advice/draft";
import type { Edge } from "@/lib/kube/edges/edge";
import type { Millis } from "@/lib/model/time";
import type { TraceState } from "@/lib/model/views";

export interface Readiness {
  state: Exclude<TraceState, "waiting">;
  /** Follows the object's name in a sentence. */
  summary: string;
  message?: string;
  since?: Millis;
  /** It has an error of its own, and does not merely say that it is not ready. */
  hasOwnError?: boolean;
  /** It is where its spec puts it for now, so it troubles only what depends on it. */
  intended?: boolean;
  scaledToZero?: boolean;
  /** Nothing reports on it, so it is as ready as what it needs. */
  isBare?: boolean;
  /** Its controller has given up on this spec. */
  final?: boolean;
  /** What is amiss does not reach those who call it from inside the cluster. */
  answersCalls?: boolean;
  /** The fix of a fault that no error tells of, and that nothing below the object accounts for. */
  ownFix?: Draft;
  /** Edges that only a look at other objects shows. */
  edges?: Edge[];
}
