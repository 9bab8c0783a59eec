import type { ApiResource, ClusterReader, KubeObject, Watch } from "@/lib/model/cluster";
import type { Intake } from "@/lib/model/intake";
import type { Ref } from "@/lib/model/ref";
import { type Follower, follow } from "./follow";
import { isWatchableCustom, isWatchedBuiltIn, keyOf } from "./kinds";
import { LimitNotice, type Limits } from "./limits";
import type { ObjectTracker } from "./object-tracker";

const PROBES_PER_ROUND = 100;
const PROBES_AT_ONCE = 5;

interface Options {
  reader: ClusterReader;
  watch: Watch;
  intake: Intake;
  tracker: ObjectTracker;
  /** Is shown each version too. */
  onlooker: Follower;
  limits: Limits;
  /** Empty for all. */
  namespaces: string[];
}

/** Keeps a watch on each kind that matters, as kinds are installed, upgraded and removed. */
export class KindWatcher {
  private readonly watched = new Map<string, { resource: ApiResource; controller: AbortController }>();
  /** Custom kinds that are served and not watched, longest unprobed first. */
  private readonly waiting = new Map<string, ApiResource>();
  private readonly notice: LimitNotice;
  private refreshing = false;
  private stopped = false;

  constructor(private readonly options: Options) {
    this.notice = new LimitNotice(options.intake, "custom kinds");
  }

  /** Compares discovery with what is watched, and resolves when the new kinds' first lists are in. */
  async refresh(): Promise<void> {
    if (this.refreshing) return;
    this.refreshing = true;
    const lists: Promise<void>[] = [];
    try {
      const served = await this.options.reader.resources();
      if (served.state === "found") await this.adopt(served.value, lists);
    } finally {
      this.refreshing = false;
    }
    await Promise.all(lists);
  }

  /** An event names an object, so its kind has one. */
  noticeObject({ group, kind }: Ref): void {
    if (!group) return;
    for (const resource of this.waiting.values())
      if (resource.kind === kind && resource.group === group && this.hasRoom()) void this.start(resource);
  }

  stop(): void {
    this.stopped = true;
    for (const { controller } of this.watched.values()) controller.abort();
  }

  private async adopt(served: ApiResource[], lists: Promise<void>[]): Promise<void> {
    const [builtIn, custom] = [served.filter(isWatchedBuiltIn), served.filter(isWatchableCustom)];
    this.dropAllBut(new Set([...builtIn, ...custom].map(keyOf)));
    const eager = custom.length <= this.options.limits.eagerKinds;
    for (const resource of [...builtIn, ...custom]) {
      if (this.watched.has(keyOf(resource))) continue;
      if (eager || isWatchedBuiltIn(resource)) lists.push(this.start(resource));
      else this.waiting.set(keyOf(resource), resource);
    }

    const due = [...this.waiting.values()].slice(0, PROBES_PER_ROUND);
    const probeInTurn = async (): Promise<void> => {
      for (let resource = due.shift(); resource && this.hasRoom(); resource = due.shift()) {
        const inUse = await this.hasObjects(resource);
        if (!this.waiting.delete(keyOf(resource))) continue;
        if (inUse && this.hasRoom()) lists.push(this.start(resource));
        else this.waiting.set(keyOf(resource), resource);
      }
    };
    await Promise.all(Array.from({ length: PROBES_AT_ONCE }, probeInTurn));
    this.describeLimit();
  }

  private dropAllBut(keys: Set<string>): void {
    for (const key of this.waiting.keys()) if (!keys.has(key)) this.waiting.delete(key);
    for (const [key, { resource, controller }] of this.watched) {
      if (keys.has(key)) continue;
      controller.abort();
      this.watched.delete(key);
      this.options.tracker.forgetKind(resource);
    }
  }

  private hasRoom(): boolean {
    const custom = [...this.watched.values()].filter(({ resource }) => !isWatchedBuiltIn(resource));
    return !this.stopped && custom.length < this.options.limits.customKinds;
  }

  private async hasObjects(resource: ApiResource): Promise<boolean> {
    const { reader, namespaces } = this.options;
    for (const namespace of resource.namespaced && namespaces.length > 0 ? namespaces : [undefined]) {
      const objects = await reader.list(resource, { namespace, limit: 1 });
      if (objects.state === "found" && objects.value.length > 0) return true;
    }
    return false;
  }

  private async start(resource: ApiResource): Promise<void> {
    if (this.stopped) return;
    const { watch, tracker, onlooker, namespaces } = this.options;
    const controller = new AbortController();
    this.waiting.delete(keyOf(resource));
    this.watched.set(keyOf(resource), { resource, controller });
    const isCore = (kind: string): boolean => resource.group === "" && resource.kind === kind;
    const wanted = ({ metadata }: KubeObject): boolean =>
      !isCore("Namespace") || namespaces.length === 0 || namespaces.includes(metadata.name);
    await follow(
      watch,
      resource,
      {
        upsert(object, live) {
          if (!wanted(object)) return;
          tracker.upsert(object, live, Date.now());
          onlooker.upsert(object, live);
        },
        remove(object) {
          tracker.remove(object, Date.now());
          onlooker.remove?.(object);
        },
      },
      { signal: controller.signal, ...(isCore("Pod") && { metadataOnly: true, purpose: "owners" }) },
    );
  }

  private describeLimit(): void {
    const { size } = this.waiting;
    if (size === 0 || this.stopped) this.notice.clear();
    else if (this.hasRoom())
      this.notice.show(
        `${size} custom kinds have shown no objects, so they are checked in turn and not watched; a first object's conditions can appear minutes late.`,
      );
    else
      this.notice.show(
        `The limit of ${this.options.limits.customKinds} custom kinds is reached, so the conditions of ${size} more are not read; their events and logs still are.`,
      );
  }
}
