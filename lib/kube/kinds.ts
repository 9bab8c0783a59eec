/**
 * The kinds that Retrace knows without a cluster to ask. A kind's spelling goes into incident ids, so a change to which
 * words are recognised needs aliases from the old ids.
 */
import type { ApiResource } from "@/lib/model/cluster";
import { pluralOf } from "@/lib/model/kind-names";
import type { ObjectClass } from "@/lib/model/ref";

export { pluralOf };

export interface Kind {
  kind: string;
  /** Absent for the core group, and for a name that several projects share. */
  group?: string;
  clusterScoped: boolean;
  /** Every cluster serves it. */
  builtIn: boolean;
  /** A log may name one as the object being reconciled. */
  reconciled: boolean;
  /** An error may name one as something that another object needs. */
  referenced: boolean;
}

/** By API group. A star marks a kind with no namespace. */
type Rows = Record<string, string>;
const SHARED_NAME = "?";
const ADD_ON_GROUPS = [SHARED_NAME, "snapshot.storage.k8s.io"];

const RECONCILED_AND_REFERENCED: Rows = {
  "": `Pod Service Endpoints ConfigMap Secret ServiceAccount PersistentVolumeClaim ReplicationController ResourceQuota
    LimitRange *Node *Namespace *PersistentVolume`,
  "admissionregistration.k8s.io": "*ValidatingWebhookConfiguration *MutatingWebhookConfiguration",
  "apiextensions.k8s.io": "*CustomResourceDefinition",
  "apiregistration.k8s.io": "*APIService",
  apps: "Deployment ReplicaSet StatefulSet DaemonSet ControllerRevision",
  autoscaling: "HorizontalPodAutoscaler",
  batch: "Job CronJob",
  "certificates.k8s.io": "*CertificateSigningRequest",
  "coordination.k8s.io": "Lease",
  "discovery.k8s.io": "EndpointSlice",
  "networking.k8s.io": "Ingress NetworkPolicy *IngressClass",
  policy: "PodDisruptionBudget",
  "rbac.authorization.k8s.io": "Role RoleBinding *ClusterRole *ClusterRoleBinding",
  "snapshot.storage.k8s.io": "VolumeSnapshot *VolumeSnapshotContent",
  "storage.k8s.io": "*StorageClass *VolumeAttachment *CSINode *CSIDriver",
  [SHARED_NAME]: `Certificate CertificateRequest Issuer *ClusterIssuer HelmRelease HelmChart HelmRepository GitRepository
    OCIRepository Kustomization BackupStorageLocation ExternalSecret SecretStore *NodeClaim *NodePool Gateway HTTPRoute
    ServiceMonitor`,
};

const ONLY_RECONCILED: Rows = {
  [SHARED_NAME]: `Challenge Application ApplicationSet Workflow CronWorkflow Rollout AnalysisRun ScaledObject ScaledJob
    Backup Restore PodVolumeBackup DataUpload SealedSecret *Provisioner Machine MachineSet MachineDeployment MachinePool
    PipelineRun TaskRun VirtualMachine VirtualMachineInstance DataVolume Prometheus Alertmanager Elasticsearch Kibana
    CephCluster Kafka KafkaTopic KafkaUser ClusterServiceVersion Subscription InstallPlan CatalogSource`,
};

const ONLY_REFERENCED: Rows = {
  "": "Event",
  "node.k8s.io": "*RuntimeClass",
  "scheduling.k8s.io": "*PriorityClass",
  "snapshot.storage.k8s.io": "*VolumeSnapshotClass",
  [SHARED_NAME]: "*GatewayClass *ClusterSecretStore *ProviderConfig *EC2NodeClass PodMonitor",
};

/** These appear in denied permissions. */
const ONLY_REQUESTED: Rows = {
  "": "Binding *ComponentStatus PodTemplate",
  "admissionregistration.k8s.io": "*ValidatingAdmissionPolicy *ValidatingAdmissionPolicyBinding",
  "authentication.k8s.io": "*TokenReview",
  "authorization.k8s.io": "LocalSubjectAccessReview *SelfSubjectAccessReview *SubjectAccessReview",
  "flowcontrol.apiserver.k8s.io": "*FlowSchema *PriorityLevelConfiguration",
  policy: "*PodSecurityPolicy",
  "storage.k8s.io": "CSIStorageCapacity",
};

function kindsIn(rows: Rows, uses: Pick<Kind, "reconciled" | "referenced">): Kind[] {
  return Object.entries(rows).flatMap(([group, words]) =>
    words.split(/\s+/).map((word) => ({
      kind: word.replace("*", ""),
      group: group === SHARED_NAME ? undefined : group || undefined,
      clusterScoped: word.startsWith("*"),
      builtIn: !ADD_ON_GROUPS.includes(group),
      ...uses,
    })),
  );
}

const BY_NAME = new Map(
  [
    ...kindsIn(RECONCILED_AND_REFERENCED, { reconciled: true, referenced: true }),
    ...kindsIn(ONLY_RECONCILED, { reconciled: true, referenced: false }),
    ...kindsIn(ONLY_REFERENCED, { reconciled: false, referenced: true }),
    ...kindsIn(ONLY_REQUESTED, { reconciled: false, referenced: false }),
  ].flatMap((kind) => [kind.kind.toLowerCase(), pluralOf(kind.kind)].map((name) => [name, kind] as const)),
);

/** Looks a kind up by its name or its plural, in any case, among those that have the given trait. */
export function findKind(name: string, trait: "builtIn" | "reconciled" | "referenced"): Kind | undefined {
  const kind = BY_NAME.get(name.toLowerCase());
  return kind?.[trait] ? kind : undefined;
}

/** The core group is the empty string. */
export function builtInGroupOf(name: string): string | undefined {
  const kind = findKind(name, "builtIn");
  return kind && (kind.group ?? "");
}

export function builtInKindOf(name: string): string | undefined {
  return findKind(name, "builtIn")?.kind;
}

/** For the kinds that every supported server has at `v1`, so that reading them need not wait for discovery. */
export function builtInResource(name: string): ApiResource {
  const found = findKind(name, "builtIn");
  if (!found) throw new Error(`${name} is not a built-in kind.`);
  const { kind, group = "", clusterScoped } = found;
  const verbs = ["get", "list", "watch"];
  const plural = pluralOf(kind);
  return { group, version: "v1", kind, plural, namespaced: !clusterScoped, shortNames: [], verbs, subresources: [] };
}

export function isBuiltIn({ group, kind = "" }: ObjectClass): boolean {
  const known = builtInGroupOf(kind);
  return known !== undefined && (!group || group === known);
}
