import { setImmediate as nextTurn } from "node:timers/promises";
import { isSecret, seenIn } from "@/lib/diagnosis/live/bounded-reader";
import type { KindRef, Selection } from "@/lib/kube/edges/edge";
import { labelsAt, timeAt } from "@/lib/kube/fields";
import type { ClusterReader, KubeObject, Lookup } from "@/lib/model/cluster";

/** The most objects of one kind that one list reads. */
export const MOST_LISTED = 2000;
/** From this many questions about one kind and namespace, one list of them all is cheaper. */
const SHARED_FROM = 4;

export interface Selected {
  objects: KubeObject[];
  /** The list reached its bound, so there may be more. */
  isCut: boolean;
  /** Why the list is not whole. */
  unread?: string;
}

type Place = Pick<Selection, "group" | "kind" | "namespace">;

/** Reads for one trace. Questions that come together share a list, so requests grow with kinds and not with objects. */
export class Loader {
  private readonly asked = new Map<string, Set<string>>();

  /** `reader` answers a repeated question from memory. */
  constructor(readonly reader: ClusterReader) {}

  async get(ref: KindRef): Promise<Lookup<KubeObject>> {
    const all = isSecret(ref) ? undefined : await this.sharedList(ref, ref.name);
    if (!all) return this.reader.get(ref);
    const value = all.find(({ metadata }) => metadata.name === ref.name);
    return value ? { state: "found", value } : { state: "absent" };
  }

  async select(selection: Selection): Promise<Selected> {
    const { labels = {}, where = () => true, newestOnly } = selection;
    const terms = Object.entries(labels);
    const labelSelector = terms.map((term) => term.join("=")).join(",");
    const shared = await this.sharedList(selection, labelSelector);
    const lookup = shared ? ({ state: "found", value: shared } as const) : await this.list(selection, labelSelector);
    const hasLabels = (object: KubeObject): boolean => {
      const given = labelsAt(object, "metadata.labels");
      return terms.every(([key, value]) => given[key] === value);
    };
    const matching = seenIn(lookup).filter((object) => hasLabels(object) && where(object));
    return {
      objects: newestOnly ? matching.sort((a, b) => createdAt(a) - createdAt(b)).slice(-1) : matching,
      isCut: seenIn(lookup).length >= MOST_LISTED,
      unread: lookup.state === "unreadable" ? lookup.reason : undefined,
    };
  }

  /** Every object of the place, once enough has been asked about it and one list holds them all. */
  private async sharedList(place: Place, question: string): Promise<KubeObject[] | undefined> {
    if (this.reader.isDump) return undefined;
    const key = `${place.group ?? ""}/${place.kind}/${place.namespace ?? ""}`;
    const questions = (this.asked.get(key) ?? new Set()).add(question);
    this.asked.set(key, questions);
    await nextTurn();
    if (questions.size < SHARED_FROM) return undefined;
    const all = await this.list(place, "");
    return all.state === "found" && all.value.length < MOST_LISTED ? all.value : undefined;
  }

  private list({ group, kind, namespace }: Place, labelSelector: string): Promise<Lookup<KubeObject[]>> {
    return this.reader.list(
      { group, kind },
      { namespace, limit: MOST_LISTED, ...(labelSelector && { labelSelector }) },
    );
  }
}

function createdAt(object: KubeObject): number {
  return timeAt(object, "metadata.creationTimestamp") ?? 0;
}
