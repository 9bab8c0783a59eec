import type { ApiResource } from "@/lib/model/cluster";

function builtIn(group: string, kind: string, namespaced: boolean): ApiResource {
  const plural = `${kind.toLowerCase()}s`;
  return {
    group,
    version: "v1",
    kind,
    plural,
    namespaced,
    shortNames: [],
    verbs: ["get", "list", "watch"],
    subresources: [],
  };
}

const RBAC = "rbac.authorization.k8s.io";

export const NAMESPACES = builtIn("", "Namespace", false);
export const PODS = builtIn("", "Pod", true);
export const EVENTS = builtIn("", "Event", true);
export const LEASES = builtIn("coordination.k8s.io", "Lease", true);
export const ROLES = builtIn(RBAC, "Role", true);
export const ROLE_BINDINGS = builtIn(RBAC, "RoleBinding", true);
export const CLUSTER_ROLES = builtIn(RBAC, "ClusterRole", false);
export const CLUSTER_ROLE_BINDINGS = builtIn(RBAC, "ClusterRoleBinding", false);
