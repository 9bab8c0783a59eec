/** The edges of a kind that Retrace has never met. */
import { type ApiResource, groupOf, type KindQuery, type KubeObject } from "@/lib/model/cluster";
import { isRecord } from "@/lib/model/json";
import { isBuiltInGroup } from "../api-resources";
import { at, textAt } from "../fields";
import { builtInResource, findKind } from "../kinds";
import { bearingOfMember, type Edge, groupIn, isOwnedBy, WORKLOAD_KINDS } from "./edge";

const DEEPEST_FIELD = 6;
const REFERENCE = /^(.+?)(?:Key)?(?:Refs?|References?)$|^(.*(?:Class|[sS]erviceAccount))Name$/;
/** What an object writes, or stamps into other objects, is nothing that it waits for. */
const NO_DEPENDENCY = /^write|^(?:claim|owner)Ref|[tT]emplates?$/;
const MOST_CUSTOM_KINDS = 24;
const OFTEN_OWNED: KindQuery[] = [
  { group: "batch", kind: "Job" },
  { group: "", kind: "Pod" },
  { group: "", kind: "PersistentVolumeClaim" },
  { group: "", kind: "Service" },
];

/** How many labels two API groups share, counted from the end: `acme.cert-manager.io` and `cert-manager.io` share two. */
function kinship(a: string, b: string): number {
  const [mine, theirs] = [a.split(".").reverse(), b.split(".").reverse()];
  const parted = mine.findIndex((label, index) => label !== theirs[index]);
  const shared = parted < 0 ? mine.length + Number(a === b) : parted;
  return shared < 2 ? 0 : shared;
}

/** Of the served kinds with this name: the object's nearest kin, else Kubernetes' own, else the only one. */
function servedAs(kind: string, from: KubeObject, served: ApiResource[]): ApiResource | undefined {
  const nearness = ({ group }: ApiResource): number => kinship(group, groupOf(from.apiVersion));
  const namesakes = served
    .filter((one) => one.kind.toLowerCase() === kind.toLowerCase())
    .sort((a, b) => nearness(b) - nearness(a));
  const [nearest] = namesakes;
  if (nearest && nearness(nearest) > 0) return nearest;
  if (findKind(kind, "builtIn")?.kind.toLowerCase() === kind.toLowerCase()) return builtInResource(kind);
  return namesakes.length === 1 ? nearest : undefined;
}

/** `adminPasswordSecret` may mean an AdminPasswordSecret, a PasswordSecret or a Secret. */
function kindsMeantBy(stem: string): string[] {
  const words = stem.split(/(?=[A-Z])/);
  return words.map((_, index) => words.slice(index).join(""));
}

function referenceEdge(stem: string, reference: unknown, from: KubeObject, served: ApiResource[]): Edge[] {
  const name = typeof reference === "string" ? reference : textAt(reference, "name");
  const [stated, group] = [textAt(reference, "kind"), groupIn(reference)];
  const among = group === undefined ? served : served.filter((one) => one.group === group);
  const type = (stated ? [stated] : kindsMeantBy(stem)).map((kind) => servedAs(kind, from, among)).find(Boolean);
  if (!name || !type) return [];
  const namespace = type.namespaced ? (textAt(reference, "namespace") ?? from.metadata.namespace) : undefined;
  if (type.namespaced && !namespace) return [];
  const bearing = at(reference, "optional") === true ? "context" : "prerequisite";
  return [
    { relation: "refers to", bearing, inferred: true, to: { group: type.group, kind: type.kind, namespace, name } },
  ];
}

/** Fields of the spec that are named like `issuerRef` or `gatewayClassName`. */
export function referenceEdges(object: KubeObject, served: ApiResource[]): Edge[] {
  const within = (value: unknown, depth: number): Edge[] => {
    if (depth > DEEPEST_FIELD) return [];
    if (Array.isArray(value)) return value.flatMap((item) => within(item, depth + 1));
    return Object.entries(isRecord(value) ? value : {}).flatMap(([key, field]) => {
      if (NO_DEPENDENCY.test(key)) return [];
      const [, reference, named] = REFERENCE.exec(key) ?? [];
      const stem = reference ?? named;
      const edges = stem ? [field].flat().flatMap((one) => referenceEdge(stem, one, object, served)) : [];
      return edges.length > 0 ? edges : within(field, depth + 1);
    });
  };
  return within(object.spec, 0);
}

/**
 * Only a child names its owner, so each kind that may be owned costs a list. For an object that is ready those are the
 * workloads alone. Otherwise they include the custom kinds that are nearest to its own, of which `unsearched` are left out.
 */
export function ownedEdges(
  owner: KubeObject,
  served: ApiResource[],
  isReady: boolean,
): { edges: Edge[]; unsearched: number } {
  const { namespace } = owner.metadata;
  const nearness = ({ group }: ApiResource): number => kinship(group, groupOf(owner.apiVersion));
  const custom = served
    .filter(
      ({ group, namespaced, verbs }) => !isBuiltInGroup(group) && verbs.includes("list") && (namespaced || !namespace),
    )
    .sort((a, b) => nearness(b) - nearness(a));
  const others = isReady ? [] : [...OFTEN_OWNED, ...custom.slice(0, MOST_CUSTOM_KINDS)];
  const owns = ({ group, kind }: KindQuery, bearing: Edge["bearing"]): Edge => ({
    relation: "owns",
    bearing,
    to: { group, kind, namespace, where: isOwnedBy(owner) },
  });
  return {
    edges: [
      ...WORKLOAD_KINDS.map((kind) => owns(kind, "part")),
      ...others.map((kind) => owns(kind, bearingOfMember(kind))),
    ],
    unsearched: isReady ? 0 : Math.max(0, custom.length - MOST_CUSTOM_KINDS),
  };
}
