/** The objects that some files hold, and what those files show about the objects that they lack. */

import { at, listAt, recordAt, textAt, textsAt } from "@/lib/kube/fields";
import { findKind, pluralOf } from "@/lib/kube/kinds";
import { type ApiResource, groupOf, type KubeObject } from "@/lib/model/cluster";
import type { Origin } from "@/lib/model/entry";
import { isRecord } from "@/lib/model/json";
import { qualifiedName } from "@/lib/model/ref";
import { DAY, type Millis } from "@/lib/model/time";
import { DumpClock } from "./clock";
import { LogTails } from "./log-tails";

/** Of the objects' text. What comes after is still judged by its own status, but no check can read it. */
export const MAX_DUMP_BYTES = 128 * 1024 * 1024;
/** What keeping an object costs beside its text. */
const OVERHEAD_BYTES = 512;
const MAX_LOGS = 100_000;
/** How long a pod may go on logging after the latest time in any object. */
const QUIET_SPELL = 30 * DAY;

/** An object as its file has it. Checks read few objects, so each is parsed in full only when it is asked for. */
export interface Saved {
  text: string;
  parse(text: string): unknown;
}

export interface Held {
  namespace?: string;
  name: string;
  apiVersion: string;
  resourceVersion: number;
  bytes: Buffer;
  parse: Saved["parse"];
}

/** What a dump has of one kind. */
export interface Collection {
  type: ApiResource;
  /** By qualified name. */
  objects: Map<string, Held>;
  /** The namespaces in which it was listed whole. */
  listedIn: Set<string>;
  listedEverywhere: boolean;
  /** Some were left out for lack of room. */
  overflowed: boolean;
}

/** A list of every object of a kind: in these namespaces, or with none given in the whole cluster. */
export interface Listing {
  apiVersion: string;
  kind: string;
  namespaces: string[];
}

/** A manifest says what someone wants, and not what the cluster has. */
function comesFromCluster({ metadata, status }: KubeObject): boolean {
  const { uid, resourceVersion, creationTimestamp, deletionTimestamp } = metadata;
  return (
    Boolean(uid || resourceVersion || creationTimestamp || deletionTimestamp) ||
    (isRecord(status) && Object.keys(status).length > 0)
  );
}

export class Dump {
  readonly tails = new LogTails();
  private readonly byKind = new Map<string, Collection>();
  private readonly logEnds = new Map<string, Millis>();
  private readonly clock: DumpClock;
  private bytes = 0;
  private earliest = 0;

  constructor(
    private readonly readAt: Millis,
    private readonly maxBytes = MAX_DUMP_BYTES,
  ) {
    this.clock = new DumpClock(readAt);
  }

  get collections(): Collection[] {
    return [...this.byKind.values()];
  }

  /** Events alone are a log, and leave nothing to check. */
  get hasObjects(): boolean {
    return this.collections.some(({ type, objects }) => type.kind !== "Event" && objects.size > 0);
  }

  get overflowed(): boolean {
    return this.collections.some(({ overflowed }) => overflowed);
  }

  /** Whether it was taken at its `moment`. Otherwise it was taken then or at any time after. */
  get isDated(): boolean {
    return this.clock.ticks || this.endsOfOwnLogs().length > 0;
  }

  /** Its last trustworthy time. */
  get moment(): Millis | null {
    return Math.max(this.clock.latest(this.endsOfOwnLogs()) ?? 0, this.earliest) || null;
  }

  /** For a time that its files show to have passed. */
  takenAfter(time: Millis): void {
    this.earliest = Math.max(this.earliest, time);
  }

  /** False if the object is not kept. */
  add(object: KubeObject, { text, parse }: Saved): boolean {
    const { apiVersion, kind, metadata } = object;
    const { namespace, name } = metadata;
    if (!kind || !name || kind === "Secret" || !comesFromCluster(object)) return false;
    this.clock.note(object);
    const collection = this.collectionFor(apiVersion, kind, namespace !== undefined);
    if (!collection) return false;
    if (kind === "CustomResourceDefinition") this.define(object);
    const key = qualifiedName(metadata);
    const [earlier, resourceVersion] = [collection.objects.get(key), Number(metadata.resourceVersion)];
    // Dumps repeat objects, and the files of two dumps come in any order.
    if (earlier && earlier.resourceVersion > resourceVersion) return true;
    if (this.reserve(Buffer.byteLength(text) - (earlier ? earlier.bytes.length : -OVERHEAD_BYTES))) {
      collection.objects.set(key, { namespace, name, apiVersion, resourceVersion, bytes: Buffer.from(text), parse });
    } else {
      collection.objects.delete(key);
      collection.overflowed = true;
    }
    return collection.objects.has(key);
  }

  addListing({ apiVersion, kind, namespaces }: Listing): void {
    const collection = kind === "Secret" ? undefined : this.collectionFor(apiVersion, kind, namespaces.length > 0);
    if (!collection) return;
    collection.listedEverywhere ||= namespaces.length === 0;
    for (const namespace of namespaces) collection.listedIn.add(namespace);
  }

  /** No line of this log is later, which gives klog's dates their year. */
  latestPossibleIn({ namespace, pod }: Origin = {}, isOfNode = false): Millis {
    const isOwn = pod ? this.byKind.get("/Pod")?.objects.has(qualifiedName({ namespace, name: pod })) : isOfNode;
    const latest = isOwn ? this.clock.latest([]) : null;
    return latest === null ? this.readAt : Math.min(latest + QUIET_SPELL, this.readAt);
  }

  addLog({ namespace, pod }: Origin, end: Millis): void {
    if (!pod || this.logEnds.size >= MAX_LOGS) return;
    const key = qualifiedName({ namespace, name: pod });
    this.logEnds.set(key, Math.max(end, this.logEnds.get(key) ?? end));
  }

  /** The log of any other pod may have been saved on another day. */
  private endsOfOwnLogs(): Millis[] {
    const pods = this.byKind.get("/Pod")?.objects;
    return [...this.logEnds].flatMap(([pod, end]) => (pods?.has(pod) ? end : []));
  }

  private reserve(bytes: number): boolean {
    const fits = this.bytes + bytes <= this.maxBytes;
    if (fits) this.bytes += bytes;
    return fits;
  }

  private collectionFor(apiVersion: string, kind: string, namespaced: boolean): Collection | undefined {
    const builtIn = findKind(kind, "builtIn");
    // Items of a typed list may come without their version.
    const group = apiVersion ? groupOf(apiVersion) : (builtIn?.group ?? "");
    const key = `${group}/${kind}`;
    if (!this.byKind.has(key) && this.reserve(OVERHEAD_BYTES)) {
      const isBuiltIn = builtIn !== undefined && (builtIn.group ?? "") === group;
      const type = {
        ...{ group, version: apiVersion.split("/").at(-1) || "v1", kind, plural: pluralOf(kind) },
        namespaced: isBuiltIn ? !builtIn.clusterScoped : namespaced,
        ...{ shortNames: [], verbs: ["get", "list", "delete"], subresources: [] },
      };
      this.byKind.set(key, {
        type,
        objects: new Map(),
        listedIn: new Set(),
        listedEverywhere: false,
        overflowed: false,
      });
    }
    return this.byKind.get(key);
  }

  /** A definition knows its kind's names better than any rule of spelling. */
  private define(definition: KubeObject): void {
    const [group, kind, plural] = ["group", "names.kind", "names.plural"].map((path) =>
      textAt(definition, `spec.${path}`),
    );
    const versions = listAt(definition, "spec.versions");
    const stored = versions.find((one) => at(one, "storage") === true) ?? versions[0];
    if (!group || !kind || !plural) return;
    const namespaced = textAt(definition, "spec.scope") !== "Cluster";
    const type = this.collectionFor(`${group}/${textAt(stored, "name") ?? "v1"}`, kind, namespaced)?.type;
    const subresources = Object.keys(recordAt(stored, "subresources"));
    if (type)
      Object.assign(type, {
        plural,
        namespaced,
        subresources,
        shortNames: textsAt(definition, "spec.names.shortNames"),
      });
  }
}
