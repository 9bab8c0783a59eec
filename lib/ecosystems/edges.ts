import { builtInEdgesOf } from "@/lib/kube/edges/built-in";
import { ownedEdges, referenceEdges } from "@/lib/kube/edges/convention";
import type { Edge, KindRef } from "@/lib/kube/edges/edge";
import { serviceUseEdges } from "@/lib/kube/edges/network";
import type { ApiResource, KubeObject } from "@/lib/model/cluster";
import { ECOSYSTEMS, ecosystemOfObject } from ".";

/**
 * What an object waits for: by Kubernetes' own rules, or else by its product's and then by convention. `unsearched`
 * counts the kinds in which nothing that it owns was looked for.
 */
export function edgesOf(
  object: KubeObject,
  served: ApiResource[],
  isReady: boolean,
): { edges: Edge[]; unsearched: number } {
  const builtIn = builtInEdgesOf(object);
  const common = [
    ...serviceUseEdges(object),
    ...ECOSYSTEMS.flatMap((ecosystem) => ecosystem.edgesByAnnotation?.(object) ?? []),
  ];
  if (builtIn) return { edges: [...common, ...builtIn], unsearched: 0 };
  const stated = ecosystemOfObject(object)?.edges?.(object);
  const owned = stated?.members ? { edges: stated.members, unsearched: 0 } : ownedEdges(object, served, isReady);
  return {
    ...owned,
    edges: [...common, ...(stated?.needs ?? []), ...owned.edges, ...referenceEdges(object, served)],
  };
}

const STAND_INS = ECOSYSTEMS.flatMap(({ standIn }) => standIn ?? []);

/** The kind that a word means, where it is of something that no API serves. */
export function standInKind(word: string): { group: string; kind: string } | undefined {
  const standIn = STAND_INS.find(({ names }) => names.includes(word.toLowerCase()));
  return standIn && { group: standIn.group, kind: standIn.kind };
}

export function standInFor({ group, kind, namespace, name }: KindRef): KubeObject | undefined {
  const isStandIn = STAND_INS.some((standIn) => standIn.group === group && standIn.kind === kind);
  return isStandIn ? { apiVersion: `${group}/v1`, kind, metadata: { namespace, name } } : undefined;
}
