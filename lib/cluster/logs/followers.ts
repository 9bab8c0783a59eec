import { HOUR, MINUTE, SECOND } from "@/lib/model/time";
import { pause, RequestBackoff } from "../backoff";
import type { Container, Pod } from "../controllers/pod";
import { statusOf } from "../request-error";
import { GAP_REASONS } from "./continuity";
import { parseCursor } from "./cursor";
import { type FollowContext, Follower } from "./follower";
import { LogApi } from "./log-api";
import { type LogIdentity, LogSource } from "./log-source";
import { toMillis } from "./timestamp";

export interface WantedLog {
  pod: Pod;
  container: Container;
  /** False keeps a follower going, but starts none. */
  worthStarting: boolean;
}

interface Entry {
  follower: Follower;
  pod: Pick<Pod, "uid" | "createdAt">;
  ended: boolean;
}

/** One follower for each wanted container. */
export class Followers {
  /** A follower that has ended stays here while its container is wanted, so that it is not started again. */
  private readonly followers = new Map<string, Entry>();
  private readonly running = new Set<Promise<void>>();
  private accounted = false;

  constructor(private readonly context: FollowContext) {}

  /** Earlier logs get streams first when there are too many. */
  reconcile(wanted: WantedLog[], podExists: (uid: string) => boolean): void {
    const keys = new Set<string>();
    for (const { pod, container, worthStarting } of wanted) {
      const key = `${pod.uid}/${container.name}`;
      const entry = this.followers.get(key);
      if (!entry && !worthStarting) continue;
      keys.add(key);
      // A static pod's mirror can be deleted, which ends its follower, and then come back.
      if (!entry || (entry.ended && entry.pod.createdAt !== pod.createdAt)) this.start(key, pod, container);
      else entry.follower.update(container);
    }
    for (const [key, { follower, pod, ended }] of this.followers) {
      if (keys.has(key)) continue;
      if (ended) this.followers.delete(key);
      else if (podExists(pod.uid)) follower.stop();
      else follower.podDeleted();
    }
    if (this.accounted) return;
    this.accounted = true;
    for (const log of this.context.roster.inherited) if (!keys.has(log.key)) this.track(this.accountFor(log));
  }

  async settled(): Promise<void> {
    await Promise.all(this.running);
  }

  private start(key: string, pod: Pod, container: Container): void {
    const log = {
      key,
      namespace: pod.namespace,
      pod: pod.name,
      container: container.name,
      workload: pod.workload.name,
    };
    const isNew = pod.createdAt >= Math.max(this.context.roster.collectingSince, this.context.since);
    const follower = new Follower(this.context, log, { uid: pod.uid, owedFrom: isNew ? pod.createdAt : undefined });
    const entry = { follower, pod, ended: false };
    this.followers.set(key, entry);
    this.context.roster.add(log);
    follower.update(container);
    this.track(
      follower.run().then(() => {
        entry.ended = true;
        if (this.context.signal.aborted || !this.context.follow) return;
        this.context.roster.remove(key);
        this.retire(key, follower.source);
      }),
    );
  }

  /** A log that was open at the last stop and is not wanted now. If its pod is gone, so are its last lines. */
  private async accountFor(log: LogIdentity): Promise<void> {
    const { intake, signal } = this.context;
    const backoff = new RequestBackoff(SECOND, MINUTE);
    while (!signal.aborted) {
      try {
        const pod = await new LogApi(this.context, log, signal).currentPod();
        if (this.followers.has(log.key)) return;
        if (!pod || !log.key.startsWith(`${pod.uid}/`)) return this.reportVanished(log);
        intake.removeSource(`log/${log.key}`);
        return this.context.roster.remove(log.key);
      } catch (error) {
        if (statusOf(error) === 403) return this.context.roster.remove(log.key);
        await pause(backoff.next(error), signal);
      }
    }
  }

  /** It stays on the roster for as long as it is shown, so that another restart shows its gap too. */
  private reportVanished(log: LogIdentity): void {
    const { key, ...origin } = log;
    const { intake, since } = this.context;
    const feed = intake.openLog(key, origin);
    const cursor = parseCursor(feed.resumeFrom);
    feed.close();
    const source = new LogSource(intake, log, this.context.roster);
    source.setState("ended", "The pod was deleted.");
    const isKnown = this.context.roster.gapsOf(key).some(({ reason }) => reason === GAP_REASONS.gone);
    if (!isKnown)
      source.addGap({ from: cursor ? toMillis(cursor.newest) : since, to: Date.now(), reason: GAP_REASONS.gone });
    this.retire(key, source);
  }

  /** An ended source stays on the page for a while, and longer if it has something to confess. */
  private retire(key: string, source: LogSource): void {
    const remove = (): void => {
      const successor = this.followers.get(key)?.follower.source;
      if (this.context.signal.aborted || (successor ?? source) !== source) return;
      source.remove();
      this.context.roster.remove(key);
    };
    if (source.hasEnded) setTimeout(remove, source.hasGaps ? HOUR : 5 * MINUTE).unref();
    else {
      remove();
      this.followers.delete(key);
    }
  }

  private track(task: Promise<void>): void {
    const tracked = task.finally(() => this.running.delete(tracked));
    this.running.add(tracked);
  }
}
