import { createHash } from "node:crypto";
import type { JsonObject } from "@/lib/model/json";
import type { Ref } from "@/lib/model/ref";
import { toYaml } from "../advice/manifest";
import { unique } from "../prose";
import { type Grant, grantKey, RBAC, serviceAccountOf } from "./permissions";

type Rule = { apiGroups: string[]; resources: string[]; verbs: string[] };

/** Resources share a rule only when they need the same verbs, so that merging grants nothing more. */
export function rulesFor(grants: Grant[]): Rule[] {
  const rules = new Map<string, Rule>();
  for (const { group, resource } of unique(grants, (grant) => `${grant.group} ${grant.resource}`)) {
    const verbs = unique(
      grants.filter((grant) => grant.group === group && grant.resource === resource).map(({ verb }) => verb),
    );
    const key = `${group} ${verbs}`;
    rules.set(key, { apiGroups: [group], resources: [...(rules.get(key)?.resources ?? []), resource], verbs });
  }
  return [...rules.values()];
}

/** The name follows from the content, so a later fix with other rules cannot replace this one. */
function metadataFor(subject: string, content: string[], namespace: string | undefined): JsonObject & { name: string } {
  const hint = (serviceAccountOf(subject)?.name ?? subject)
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 40);
  const digest = createHash("sha256")
    .update([subject, ...content].join("\n"))
    .digest("hex")
    .slice(0, 8);
  return { name: `retrace-${hint}-${digest}`.replace(/-+/g, "-"), namespace };
}

function binding(subject: string, role: Ref, metadata: JsonObject): JsonObject {
  const account = serviceAccountOf(subject);
  return {
    apiVersion: `${RBAC}/v1`,
    kind: metadata.namespace ? "RoleBinding" : "ClusterRoleBinding",
    metadata,
    roleRef: { apiGroup: RBAC, kind: role.kind, name: role.name },
    subjects: [
      account
        ? { kind: "ServiceAccount", namespace: account.namespace, name: account.name }
        : { apiGroup: RBAC, kind: "User", name: subject },
    ],
  };
}

/** A Role for each namespace with a denial, a ClusterRole for those at cluster scope, and their bindings. */
export function grantManifest(subject: string, grants: Grant[]): string {
  const documents = unique(grants.map(({ namespace }) => namespace)).flatMap((namespace) => {
    const here = grants.filter((grant) => grant.namespace === namespace);
    const metadata = metadataFor(subject, here.map(grantKey), namespace);
    const kind = namespace ? "Role" : "ClusterRole";
    return [
      { apiVersion: `${RBAC}/v1`, kind, metadata, rules: rulesFor(here) },
      binding(subject, { kind, name: metadata.name }, metadata),
    ];
  });
  return toYaml(...documents);
}

export function bindingManifest(subject: string, role: Ref, namespace: string | undefined): string {
  return toYaml(binding(subject, role, metadataFor(subject, [`${role.kind}`, role.name], namespace)));
}

export function kubebuilderMarkers(grants: Grant[]): string {
  return rulesFor(grants)
    .map(
      ({ apiGroups: [group], resources, verbs }) =>
        `// +kubebuilder:rbac:groups=${group || '""'},resources=${resources.join(";")},verbs=${verbs.join(";")}`,
    )
    .join("\n");
}
