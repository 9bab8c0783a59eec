import { releaseOf } from "@/lib/ecosystems";
import type { Release } from "@/lib/ecosystems/ecosystem";
import { at, numberAt, timeAt } from "@/lib/kube/fields";
import { configMapsOf } from "@/lib/kube/pod-settings";
import type { KubeObject } from "@/lib/model/cluster";
import type { Intake } from "@/lib/model/intake";
import type { ObjectInfo } from "@/lib/model/inventory";
import type { Mark } from "@/lib/model/mark";
import { describeRef, type Ref } from "@/lib/model/ref";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { statusProblemsOf } from "./conditions";
import { GraceTimer } from "./grace-timer";
import { digest, identityOf } from "./identity";
import { LimitNotice, type Limits } from "./limits";
import {
  conditionMarks,
  conditionStateOf,
  deletionMark,
  deletionRequestMark,
  historyOf,
  specMark,
} from "./object-marks";
import { describeObject } from "./objects";
import { releaseMark } from "./release-marks";
import { Rewrites } from "./rewrites";
import { SpecHistory } from "./spec-history";

/** An object that is rewritten in a loop gets this many marks at once, and then one for each interval. */
const MARK_BURST = 40;
const MARK_INTERVAL = 30 * SECOND;

/** All that is kept of an object between its versions, apart from its spec. */
export interface TrackedObject extends Pick<ObjectInfo, "ref" | "uid" | "owner" | "createdAt"> {
  /** When its deletion began, by our clock if we saw it begin. */
  deletedAt?: Millis;
  /** For a Deployment, StatefulSet or DaemonSet. */
  replicas?: { wanted: number; ready: number };
  /** Those that its pods use. */
  configMaps?: string[];
}

interface State extends TrackedObject {
  version: string | undefined;
  infoDigest: string;
  conditions: string[];
  release?: Release;
  /** Moves an interval ahead with each mark. */
  marksUntil: Millis;
}

/** Turns the versions of watched objects into owners, marks and failing conditions. */
export class ObjectTracker {
  readonly statusProblems: GraceTimer;
  private readonly states = new Map<string, State>();
  private readonly configMapUsers = new Map<string, State>();
  private readonly rewrites = new Rewrites();
  private readonly specs: SpecHistory;
  private readonly objectsNotice: LimitNotice;
  private readonly marksNotice: LimitNotice;
  private marksDroppedAt = 0;

  constructor(
    private readonly intake: Intake,
    private readonly since: Millis,
    private readonly limits: Limits,
  ) {
    this.statusProblems = new GraceTimer((entry) => intake.observe(entry));
    this.specs = new SpecHistory(intake, limits.specSize);
    this.objectsNotice = new LimitNotice(intake, "watched objects");
    this.marksNotice = new LimitNotice(intake, "timeline marks");
  }

  objects(): Iterable<TrackedObject> {
    return this.states.values();
  }

  usersOfConfigMaps(): Iterable<TrackedObject> {
    return this.configMapUsers.values();
  }

  /** Puts a change of something else on an object's timeline. */
  mark(uid: string, mark: Mark, now: Millis): void {
    const state = this.states.get(uid);
    if (state) this.markWithinBudget(state, mark, now);
  }

  /** `live` is false during a kind's first list. */
  upsert(object: KubeObject, live: boolean, now: Millis): void {
    const uid = identityOf(object);
    const last = this.states.get(uid);
    const version = object.metadata.resourceVersion;
    if (last && version !== undefined && last.version === version) return;
    if (live && object.kind !== "Pod") this.intake.noteWrite?.(this.rewrites.see(object, now));

    const statusProblems = statusProblemsOf(object).filter(({ final, since = now }) => !final || since >= this.since);
    const requested = timeAt(object, "metadata.deletionTimestamp");
    const stoppingFor = (object.metadata.deletionGracePeriodSeconds ?? 0) * SECOND;
    const deletedAt = requested && (last?.deletedAt ?? (last ? now + stoppingFor : requested));
    if (last || this.hasRoom()) this.track(object, last, { now, deletedAt });
    this.statusProblems.update(uid, statusProblems, { live, now, deletedAt });
  }

  remove(object: KubeObject, now: Millis): void {
    const uid = identityOf(object);
    const state = this.states.get(uid);
    this.forget(uid);
    if (!state) return;
    const { ref, owner, createdAt } = state;
    this.intake.reportObject({ ref, uid, ...(owner && { owner }), conditions: [], createdAt, deletedAt: now });
    if (hasTimeline(ref)) this.intake.mark(deletionMark(state, now));
  }

  /** For a kind that is no longer watched. Its objects may still exist. */
  forgetKind({ group, kind }: { group: string; kind: string }): void {
    for (const { ref, uid } of this.states.values())
      if (ref.kind === kind && (ref.group ?? "") === group) this.forget(uid);
  }

  tick(now: Millis): void {
    this.statusProblems.tick(now);
    if (now - this.marksDroppedAt > 10 * MINUTE) this.marksNotice.clear();
    if (this.states.size < this.limits.objects / 2) this.objectsNotice.clear();
  }

  private forget(uid: string): void {
    this.states.delete(uid);
    this.configMapUsers.delete(uid);
    this.specs.forget(uid);
    this.statusProblems.forget(uid);
  }

  private hasRoom(): boolean {
    if (this.states.size < this.limits.objects) return true;
    this.objectsNotice.show(
      `The limit of ${this.limits.objects} watched objects is reached, so the owners and changes of further ones are not kept; name fewer namespaces with -n.`,
    );
    return false;
  }

  private track(
    object: KubeObject,
    last: State | undefined,
    { now, deletedAt }: { now: Millis; deletedAt?: Millis },
  ): void {
    const info = describeObject(object);
    const state: State = {
      ref: info.ref,
      uid: info.uid,
      owner: info.owner,
      createdAt: info.createdAt,
      deletedAt,
      replicas: replicasOf(object),
      version: object.metadata.resourceVersion,
      infoDigest: digest(JSON.stringify(info)),
      conditions: info.conditions.map(conditionStateOf),
      marksUntil: last?.marksUntil ?? 0,
    };
    this.states.set(state.uid, state);
    if (state.infoDigest !== last?.infoDigest) this.intake.reportObject(info);
    if (!hasTimeline(info.ref)) return;

    // A ReplicaSet's spec only follows its Deployment's.
    const derived = info.ref.kind === "ReplicaSet" && info.owner !== undefined;
    const changes = derived ? undefined : this.specs.record(state.uid, object);
    const marks = last
      ? conditionMarks(last.conditions, info, state.version, now)
      : historyOf(object).filter(({ type }) => !derived || type === "created");
    if (changes) marks.unshift(specMark(object, changes, now));
    if (!derived) marks.unshift(...this.trackOrigins(object, state, last, now));
    if (deletedAt && !last?.deletedAt) marks.push(deletionRequestMark(object, now));
    for (const mark of marks) if (mark.time >= this.since) this.markWithinBudget(state, mark, now);
  }

  /** Notes the ConfigMaps and the release that an object is made from, and returns the mark of a new release. */
  private trackOrigins(object: KubeObject, state: State, last: State | undefined, now: Millis): Mark[] {
    const podSpec = at(object, "spec.template.spec") ?? at(object, "spec.jobTemplate.spec.template.spec");
    // A CronJob stands for its runs.
    const configMaps = state.owner?.kind === "CronJob" ? [] : configMapsOf(podSpec);
    if (configMaps.length > 0) this.configMapUsers.set(state.uid, Object.assign(state, { configMaps }));
    else this.configMapUsers.delete(state.uid);
    state.release = releaseOf(object);
    const mark = releaseMark(object, last?.release, state.release, now);
    return mark ? [mark] : [];
  }

  private markWithinBudget(state: State, mark: Mark, now: Millis): void {
    if (state.marksUntil - now < MARK_BURST * MARK_INTERVAL) {
      state.marksUntil = Math.max(state.marksUntil, now) + MARK_INTERVAL;
      this.intake.mark({ ...mark, uid: state.uid });
      return;
    }
    if (now - this.marksDroppedAt > MINUTE)
      this.marksNotice.show(
        `${describeRef(state.ref)} changes so often that its timeline keeps only two changes a minute.`,
      );
    this.marksDroppedAt = now;
  }
}

/** Pods are watched for their owners only; they come and go too often to be marked. */
function hasTimeline({ group, kind }: Ref): boolean {
  return group !== undefined || kind !== "Pod";
}

function replicasOf({ apiVersion, kind, spec, status }: KubeObject): TrackedObject["replicas"] {
  if (apiVersion !== "apps/v1" || kind === "ReplicaSet") return undefined;
  return {
    wanted: numberAt(spec, "replicas") ?? numberAt(status, "desiredNumberScheduled") ?? 1,
    ready: numberAt(status, "readyReplicas") ?? numberAt(status, "numberReady") ?? 0,
  };
}
