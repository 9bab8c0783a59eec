import { awaitedProvisionerOf, backlogOf, isReportedOn } from "@/lib/kube/backlog";
import { timeAt } from "@/lib/kube/fields";
import { readyEndpointsIn, serviceUsesOf } from "@/lib/kube/service-uses";
import { type ClusterReader, type KubeObject, refOf } from "@/lib/model/cluster";
import type { Entry } from "@/lib/model/entry";
import { qualifiedName, type Ref } from "@/lib/model/ref";
import type { SilentProblem } from "@/lib/model/silent-problem";
import { HOUR, MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { identityOf } from "./identity";

/** Asks the cluster what is wrong with an object. It lives above this layer, beside the checks that close its incidents. */
export type FindSilentProblems = (object: KubeObject, now: Millis) => Promise<SilentProblem[]>;

/** No problem has a shorter grace, and nearly every suspicion is over by then. */
const FIRST_LOOK = MINUTE;
const RECHECK = { first: 30 * SECOND, longest: 10 * MINUTE };
const LOOKS_PER_TICK = 10;
const NO_STATUS = "no status";

interface Suspect {
  ref: Ref & { kind: string };
  /** What it waits for. While that stays the same, so do its timers. */
  suspicion: string;
  /** By our clock. Absent where it was so before the watch began. */
  seenAt?: Millis;
  lookAt: Millis;
  pause: number;
  /** It only lacks a status, and has for long. That matters only if others of its kind have one. */
  needsSiblings: boolean;
}

/** What one version of an object gives cause to suspect. */
interface Sighting {
  ref: Ref & { kind: string };
  services: string[];
  ownSuspicion?: string;
  longWithoutStatus: boolean;
}

interface Options {
  reader: ClusterReader;
  find: FindSilentProblems;
  report(entry: Entry): void;
  /** How many suspects, and how many users of Services, are kept. */
  limit: number;
}

function kindKey({ group, kind }: Ref): string {
  return `${group}/${kind}`;
}

/**
 * Notes which objects may be failing in silence, and has each looked at once that has lasted. It keeps names and times
 * only, and a cluster in which nothing waits for a minute is asked nothing.
 */
export class SilenceWatcher {
  private readonly suspects = new Map<string, Suspect>();
  private readonly users = new Map<string, Sighting>();
  /** By Service, the names of its slices that have a ready endpoint. */
  private readonly readySlices = new Map<string, string[]>();
  private readonly reportingKinds = new Set<string>();
  private changedServices = new Set<string>();
  private hasBegun = false;
  private isLooking = false;

  constructor(private readonly options: Options) {}

  /** `live` is false during a kind's first list. */
  upsert(object: KubeObject, live: boolean, now: Millis): void {
    const [uid, ref] = [identityOf(object), refOf(object)];
    if (ref.group && !this.reportingKinds.has(kindKey(ref)) && isReportedOn(object))
      this.reportingKinds.add(kindKey(ref));
    const backlog = backlogOf(object);
    const ownSuspicion = backlog ? String(backlog.observed ?? NO_STATUS) : awaitedProvisionerOf(object);
    const services = [...new Set(serviceUsesOf(object).map(({ service }) => qualifiedName(service)))];
    const isOld = now - (timeAt(object, "metadata.creationTimestamp") ?? 0) > HOUR;
    const user = {
      ref,
      services,
      ownSuspicion,
      longWithoutStatus: isOld && backlog !== undefined && !backlog.observed,
    };
    if (services.length === 0) this.users.delete(uid);
    else if (this.users.has(uid) || this.users.size < this.options.limit) this.users.set(uid, user);
    this.suspect(uid, user, live ? now : undefined);
    if (live && ref.kind === "Service" && !ref.group) this.changedServices.add(qualifiedName(ref));
  }

  remove(object: KubeObject): void {
    this.suspects.delete(identityOf(object));
    this.users.delete(identityOf(object));
    if (object.kind === "Service") this.changedServices.add(qualifiedName(object.metadata));
  }

  upsertSlice(slice: KubeObject): void {
    const { namespace, name, labels } = slice.metadata;
    const service = qualifiedName({ namespace, name: labels?.["kubernetes.io/service-name"] ?? "" });
    const others = this.readySlices.get(service)?.filter((one) => one !== name) ?? [];
    this.setReadySlices(service, readyEndpointsIn(slice) > 0 ? [...others, name] : others);
  }

  /** It may come without its labels. */
  removeSlice({ metadata: { namespace, name } }: KubeObject): void {
    for (const [service, slices] of this.readySlices) {
      if (slices.includes(name) && service.startsWith(`${namespace}/`))
        this.setReadySlices(
          service,
          slices.filter((one) => one !== name),
        );
    }
  }

  /** The first lists are in. Until then, a Service may only seem to have no endpoints. */
  async begin(now: Millis): Promise<void> {
    this.reviewUsers(now, undefined);
    this.hasBegun = true;
    await this.tick(now);
  }

  /** Looks at the suspects that are most overdue. */
  async tick(now: Millis): Promise<void> {
    if (!this.hasBegun || this.isLooking) return;
    this.reviewUsers(now, now);
    this.isLooking = true;
    const due = [...this.suspects].filter(
      ([, { lookAt, needsSiblings, ref }]) =>
        lookAt <= now && (!needsSiblings || this.reportingKinds.has(kindKey(ref))),
    );
    due.sort(([, a], [, b]) => a.pause - b.pause || a.lookAt - b.lookAt);
    try {
      await Promise.all(due.slice(0, LOOKS_PER_TICK).map(([uid, suspect]) => this.look(uid, suspect, now)));
    } finally {
      this.isLooking = false;
    }
  }

  private setReadySlices(service: string, slices: string[]): void {
    if (slices.length === 0 || !this.readySlices.has(service)) this.changedServices.add(service);
    if (slices.length > 0) this.readySlices.set(service, slices);
    else this.readySlices.delete(service);
  }

  private reviewUsers(now: Millis, seenAt: Millis | undefined): void {
    const changed = this.changedServices;
    if (changed.size === 0) return;
    this.changedServices = new Set();
    for (const [uid, user] of this.users) {
      if (!user.services.some((service) => changed.has(service))) continue;
      const suspect = this.suspect(uid, user, seenAt);
      if (suspect) Object.assign(suspect, { lookAt: Math.min(suspect.lookAt, now + FIRST_LOOK), pause: RECHECK.first });
    }
  }

  private suspect(
    uid: string,
    { ref, services, ownSuspicion, longWithoutStatus }: Sighting,
    seenAt: Millis | undefined,
  ): Suspect | undefined {
    const unserved = services.filter((service) => !this.readySlices.has(service));
    const suspicion = [...(ownSuspicion ? [ownSuspicion] : []), ...unserved].join();
    const last = this.suspects.get(uid);
    if (last?.suspicion === suspicion) return last;
    this.suspects.delete(uid);
    if (!suspicion || this.suspects.size >= this.options.limit) return undefined;
    const lookAt = seenAt === undefined ? 0 : seenAt + FIRST_LOOK;
    const suspect = {
      ref,
      suspicion,
      seenAt,
      lookAt,
      pause: RECHECK.first,
      needsSiblings: longWithoutStatus && unserved.length === 0,
    };
    this.suspects.set(uid, suspect);
    return suspect;
  }

  /** A watch that has lost its connection looks just like a controller that does nothing, so the object is read afresh. */
  private async look(uid: string, suspect: Suspect, now: Millis): Promise<void> {
    const { reader, find, report } = this.options;
    const { ref, seenAt, pause } = suspect;
    Object.assign(suspect, { lookAt: now + pause, pause: Math.min(2 * pause, RECHECK.longest) });
    const lookup = await reader.get(ref);
    if (lookup.state === "absent") this.suspects.delete(uid);
    const problems = lookup.state === "found" ? await find(lookup.value, now) : [];
    if (this.suspects.get(uid) !== suspect) return;
    // The first object of a kind may have had no controller. If this one has, its kind gets no status.
    if (problems.length === 0 && suspect.suspicion === NO_STATUS && pause > RECHECK.first) suspect.needsSiblings = true;
    for (const { entry, since = 0, grace } of problems) {
      const dueAt = Math.max(since, seenAt ?? 0) + grace;
      if (dueAt > now) suspect.lookAt = Math.min(suspect.lookAt, dueAt);
      else report({ ...entry, time: now, series: { ...entry.series, id: `${entry.series.id}/${seenAt ?? ""}` } });
    }
  }
}
