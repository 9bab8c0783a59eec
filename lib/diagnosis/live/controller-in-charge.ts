/** Nothing in Kubernetes says which workload reconciles which kind, so that is told by rights, field managers and names. */
import { backlogOf } from "@/lib/kube/backlog";
import { recordAt } from "@/lib/kube/fields";
import { isBuiltIn } from "@/lib/kube/kinds";
import { lastWriteTo } from "@/lib/kube/managed-fields";
import { type ClusterReader, groupOf, type KubeObject, refOf } from "@/lib/model/cluster";
import type { Millis } from "@/lib/model/time";
import { isOtherShard, watchedNamespacesOf } from "../objects/controller-scope";
import { sharedWords } from "../objects/similar";
import { listOf, unique } from "../prose";
import { type WriteRight, writersOfKind } from "../rbac/kind-writers";
import { found, seenIn } from "./bounded-reader";
import { accountOf, hasReadyPod, type Idleness, idlenessOf, mayWrite } from "./idleness";
import { imagesOf, listWorkloads, writesAs } from "./workloads";

export interface ControllerInCharge {
  workload: KubeObject;
  /** `proved` takes a role that names the kind, and either no rival or a field manager of the workload's name. */
  basis: "proved" | "inferred";
  /** The evidence. It follows "because" in a sentence. */
  because: string;
  idle?: Idleness;
}

interface Options {
  now?: Millis;
  /** Asks for the controller that removes this finalizer, which may be another than the kind's own. */
  finalizer?: string;
}

const MOST_REVIEWED = 3;
/** Parts of a product that often share its account and its name, and reconcile nothing. */
const AUXILIARY = /webhook|admission|cainjector|dashboard|exporter|metrics|\bui\b/;

interface Clues {
  object: KubeObject;
  /** The field managers that do the work in question, and those that write something else in the object. */
  managers: string[];
  otherManagers: string[];
  names: (string | undefined)[];
  writers: Map<string, WriteRight[]>;
}

interface Candidate {
  workload: KubeObject;
  rights: WriteRight[];
  manager?: string;
  sharedWords: number;
  score: number;
}

/** Its own, and otherwise those of other objects of its kind. */
async function statusManagersOf(object: KubeObject, reader: ClusterReader): Promise<string[]> {
  const own = lastWriteTo(object, "status")?.manager;
  if (own) return [own];
  return unique((await siblingsOf(object, reader)).flatMap((one) => lastWriteTo(one, "status")?.manager ?? []));
}

export async function siblingsOf(
  { apiVersion, kind, metadata }: KubeObject,
  reader: ClusterReader,
): Promise<KubeObject[]> {
  const { namespace, name } = metadata;
  const query = { group: groupOf(apiVersion), kind };
  const all = await reader.list(query);
  const isRefused = all.state === "unreadable" && !all.partial && namespace;
  const objects = seenIn(isRefused ? await reader.list(query, { namespace }) : all);
  return objects.filter((one) => one.metadata.name !== name || one.metadata.namespace !== namespace);
}

async function cluesTo(object: KubeObject, reader: ClusterReader, finalizer?: string): Promise<Clues> {
  const group = groupOf(object.apiVersion);
  const entries = object.metadata.managedFields ?? [];
  const type = isBuiltIn(refOf(object)) ? undefined : found(await reader.resolve({ group, kind: object.kind }));
  const managers = finalizer
    ? entries.flatMap(({ manager, fieldsV1 }) =>
        manager && `v:"${finalizer}"` in recordAt(fieldsV1, "f:metadata.f:finalizers") ? manager : [],
      )
    : await statusManagersOf(object, reader);
  return {
    object,
    managers,
    otherManagers: managers.length > 0 ? entries.flatMap(({ manager }) => manager ?? []) : [],
    names: [finalizer, group],
    writers: type ? await writersOfKind(type, reader) : new Map(),
  };
}

function weigh(workload: KubeObject, { object, managers, otherManagers, names, writers }: Clues): Candidate[] {
  const { name, namespace } = workload.metadata;
  const rights = writers.get(`${namespace}/${accountOf(workload)}`) ?? [];
  const manager = managers.find((one) => writesAs(workload, one));
  const shared = sharedWords(names, [name, namespace, ...imagesOf(workload)]);
  if (!manager && rights.length === 0 && shared === 0) return [];
  // It signs its writes, and the work in question is signed by another.
  if (!manager && otherManagers.some((one) => writesAs(workload, one))) return [];
  if (isOtherShard(workload, object)) return [];

  const here = object.metadata.namespace;
  const isElsewhere =
    (here !== undefined && watchedNamespacesOf(workload)?.namespaces.includes(here) === false) ||
    (rights.length > 0 && rights.every((right) => right.namespace && right.namespace !== here));
  const score =
    (manager ? 4 : 0) +
    (rights.some(({ ofStatus }) => ofStatus) ? 4 : Math.min(rights.length, 1)) +
    Math.min(shared, 2) -
    (AUXILIARY.test(name) ? 2 : 0) -
    // A node agent often shares the account of its product's controller.
    (workload.kind === "DaemonSet" ? 1 : 0) -
    (isElsewhere ? 1 : 0);
  return [{ workload, rights, manager, sharedWords: shared, score }];
}

function explain({ workload, rights, manager, sharedWords }: Candidate, { object }: Clues): string {
  const written = rights.some(({ ofStatus }) => ofStatus) ? `the status of ${object.kind}` : object.kind;
  return listOf([
    ...(rights.length > 0 ? [`its account ${accountOf(workload)} has a role for writing ${written} objects`] : []),
    ...(manager ? [`the field manager "${manager}" has its name`] : []),
    ...(sharedWords > 0 && !manager ? ["it is named like their product"] : []),
  ]);
}

/**
 * The workload that reconciles a custom object, or undefined where none shows. It takes eleven lists and at most sixteen
 * access reviews, and through a `boundedReader` the objects of one cluster share nearly all of them.
 */
export async function findControllerInCharge(
  reader: ClusterReader,
  object: KubeObject,
  { now = Date.now(), finalizer }: Options = {},
): Promise<ControllerInCharge | undefined> {
  const [clues, workloads] = await Promise.all([
    cluesTo(object, reader, finalizer),
    listWorkloads(reader, object.metadata.namespace),
  ]);
  // Of two equals, such as two revisions of one controller, the stopped one explains a wait, and the other does the work.
  const isWaiting = finalizer !== undefined || backlogOf(object) !== undefined;
  const fits = ({ workload }: Candidate): number => Number(hasReadyPod(workload) !== isWaiting);
  const candidates = workloads
    .flatMap((workload) => weigh(workload, clues))
    .sort((a, b) => b.score - a.score || fits(b) - fits(a));

  for (const candidate of candidates.slice(0, MOST_REVIEWED)) {
    const { workload, rights, manager, score } = candidate;
    if (rights.length === 0 && (await mayWrite(workload, object, reader)) === false) continue;
    const hasRival = candidates.some((other) => other !== candidate && other.score >= score);
    const isProved = !hasRival && (manager ? rights.length > 0 : rights.some(({ ofStatus }) => ofStatus));
    const idle = await idlenessOf(workload, object, reader, now);
    return { workload, basis: isProved ? "proved" : "inferred", because: explain(candidate, clues), idle };
  }
  return undefined;
}
