/** The kinds that every cluster serves, for when there is no cluster to ask. */
const KINDS: Record<string, string> = {
  "": `Binding ComponentStatus ConfigMap Endpoints Event LimitRange Namespace Node PersistentVolume PersistentVolumeClaim
    Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount`,
  "admissionregistration.k8s.io": `MutatingWebhookConfiguration ValidatingAdmissionPolicy
    ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration`,
  "apiextensions.k8s.io": "CustomResourceDefinition",
  "apiregistration.k8s.io": "APIService",
  apps: "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet",
  "authentication.k8s.io": "TokenReview",
  "authorization.k8s.io": "LocalSubjectAccessReview SelfSubjectAccessReview SubjectAccessReview",
  autoscaling: "HorizontalPodAutoscaler",
  batch: "CronJob Job",
  "certificates.k8s.io": "CertificateSigningRequest",
  "coordination.k8s.io": "Lease",
  "discovery.k8s.io": "EndpointSlice",
  "flowcontrol.apiserver.k8s.io": "FlowSchema PriorityLevelConfiguration",
  "networking.k8s.io": "Ingress IngressClass NetworkPolicy",
  "node.k8s.io": "RuntimeClass",
  policy: "PodDisruptionBudget PodSecurityPolicy",
  "rbac.authorization.k8s.io": "ClusterRole ClusterRoleBinding Role RoleBinding",
  "scheduling.k8s.io": "PriorityClass",
  "storage.k8s.io": "CSIDriver CSINode CSIStorageCapacity StorageClass VolumeAttachment",
};

export function pluralOf(kind: string): string {
  const singular = kind.toLowerCase();
  if (singular === "endpoints") return singular;
  return /(s|x|ch|sh)$/.test(singular) ? `${singular}es` : `${singular.replace(/(?<=[^aeiou])y$/, "ie")}s`;
}

const BY_NAME = new Map(
  Object.entries(KINDS).flatMap(([group, kinds]) =>
    kinds
      .split(/\s+/)
      .flatMap((kind) => [kind.toLowerCase(), pluralOf(kind)].map((name) => [name, { group, kind }] as const)),
  ),
);

/** Takes a kind or its plural. The core group is the empty string. */
export function builtInGroupOf(name: string): string | undefined {
  return BY_NAME.get(name.toLowerCase())?.group;
}

export function builtInKindOf(name: string): string | undefined {
  return BY_NAME.get(name.toLowerCase())?.kind;
}
