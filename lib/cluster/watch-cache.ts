import { LRUCache } from "lru-cache";
import type { ApiResource } from "@/lib/model/cluster";
import { MINUTE, SECOND } from "@/lib/model/time";
import { qualifiedPlural } from "./api-resources";

const MAX_OBJECTS = 5000;
const MAX_SUBJECTS = 20_000;
/** Frees what nobody asks for any more. */
const LIFETIME = 5 * MINUTE;
/** The pulse is answered several times within this. Past it, a watch's silence no longer says that nothing has changed. */
const LONGEST_SILENCE = 8 * SECOND;

/** One object, the objects of a namespace, or with neither all those of a kind. */
interface Subject {
  resource: ApiResource;
  namespace?: string;
  name?: string;
}

/**
 * Keeps what the API server has answered until a watch says that it has changed. A copy of every watched object would
 * take as much memory as the cluster, and checks ask for few of them.
 */
export class WatchCache {
  /** The open watches of each subject. */
  private readonly watches = new Map<string, Set<object>>();
  /** A subject's epoch lasts until it changes. An answer holds only in the epoch in which it was asked for. */
  private readonly epochs = new LRUCache<string, symbol>({ max: MAX_SUBJECTS });
  private readonly answers = new LRUCache<string, { epoch: symbol; value: unknown }>({
    maxSize: MAX_OBJECTS,
    sizeCalculation: ({ value }) => 1 + (Array.isArray(value) ? value.length : 0),
    ttl: LIFETIME,
    ttlAutopurge: true,
  });

  constructor(private readonly server: { readonly heardAt: number }) {}

  /** Says whether a watch is delivering every change of a subject. */
  setWatching(subject: Subject, watch: object, isWatching: boolean): void {
    const key = keyOf(subject);
    const open = this.watches.get(key) ?? new Set();
    if (isWatching) this.watches.set(key, open.add(watch));
    else if (open.delete(watch) && open.size === 0) {
      this.watches.delete(key);
      this.epochs.clear();
    }
  }

  noteChange({ resource, namespace, name }: Subject): void {
    for (const subject of [{ resource, namespace, name }, { resource, namespace }, { resource }])
      this.epochs.delete(keyOf(subject));
  }

  /** `selection` tells apart the questions about one subject. */
  async read<T>(subject: Subject, selection: object, ask: () => Promise<T>): Promise<T> {
    if (!this.isWatched(subject)) return ask();
    const key = keyOf(subject);
    const epoch = this.epochs.get(key) ?? Symbol();
    this.epochs.set(key, epoch);
    const question = key + JSON.stringify(selection);
    const known = this.answers.get(question);
    if (known?.epoch === epoch) return known.value as T;
    const value = await ask();
    this.answers.set(question, { epoch, value });
    return value;
  }

  private isWatched({ resource, namespace }: Subject): boolean {
    if (Date.now() - this.server.heardAt > LONGEST_SILENCE) return false;
    return this.watches.has(keyOf({ resource })) || this.watches.has(keyOf({ resource, namespace }));
  }
}

function keyOf({ resource, namespace = "", name = "" }: Subject): string {
  return `${qualifiedPlural(resource)}/${resource.namespaced ? namespace : ""}/${name}`;
}
