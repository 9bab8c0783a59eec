import { type KubeObject, refOf } from "@/lib/model/cluster";
import type { Culprit } from "@/lib/model/finding";
import { describeRef, refKey } from "@/lib/model/ref";
import type { SilentProblem } from "@/lib/model/silent-problem";

interface Parts extends Pick<SilentProblem, "since" | "grace"> {
  message: string;
  /** Tells this spell of the problem from the object's earlier ones, so that seeing it again counts nothing. */
  episode: string;
  presumed: SilentProblem["entry"]["presumed"];
}

export function silentProblem(object: KubeObject, { message, episode, presumed, since, grace }: Parts): SilentProblem {
  const ref = refOf(object);
  return {
    since,
    grace,
    entry: {
      witness: "condition",
      format: "silence",
      time: since === undefined ? null : since + (Number.isFinite(grace) ? grace : 0),
      level: "error",
      message,
      fields: {},
      raw: `${describeRef(ref)}: ${message}`,
      object: ref,
      series: { id: `${object.metadata.uid ?? refKey(ref)}/${presumed.cause}/${episode}`, count: 1, since },
      presumed,
    },
  };
}

export function culpritOf({ kind, metadata: { namespace, name } }: KubeObject): Culprit {
  return { type: kind, namespace, name };
}

/** The latest of the times that are known. */
export function latestOf(...times: (number | undefined)[]): number | undefined {
  return Math.max(0, ...times.map((time) => time ?? 0)) || undefined;
}
