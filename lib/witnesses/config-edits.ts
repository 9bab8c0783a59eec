import { createHmac, randomBytes } from "node:crypto";
import { authorOf, lastAuthorOf } from "@/lib/kube/authors";
import { recordAt, timeAt } from "@/lib/kube/fields";
import { builtInResource } from "@/lib/kube/kinds";
import { lastWriteTo } from "@/lib/kube/managed-fields";
import type { ClusterReader, KubeObject, Watch } from "@/lib/model/cluster";
import type { Intake } from "@/lib/model/intake";
import type { Mark } from "@/lib/model/mark";
import { qualifiedName } from "@/lib/model/ref";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { follow } from "./follow";
import { identityOf } from "./identity";
import { LimitNotice } from "./limits";
import { timeOfChange } from "./object-marks";
import type { ObjectTracker } from "./object-tracker";

const KEYS_NAMED = 20;
/** Reading ConfigMaps is a right that many withhold, and may grant later. */
const ASK_AGAIN = 5 * MINUTE;
/** Stands on the Sources page for the watch. It is no blind spot, since no failure goes unseen without it. */
const UNWATCHED = { id: "unwatched/configmaps", type: "watch", name: "configmaps (edits)" } as const;

/** By path, as in `data.Corefile`. */
type Digests = Map<string, number>;

interface Options {
  reader: ClusterReader;
  watch: Watch;
  intake: Intake;
  tracker: ObjectTracker;
  since: Millis;
  /** Over all ConfigMaps. */
  maxKeys: number;
  signal: AbortSignal;
}

/** Marks the edits of a ConfigMap on the workloads that use it. Of a value it keeps only a short, keyed digest. */
export class ConfigEdits {
  /** Null past the limit. */
  private readonly digests = new Map<string, Digests | null>();
  private readonly secret = randomBytes(16);
  private readonly notice: LimitNotice;
  private keys = 0;
  private askAt: Millis = 0;

  constructor(private readonly options: Options) {
    this.notice = new LimitNotice(options.intake, "ConfigMap keys");
  }

  /** The watch starts once a workload uses a ConfigMap, and that one may be read. */
  async tick(now: Millis): Promise<void> {
    if (now < this.askAt) return;
    const { reader, watch, intake, tracker, signal } = this.options;
    const [user] = tracker.usersOfConfigMaps();
    if (!user) return;
    this.askAt = now + ASK_AGAIN;
    const [namespace, name = ""] = [user.ref.namespace, user.configMaps?.[0]];
    if ((await reader.get({ kind: "ConfigMap", namespace, name })).state === "unreadable") {
      const detail = "ConfigMaps cannot be read, so their edits are not marked; grant get, list and watch on them.";
      intake.reportSource({ ...UNWATCHED, state: "ended", detail, gaps: [] });
      return;
    }
    intake.removeSource(UNWATCHED.id);
    this.askAt = Number.POSITIVE_INFINITY;
    await follow(
      watch,
      builtInResource("ConfigMap"),
      { upsert: (map, live) => this.upsert(map, live, Date.now()), remove: (map) => this.remove(map, Date.now()) },
      { signal, fieldSelector: "metadata.name!=kube-root-ca.crt", purpose: "edits" },
    );
  }

  private upsert(map: KubeObject, live: boolean, now: Millis): void {
    const [before, after] = [this.forget(map), this.digestsOf(map)];
    this.keep(map, after);
    const created = timeAt(map, "metadata.creationTimestamp") ?? 0;
    if (before) this.markEdit(map, before, after, now);
    else if (live && before === undefined && now - created < MINUTE)
      this.mark(map, "was created", { time: created }, now);
    else {
      const time = lastWriteTo(map, "data")?.time ?? 0;
      const detail = "Which keys changed is not known, since Retrace had not seen it before.";
      if (time > created + SECOND)
        this.mark(map, "was edited", { time, detail, by: lastAuthorOf(map, "data")?.manager }, now);
    }
  }

  private remove(map: KubeObject, now: Millis): void {
    this.forget(map);
    this.mark(map, "was deleted", { time: now }, now);
  }

  private markEdit(map: KubeObject, before: Digests, after: Digests, now: Millis): void {
    const paths = {
      Changed: [...after.keys()].filter((path) => before.has(path) && before.get(path) !== after.get(path)),
      Added: [...after.keys()].filter((path) => !before.has(path)),
      Removed: [...before.keys()].filter((path) => !after.has(path)),
    };
    const detail = Object.entries(paths)
      .flatMap(([what, some]) => (some.length > 0 ? `${what}: ${keysIn(some)}` : []))
      .join("\n");
    if (!detail) return;
    const author = authorOf(
      map,
      [...paths.Changed, ...paths.Added].map((path) => ({ path, after: "" })),
    );
    this.mark(map, "was edited", { time: timeOfChange(author, now), detail, by: author?.manager }, now);
  }

  private mark(map: KubeObject, what: string, parts: Pick<Mark, "time" | "detail" | "by">, now: Millis): void {
    const { tracker, since } = this.options;
    const { namespace = "", name, resourceVersion } = map.metadata;
    if (parts.time < since) return;
    for (const { ref, uid, createdAt = 0, configMaps } of tracker.usersOfConfigMaps()) {
      if (ref.namespace !== namespace || !configMaps?.includes(name) || parts.time < createdAt) continue;
      const id = `config/${uid}/${identityOf(map)}/${resourceVersion}`;
      const subject = { object: ref, workload: { namespace, name: ref.name } };
      tracker.mark(uid, { id, type: "config", title: `ConfigMap ${name} ${what}`, ...subject, ...parts }, now);
    }
  }

  private digestsOf(map: KubeObject): Digests {
    const digest = (value: unknown): number =>
      createHmac("sha256", this.secret).update(String(value)).digest().readUIntBE(0, 6);
    return new Map(
      ["data", "binaryData"].flatMap((field) =>
        Object.entries(recordAt(map, field)).map(([key, value]) => [`${field}.${key}`, digest(value)] as const),
      ),
    );
  }

  private keep({ metadata }: KubeObject, digests: Digests): void {
    const fits = this.keys + digests.size <= this.options.maxKeys;
    this.digests.set(qualifiedName(metadata), fits ? digests : null);
    if (fits) this.keys += digests.size;
    else
      this.notice.show(
        `The limit of ${this.options.maxKeys} ConfigMap keys is reached, so some edits are shown without their keys; name fewer namespaces with -n.`,
      );
  }

  private forget({ metadata }: KubeObject): Digests | null | undefined {
    const digests = this.digests.get(qualifiedName(metadata));
    this.digests.delete(qualifiedName(metadata));
    this.keys -= digests?.size ?? 0;
    if (this.keys < this.options.maxKeys / 2) this.notice.clear();
    return digests;
  }
}

function keysIn(paths: string[]): string {
  const keys = paths.slice(0, KEYS_NAMED).map((path) => path.slice(path.indexOf(".") + 1));
  return keys.join(", ") + (paths.length > KEYS_NAMED ? ` and ${paths.length - KEYS_NAMED} more` : "");
}
