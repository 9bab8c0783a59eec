import type { Ref } from "@/lib/model/ref";
import { makeRef } from "./names";

export interface KnownKind {
  kind: string;
  group?: string;
  clusterScoped: boolean;
}

/** By API group. A star marks a kind with no namespace. */
const BUILT_IN: Record<string, string> = {
  "": "Pod Service Endpoints ConfigMap Secret ServiceAccount PersistentVolumeClaim ReplicationController ResourceQuota LimitRange *Node *Namespace *PersistentVolume",
  apps: "Deployment ReplicaSet StatefulSet DaemonSet ControllerRevision",
  batch: "Job CronJob",
  autoscaling: "HorizontalPodAutoscaler",
  policy: "PodDisruptionBudget",
  "networking.k8s.io": "Ingress NetworkPolicy *IngressClass",
  "discovery.k8s.io": "EndpointSlice",
  "coordination.k8s.io": "Lease",
  "storage.k8s.io": "*StorageClass *VolumeAttachment *CSINode *CSIDriver",
  "snapshot.storage.k8s.io": "VolumeSnapshot *VolumeSnapshotContent",
  "rbac.authorization.k8s.io": "Role RoleBinding *ClusterRole *ClusterRoleBinding",
  "certificates.k8s.io": "*CertificateSigningRequest",
  "apiextensions.k8s.io": "*CustomResourceDefinition",
  "apiregistration.k8s.io": "*APIService",
  "admissionregistration.k8s.io": "*ValidatingWebhookConfiguration *MutatingWebhookConfiguration",
};

/** Kinds that logs often write in lower case. Several projects may share such a name, so no group is given. */
const CUSTOM =
  "Certificate CertificateRequest Issuer *ClusterIssuer Challenge HelmRelease HelmChart HelmRepository GitRepository " +
  "OCIRepository Kustomization Application ApplicationSet Workflow CronWorkflow Rollout AnalysisRun ScaledObject " +
  "ScaledJob Backup Restore BackupStorageLocation PodVolumeBackup DataUpload ExternalSecret SecretStore SealedSecret " +
  "*NodeClaim *NodePool *Provisioner Machine MachineSet MachineDeployment MachinePool PipelineRun TaskRun Gateway " +
  "HTTPRoute VirtualMachine VirtualMachineInstance DataVolume Prometheus Alertmanager ServiceMonitor Elasticsearch " +
  "Kibana CephCluster Kafka KafkaTopic KafkaUser ClusterServiceVersion Subscription InstallPlan CatalogSource";

const ABBREVIATIONS: Record<string, string> = {
  pvc: "persistentvolumeclaim",
  claim: "persistentvolumeclaim",
  pv: "persistentvolume",
  hpa: "horizontalpodautoscaler",
  pdb: "poddisruptionbudget",
  svc: "service",
  sts: "statefulset",
  crd: "customresourcedefinition",
  csr: "certificatesigningrequest",
  csv: "clusterserviceversion",
  vmi: "virtualmachineinstance",
  backuplocation: "backupstoragelocation",
};

function pluralOf(singular: string): string {
  if (singular.endsWith("s")) return singular === "endpoints" ? singular : `${singular}es`;
  return /[^aeiou]y$/.test(singular) ? `${singular.slice(0, -1)}ies` : `${singular}s`;
}

const KINDS = new Map<string, KnownKind>();
for (const [group, kinds] of [...Object.entries(BUILT_IN), ["", CUSTOM] as const]) {
  for (const word of kinds.split(" ")) {
    const known = { kind: word.replace("*", ""), group: group || undefined, clusterScoped: word[0] === "*" };
    const singular = known.kind.toLowerCase();
    KINDS.set(singular, known).set(pluralOf(singular), known);
  }
}

/** Looks a kind up by its name or plural, in any case. */
export function knownKind(word: string): KnownKind | undefined {
  return KINDS.get(word.toLowerCase());
}

/** The same, for a log's key or the word before a name, where people also abbreviate. */
export function spokenKind(word: string): KnownKind | undefined {
  const plain = word.toLowerCase().replace(/[-_ ]/g, "");
  return KINDS.get(plain) ?? KINDS.get(ABBREVIATIONS[plain] ?? "");
}

/** Adds a kind as kubectl prints it: `Pod`, `replicaset` or `deployment.apps`. */
export function refOfKind(word: string, { namespace, name }: Ref): Ref {
  const [kind = word, ...group] = word.split(".");
  const known = knownKind(kind);
  const scope = known?.clusterScoped && group.length === 0 ? undefined : namespace;
  return makeRef(name, scope, known?.kind ?? kind, group.join(".") || known?.group);
}
