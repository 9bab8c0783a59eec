/** A fix repairs a controller and not one object, so it also sets off deletes that the incident does not list. */
import { ecosystemOfKind, purposeOf } from "@/lib/ecosystems";
import { awaitedProvisionerOf } from "@/lib/kube/backlog";
import { labelsAt, textAt } from "@/lib/kube/fields";
import { isBuiltIn } from "@/lib/kube/kinds";
import { groupsAdmittedBy } from "@/lib/kube/service-uses";
import { type ApiResource, type ClusterReader, groupOf, type KubeObject, refOf } from "@/lib/model/cluster";
import type { IncidentRecord } from "@/lib/model/incident";
import { isRecord } from "@/lib/model/json";
import { qualifiedName, type Ref, sameObject } from "@/lib/model/ref";
import type { Inquiry } from "../advisor";
import type { ObjectNotes } from "../objects/notes";
import { sharedWords } from "../objects/similar";
import { culpritRef, MAX_SUBJECTS, subjectFor } from "../objects/subject";
import type { Proof } from "../proof";
import { unique } from "../prose";
import { found, seenIn } from "./bounded-reader";
import { contentsOf, isNamespace } from "./finalizers";
import { isTerminating, noteEachKind } from "./notes";

const KINDS_PER_ROUND = 12;
/** Faults between a controller and an outside API. They stop every object that goes through the same account. */
const OF_ACCOUNT = ["unauthenticated", "external-denied", "unreachable", "timeout", "tls", "throttled", "server-error"];
const OF_CONTROLLER = ["forbidden", "webhook-unreachable", "not-reconciled"];
const WORKLOAD = /^(?:Pod|ReplicaSet|Deployment|StatefulSet)$/;
const CONTROLLER_NAME = /controller|operator|provider|manager/;
const ACCOUNT_FIELD = /(?:config|credentials?|identity)Ref$/i;

/** Of the workload that is down. One that is not known to be a controller must be named like one. */
function namesOfStopped({ stopsController, culprit, origins, resources }: IncidentRecord): (string | undefined)[] {
  const workloads = resources
    .filter(({ ref }) => WORKLOAD.test(ref.kind ?? "") && CONTROLLER_NAME.test(ref.name))
    .slice(0, MAX_SUBJECTS)
    .flatMap(({ ref }) => [ref.name, ref.namespace]);
  const speakers = origins.flatMap(({ workload, namespace }) => [workload, namespace]);
  return stopsController ? [culprit?.name, culprit?.namespace, ...speakers, ...workloads] : workloads;
}

function isSharedFault({ cause, facts }: IncidentRecord): boolean {
  if (cause === "deletion-blocked") return facts.variant === "finalizer" && !purposeOf(facts.finalizer ?? "");
  return OF_ACCOUNT.includes(cause) || OF_CONTROLLER.includes(cause);
}

/** One controller serves an API group, or a product's groups under one domain, such as those of one cloud. */
function areKin(a: string, b: string): boolean {
  const domainOf = (group: string): string => group.slice(group.indexOf(".") + 1);
  const ecosystem = ecosystemOfKind({ group: a });
  return a === b || (!!ecosystem && ecosystem === ecosystemOfKind({ group: b }) && domainOf(a) === domainOf(b));
}

/** A finalizer that is named after the object's own group belongs to a controller of that group alone. */
function hasOwnController({ apiVersion, metadata }: KubeObject): boolean {
  return metadata.finalizers?.every((finalizer) => finalizer.includes(groupOf(apiVersion))) ?? false;
}

/** The settings or identity that an object names for its calls to the outside. */
function accountOf({ spec }: KubeObject): string | undefined {
  const field = Object.keys(isRecord(spec) ? spec : {}).find((key) => ACCOUNT_FIELD.test(key));
  return field && textAt(spec, `${field}.name`);
}

/** Undefined where the failing objects do not all name one. */
function accountsAtFault({ record, liveResources }: Inquiry): (string | undefined)[] | undefined {
  const accounts = liveResources.map(({ lookup }) => (lookup.state === "found" ? accountOf(lookup.value) : undefined));
  const isKnown = accounts.length === record.resources.length && !accounts.includes(undefined);
  return isKnown && OF_ACCOUNT.includes(record.cause) ? accounts : undefined;
}

/** A grant in the failing objects' own namespace changes nothing elsewhere. */
function namespaceAtFault({ permissions, resources }: IncidentRecord): string | undefined {
  const [only, ...others] = unique([...permissions, ...resources.map(({ ref }) => ref)].map((one) => one.namespace));
  return permissions.length > 0 && others.length === 0 ? only : undefined;
}

/**
 * A controller may have hundreds of kinds, so a round reads the likeliest, those that had pending deletes before, and
 * the next few of the rest.
 */
async function terminatingAmong(
  kinds: ApiResource[],
  likely: Omit<Ref, "name">[],
  { cluster, now }: Inquiry,
  namespace?: string,
): Promise<KubeObject[]> {
  const first = kinds.filter(({ group, kind }) => likely.some((one) => one.group === group && one.kind === kind));
  const start = now % Math.max(1, kinds.length);
  const next = [...kinds.slice(start), ...kinds.slice(0, start)].slice(0, cluster.isDump ? undefined : KINDS_PER_ROUND);
  const lists = await Promise.all(
    unique([...first, ...next]).map(({ group, kind, namespaced }) =>
      cluster.list({ group, kind }, namespace && namespaced ? { namespace } : undefined),
    ),
  );
  return lists.flatMap((list) => seenIn(list)).filter(isTerminating);
}

async function deletableKinds(cluster: ClusterReader): Promise<ApiResource[]> {
  return seenIn(await cluster.resources()).filter((type) => !isBuiltIn(type) && type.verbs.includes("delete"));
}

/** What a stopped controller will delete when it runs again. */
async function awaitingRestart(inquiry: Inquiry, earlier: Ref[]): Promise<KubeObject[]> {
  const { record, cluster } = inquiry;
  const names = namesOfStopped(record);
  if (names.length === 0) return [];
  const kinds = (await deletableKinds(cluster)).filter(({ group }) => {
    const product = ecosystemOfKind({ group })?.id.replaceAll("-", "");
    return (
      (record.stopsController && record.permissions.some((permission) => permission.group === group)) ||
      sharedWords([group], names) > 0 ||
      (product !== undefined && names.some((name) => name?.startsWith(`${product}-`) && CONTROLLER_NAME.test(name)))
    );
  });
  return terminatingAmong(kinds, earlier, inquiry);
}

/** Other objects of the failing ones' controller, whose delete the same fault may hold back without saying so. */
async function behindSameFault(inquiry: Inquiry, earlier: Ref[]): Promise<KubeObject[]> {
  const { record, liveResources, cluster } = inquiry;
  if (!isSharedFault(record) && !record.stopsController) return [];
  const failing = liveResources.map(({ ref, resource }) => ref ?? subjectFor(resource, record).ref);
  const groups = unique(failing.flatMap((ref) => (ref.group && !isBuiltIn(ref) ? ref.group : [])));
  if (groups.length === 0) return [];

  const kinds = (await deletableKinds(cluster)).filter((type) => groups.some((group) => areKin(group, type.group)));
  const objects = await terminatingAmong(kinds, [...failing, ...earlier], inquiry, namespaceAtFault(record));
  const accounts = accountsAtFault(inquiry);
  const listed = new Map(record.resources.map(({ ref }) => [qualifiedName(ref), ref]));
  return objects.filter((object) => {
    const [ref, account] = [refOf(object), accountOf(object)];
    const namesake = listed.get(qualifiedName(ref));
    if (namesake?.kind && sameObject(namesake, ref)) return false;
    if (accounts && account && !accounts.includes(account)) return false;
    return groups.includes(ref.group ?? "") || !hasOwnController(object);
  });
}

/** While a webhook is away no finalizer can be removed, and its pod is often the controller of its kinds too. */
async function behindWebhook(inquiry: Inquiry, earlier: Ref[]): Promise<KubeObject[]> {
  const { record, liveResources, cluster } = inquiry;
  const service = culpritRef(record, "Service");
  const objects = liveResources.flatMap(({ lookup }) => found(lookup) ?? []);
  const groups = service ? objects.flatMap((object) => groupsAdmittedBy(object, service)) : [];
  if (groups.length === 0) return [];
  const kinds = (await deletableKinds(cluster)).filter(({ group }) => groups.includes(group) || groups.includes("*"));
  return terminatingAmong(kinds, earlier, inquiry);
}

/** A provisioner that returns erases each volume whose claim went meanwhile. These have no deletion timestamp. */
async function releasedVolumes({ liveResources, cluster }: Inquiry): Promise<KubeObject[]> {
  const claims = liveResources.flatMap(({ lookup }) => found(lookup) ?? []);
  const provisioners = claims.flatMap((claim) => awaitedProvisionerOf(claim) ?? []);
  if (provisioners.length === 0) return [];
  return seenIn(await cluster.list({ group: "", kind: "PersistentVolume" })).filter(
    (volume) =>
      textAt(volume, "status.phase") === "Released" &&
      textAt(volume, "spec.persistentVolumeReclaimPolicy") === "Delete" &&
      provisioners.includes(labelsAt(volume, "metadata.annotations")["pv.kubernetes.io/provisioned-by"] ?? ""),
  );
}

/** The deletes beyond an incident's own resources that its fix lets go ahead. */
export async function releasedDeletes(
  inquiry: Inquiry,
  earlier: ObjectNotes[] = [],
): Promise<Pick<Proof, "heldUp" | "unreadContents">> {
  const { liveResources, cluster } = inquiry;
  const namespaces = liveResources
    .flatMap(({ lookup }) => found(lookup) ?? [])
    .filter((object) => isNamespace(object) && isTerminating(object));
  const contents = await Promise.all(namespaces.slice(0, MAX_SUBJECTS).map((one) => contentsOf(one, cluster)));
  const before = earlier.map(({ ref }) => ref);
  const objects = [
    ...contents.flatMap((inside) => inside.objects.filter(isTerminating)),
    ...(await behindSameFault(inquiry, before)),
    ...(await awaitingRestart(inquiry, before)),
    ...(await behindWebhook(inquiry, before)),
    ...(inquiry.record.cause === "not-reconciled" ? await releasedVolumes(inquiry) : []),
  ];
  const distinct = unique(objects, (object) => JSON.stringify(refOf(object)));
  const unreadContents = contents.flatMap(({ unreadKinds }) => unreadKinds);
  return {
    heldUp: distinct.length > 0 ? await noteEachKind(distinct, cluster) : undefined,
    unreadContents: unreadContents.length > 0 ? unreadContents : undefined,
  };
}
