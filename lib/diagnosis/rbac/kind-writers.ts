/** A controller's role names its API group. An administrator's wildcard does not, and so nominates nobody. */
import { listAt, textAt, textsAt } from "@/lib/kube/fields";
import type { ApiResource, ClusterReader, KubeObject } from "@/lib/model/cluster";
import { qualifiedName } from "@/lib/model/ref";
import { seenIn } from "../live/bounded-reader";
import { RBAC } from "./permissions";

const MOST_LISTED = 2000;
/** Operators add their kinds to these, which are for people and deploy tools. */
const GENERAL_ROLES = new Set(["admin", "edit"]);

export interface WriteRight {
  /** It may write the status, which only a controller needs to. */
  ofStatus: boolean;
  /** Absent for a right in the whole cluster. */
  namespace?: string;
}

function allowsWriting(role: KubeObject, group: string, resources: string[]): boolean {
  return listAt(role, "rules").some(
    (rule) =>
      textsAt(rule, "apiGroups").includes(group) &&
      textsAt(rule, "resources").some((resource) => resource === "*" || resources.includes(resource)) &&
      textsAt(rule, "verbs").some((verb) => verb === "*" || verb === "update" || verb === "patch"),
  );
}

/** The service accounts whose roles let them write a kind, by `namespace/name`. */
export async function writersOfKind(
  { group, plural }: ApiResource,
  reader: ClusterReader,
): Promise<Map<string, WriteRight[]>> {
  const listAll = async (...kinds: string[]): Promise<KubeObject[]> =>
    (await Promise.all(kinds.map((kind) => reader.list({ group: RBAC, kind }, { limit: MOST_LISTED })))).flatMap(
      seenIn,
    );
  const [roles, bindings] = await Promise.all([
    listAll("ClusterRole", "Role"),
    listAll("ClusterRoleBinding", "RoleBinding"),
  ]);
  const rolesByName = new Map(roles.map((role) => [qualifiedName(role.metadata), role]));
  const writers = new Map<string, WriteRight[]>();
  for (const binding of bindings) {
    const { namespace } = binding.metadata;
    const name = textAt(binding, "roleRef.name") ?? "";
    const key = textAt(binding, "roleRef.kind") === "Role" ? qualifiedName({ namespace, name }) : name;
    const role = GENERAL_ROLES.has(key) ? undefined : rolesByName.get(key);
    const ofStatus = role !== undefined && allowsWriting(role, group, [`${plural}/status`, "*/status"]);
    if (!role || !(ofStatus || allowsWriting(role, group, [plural]))) continue;
    for (const subject of listAt(binding, "subjects")) {
      if (textAt(subject, "kind") !== "ServiceAccount") continue;
      const account = `${textAt(subject, "namespace") ?? namespace}/${textAt(subject, "name")}`;
      writers.set(account, [...(writers.get(account) ?? []), { ofStatus, namespace }]);
    }
  }
  return writers;
}
