import { messageOf } from "@/lib/model/errors";
import type { Source } from "@/lib/model/inventory";
import { someOf } from "@/lib/model/some-of";
import type { MirrorState } from "./mirror";
import { statusOf } from "./request-error";

export const WHOLE_CLUSTER = "";

export type ScopeState = MirrorState | { state: "connecting" | "capped" } | { state: "refused"; error: unknown };

/** One state and one sentence for a kind that is watched in several scopes: the whole cluster, or namespaces. */
export function describeScopes(
  plural: string,
  scopes: Map<string, ScopeState>,
): Pick<Source, "state" | "sight" | "readIn" | "detail"> {
  const where = (...states: ScopeState["state"][]): string[] =>
    [...scopes].flatMap(([scope, { state }]) => (states.includes(state) ? scope : []));

  for (const scope of scopes.values()) {
    if (scope.state === "retrying") return { state: "retrying", detail: messageOf(scope.error) };
    if (scope.state !== "refused" || statusOf(scope.error) === 403) continue;
    if (statusOf(scope.error) === 404) return { state: "ended", detail: `The cluster does not serve ${plural}.` };
    return { state: "failed", detail: messageOf(scope.error) };
  }
  if (where("connecting").length > 0) return { state: "connecting" };
  if (where("capped").length > 0) return { state: "capped", detail: "The limit on watches is reached." };

  const read = where("streaming", "polling");
  const refused = where("refused");
  if (refused.length === 0) {
    const detail = `Not allowed to watch ${plural}, so they are listed at intervals; grant watch to see changes at once.`;
    return { state: "streaming", ...(where("polling").length > 0 && { sight: "behind", detail }) };
  }
  const clusterWide = refused.includes(WHOLE_CLUSTER);
  const place = clusterWide ? "across the cluster" : `in ${someOf(refused)}`;
  const hidden = read.length > 0 ? `those outside ${someOf(read)} are hidden` : "they are hidden";
  const orName = clusterWide && scopes.size > 1 ? ", or name namespaces that you may read with -n" : "";
  return {
    ...(read.length > 0 ? { state: "streaming", sight: "partly-hidden", readIn: read.sort() } : { state: "forbidden" }),
    detail: `Not allowed to list ${plural} ${place}, so ${hidden}; grant list and watch on them${orName}.`,
  };
}
