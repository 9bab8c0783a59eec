import type { ApiResource, KindQuery } from "@/lib/model/cluster";

export { SHORT_NAMES } from "@/lib/model/kind-names";

export function isBuiltInGroup(group: string): boolean {
  return !group.includes(".") || BUILT_IN_GROUP.test(group);
}

/** Other groups under k8s.io, such as the Gateway API's and the snapshotter's, are custom resources. */
const BUILT_IN_GROUP =
  /^(admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|events|(flowcontrol|internal)\.apiserver|((custom|external)\.)?metrics|networking|node|rbac\.authorization|resource|scheduling|storage|storagemigration)\.k8s\.io$/;

/** Also reads kubectl's `deployments.apps`. */
export function findResource(resources: ApiResource[], query: KindQuery): ApiResource | undefined {
  const [name = "", ...suffix] = query.kind.toLowerCase().split(".");
  const group = query.group ?? (suffix.length > 0 ? suffix.join(".") : undefined);
  const rank = (resource: ApiResource): number => (resource.group === "" ? 0 : isBuiltInGroup(resource.group) ? 1 : 2);
  const candidates = resources.filter((resource) => group === undefined || resource.group === group);
  const named = candidates.filter(({ kind, plural }) => kind.toLowerCase() === name || plural === name);
  const matches = named.length > 0 ? named : candidates.filter(({ shortNames }) => shortNames.includes(name));
  return matches.sort((a, b) => rank(a) - rank(b))[0];
}
