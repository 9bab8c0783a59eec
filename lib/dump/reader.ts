/** Answers a check's questions from a dump. What the dump lacks is `unreadable`, unless a whole list shows it absent. */
import { findResource, SHORT_NAMES } from "@/lib/kube/api-resources";
import { labelsAt, textAt } from "@/lib/kube/fields";
import { builtInResource, findKind } from "@/lib/kube/kinds";
import { BoundedMap } from "@/lib/model/bounded-map";
import type { ApiResource, ClusterReader, KindQuery, KubeObject, ListOptions } from "@/lib/model/cluster";
import { isRecord } from "@/lib/model/json";
import { describeRef, qualifiedName } from "@/lib/model/ref";
import { reviewAccess } from "./access";
import type { Collection, Dump, Held } from "./dump";

const PARSED_OBJECTS = 2000;

function lacking(what: string): { state: "unreadable"; reason: string } {
  return { state: "unreadable", reason: `The files do not hold ${what}.` };
}

/** Checks select only by equality, as in `a=b,c=d`. */
function termsOf(selector = ""): [key: string, value: string][] {
  return selector
    .split(",")
    .filter(Boolean)
    .map((term) => [term.slice(0, term.indexOf("=")), term.slice(term.indexOf("=") + 1)]);
}

/** A dump has several readers in turn, which ask for the same objects. */
const parsedOf = new WeakMap<Dump, BoundedMap<Held, KubeObject>>();

export function readerOf(dump: Dump): ClusterReader {
  const collections = new Map(dump.collections.map((collection) => [collection.type, collection]));
  const types = [...collections.keys()];
  const parsed = parsedOf.get(dump) ?? new BoundedMap<Held, KubeObject>(PARSED_OBJECTS);
  parsedOf.set(dump, parsed);

  function typeOf(query: KindQuery): ApiResource | undefined {
    const kind = SHORT_NAMES.get(query.kind) ?? query.kind;
    const builtIn = findKind(kind, "builtIn") ? [builtInResource(kind)] : [];
    return findResource([...types, ...builtIn], { ...query, kind });
  }

  function collectionOf(query: KindQuery): Collection | undefined {
    const type = typeOf(query);
    return type && collections.get(type);
  }

  function objectOf(held: Held, { kind }: ApiResource): KubeObject | undefined {
    const value = parsed.get(held) ?? held.parse(held.bytes.toString());
    if (!isRecord(value) || !isRecord(value.metadata)) return undefined;
    const { apiVersion, namespace, name } = held;
    const object = { ...value, apiVersion, kind, metadata: { ...value.metadata, namespace, name } };
    parsed.set(held, object);
    return object;
  }

  function isListed({ type, listedIn, listedEverywhere, overflowed }: Collection, namespace?: string): boolean {
    if (overflowed) return false;
    if (listedEverywhere || !type.namespaced) return listedEverywhere;
    if (namespace) return listedIn.has(namespace);
    const namespaces = collectionOf({ group: "", kind: "Namespace" });
    return (
      namespaces !== undefined &&
      isListed(namespaces) &&
      [...namespaces.objects.keys()].every((name) => listedIn.has(name))
    );
  }

  function select({ type, objects }: Collection, options: ListOptions): { items: KubeObject[]; isDamaged: boolean } {
    const { namespace, labelSelector, fieldSelector, limit = Number.POSITIVE_INFINITY } = options;
    const [labels, fields] = [termsOf(labelSelector), termsOf(fieldSelector)];
    const selection = { items: [] as KubeObject[], isDamaged: false };
    for (const held of objects.values()) {
      if (selection.items.length >= limit) break;
      if (namespace && type.namespaced && held.namespace !== namespace) continue;
      // Searching the text is far cheaper than parsing it.
      if (![...labels, ...fields].every(([, value]) => held.bytes.includes(value))) continue;
      const object = objectOf(held, type);
      selection.isDamaged ||= !object;
      const isSelected =
        labels.every(([key, value]) => labelsAt(object, "metadata.labels")[key] === value) &&
        fields.every(([path, value]) => textAt(object, path) === value);
      if (object && isSelected) selection.items.push(object);
    }
    return selection;
  }

  const reader: ClusterReader = {
    isDump: true,

    resources: async () => ({ ...lacking("the list of kinds that the cluster serves"), partial: types }),

    async resolve(query) {
      const value = typeOf(query);
      return value ? { state: "found", value } : lacking(`any ${query.kind}`);
    },

    async get(ref) {
      const collection = collectionOf(ref);
      if (!collection) return lacking(describeRef(ref));
      const { type, objects } = collection;
      if (type.namespaced && !ref.namespace)
        return { state: "unreadable", reason: `The namespace of ${type.kind} ${ref.name} is not known.` };
      const held = objects.get(type.namespaced ? qualifiedName(ref) : ref.name);
      const value = held && objectOf(held, type);
      if (value) return { state: "found", value };
      return !held && isListed(collection, ref.namespace) ? { state: "absent" } : lacking(describeRef(ref));
    },

    async list(query, options = {}) {
      const collection = collectionOf(query);
      const { items, isDamaged } = collection ? select(collection, options) : { items: [], isDamaged: false };
      if (collection && !isDamaged && isListed(collection, options.namespace)) return { state: "found", value: items };
      const where = options.namespace ? ` in the namespace ${options.namespace}` : "";
      return { ...lacking(`a whole list of ${typeOf(query)?.plural ?? query.kind}${where}`), partial: items };
    },

    async logTail(address) {
      const value = dump.tails.get(address);
      const pod = qualifiedName({ namespace: address.namespace, name: address.pod });
      return value ? { state: "found", value } : lacking(`the log of container ${address.container} of Pod ${pod}`);
    },

    reviewAccess: (question) => reviewAccess(question, reader),
    reviewToken: async () => ({ state: "unreadable", reason: "Only a running cluster can review a token." }),
  };
  return reader;
}
