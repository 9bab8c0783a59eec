const CLUSTER_SCOPED = `Namespace Node PersistentVolume StorageClass IngressClass PriorityClass RuntimeClass ClusterRole
  ClusterRoleBinding CustomResourceDefinition APIService CSIDriver CSINode VolumeAttachment VolumeSnapshotClass
  VolumeSnapshotContent ValidatingWebhookConfiguration MutatingWebhookConfiguration CertificateSigningRequest
  GatewayClass ClusterIssuer ClusterSecretStore ProviderConfig NodePool NodeClaim EC2NodeClass`.split(/\s+/);

const NAMESPACED = `Pod Service Secret ConfigMap ServiceAccount Endpoints EndpointSlice Event Deployment ReplicaSet
  StatefulSet DaemonSet Job CronJob Ingress NetworkPolicy PersistentVolumeClaim Role RoleBinding Lease ResourceQuota
  LimitRange HorizontalPodAutoscaler PodDisruptionBudget ControllerRevision ReplicationController VolumeSnapshot Gateway
  HTTPRoute Issuer Certificate CertificateRequest SecretStore ExternalSecret GitRepository HelmRepository OCIRepository
  HelmChart HelmRelease Kustomization ServiceMonitor PodMonitor BackupStorageLocation`.split(/\s+/);

export function pluralOf(kind: string): string {
  const lower = kind.toLowerCase();
  if (lower === "endpoints") return lower;
  return /(?:s|x|ch|sh)$/.test(lower) ? `${lower}es` : `${lower.replace(/(?<![aeiou])y$/, "ie")}s`;
}

const KINDS = new Map<string, string>([
  ...[...CLUSTER_SCOPED, ...NAMESPACED].flatMap((kind): [string, string][] => [
    [kind.toLowerCase(), kind],
    [pluralOf(kind), kind],
  ]),
  ["pvc", "PersistentVolumeClaim"],
]);

/** The kind that a word such as `configmaps` or `service account` stands for, if it is a well-known one. */
export function wellKnownKind(word: string): string | undefined {
  return KINDS.get(word.toLowerCase().replaceAll(" ", ""));
}

/** A custom resource's plural does not show its kind's inner capitals, so only the first is restored. */
export function kindFor(word: string): string {
  const known = wellKnownKind(word);
  if (known || /^[A-Z]/.test(word)) return known ?? word;
  const singular = word.replace(/ies$/, "y").replace(/(?<=ss|x|ch|sh)es$|(?<!s)s$/, "");
  return singular.charAt(0).toUpperCase() + singular.slice(1);
}

export function namesKind(word: string, kind: string): boolean {
  const lower = word.toLowerCase();
  return lower === kind.toLowerCase() || lower === pluralOf(kind) || lower === `${kind.toLowerCase()}s`;
}

export function isClusterScoped(kind: string): boolean {
  return CLUSTER_SCOPED.includes(kind) || /^Cluster[A-Za-z]{4}/.test(kind);
}
