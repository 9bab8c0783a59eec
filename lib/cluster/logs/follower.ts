import { messageOf } from "@/lib/model/errors";
import type { Intake, LogFeed } from "@/lib/model/intake";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { pause, RequestBackoff } from "../backoff";
import type { Cap } from "../cap";
import type { Container } from "../controllers/pod";
import { statusOf } from "../request-error";
import { childController } from "../signals";
import type { Transport } from "../transport";
import { LogApi } from "./log-api";
import { type Ending, LogReading } from "./log-reading";
import { type LogIdentity, LogSource } from "./log-source";
import type { RequestLimiter } from "./request-limiter";
import type { Roster } from "./roster";

/** A pod that was deleted by force runs on for a while, and its open stream with it. */
const DELETED_GRACE = 40 * SECOND;
/** Retries are quick at first, since a rotation or an exit takes lines away. After this there is no hurry. */
const LONG_OUTAGE = 2 * MINUTE;

export interface FollowContext {
  transport: Transport;
  limiter: RequestLimiter;
  intake: Intake;
  cap: Cap;
  roster: Roster;
  since: Millis;
  follow: boolean;
  signal: AbortSignal;
}

/** Keeps one container's log connected until nothing more can come of it. */
export class Follower {
  readonly source: LogSource;
  private readonly stopping: AbortController;
  private napping?: AbortController;
  private deletion?: NodeJS.Timeout;
  private revision = "";
  private finished = false;

  constructor(
    private readonly context: FollowContext,
    readonly log: LogIdentity,
    private readonly pod: { uid: string; owedFrom?: Millis },
  ) {
    this.source = new LogSource(context.intake, log, context.roster);
    this.stopping = childController(context.signal);
  }

  async run(): Promise<void> {
    const { cap } = this.context;
    const { namespace, pod, container } = this.log;
    if (cap.full) this.source.setState("capped", "The limit on log streams is reached.", "not-reading");
    else this.source.report();
    await cap.run(`${namespace}/${pod}/${container}`, this.stopping.signal, () => this.read());
    clearTimeout(this.deletion);
    this.stop();
    this.source.silence();
  }

  /** A change in the container's status is a reason to look again at once. */
  update({ restarts, state, finished }: Container): void {
    const revision = `${restarts} ${state}`;
    if (revision !== this.revision) this.napping?.abort();
    this.revision = revision;
    this.finished = finished;
  }

  podDeleted(): void {
    this.deletion ??= setTimeout(() => this.stop(), DELETED_GRACE).unref();
    this.napping?.abort();
  }

  stop(): void {
    this.stopping.abort();
  }

  private async read(): Promise<void> {
    const { intake, since, follow } = this.context;
    const { key, ...origin } = this.log;
    const { signal } = this.stopping;
    const feed = intake.openLog(key, origin);
    const reading = new LogReading(new LogApi(this.context, origin, signal), feed, this.source, {
      podUid: this.pod.uid,
      owedFrom: this.pod.owedFrom,
      container: origin.container,
      isSaturated: () => intake.saturated,
      since,
      follow,
      signal,
    });
    const ending = await (follow ? this.keepReading(reading, feed) : this.readOnce(reading));
    // At shutdown, lines that the feed still holds belong to the next start.
    if (follow && this.context.signal.aborted) return;
    const deleted = ending === "gone" || (!ending && this.deletion !== undefined);
    if (deleted || ending === "waiting") reading.noteGone();
    if (deleted) this.source.setState("ended", "The pod was deleted.");
    else if (ending) this.source.setState("ended", follow ? "The container has finished." : undefined);
    feed.close();
  }

  private async readOnce(reading: LogReading): Promise<Ending | undefined> {
    try {
      let ending: Ending = "interrupted";
      while (ending === "interrupted" && (await this.whenUnsaturated()))
        ending = await reading.connect(() => this.source.setState("streaming"));
      return ending;
    } catch (error) {
      this.reportFailure(error, "failed");
      return undefined;
    }
  }

  private async keepReading(reading: LogReading, feed: LogFeed): Promise<Ending | undefined> {
    const retry = new RequestBackoff(SECOND / 4, 3 * SECOND);
    const unhurried = new RequestBackoff(5 * SECOND, 30 * SECOND);
    let failingSince: Millis | undefined;
    let finalReads = 0;
    while (await this.whenUnsaturated()) {
      const { finished, revision } = this;
      let streamingSince = Number.POSITIVE_INFINITY;
      let failure: unknown;
      try {
        const ending = await reading.connect(() => {
          failingSince = undefined;
          streamingSince = Date.now();
          this.source.setState("streaming");
        });
        failingSince = undefined;
        if (ending === "gone") return ending;
        if (this.context.intake.saturated) feed.interrupt?.();
        // The second read confirms last words that have no newline.
        if (ending !== "interrupted" && finished && ++finalReads === 2) return ending;
        if (ending !== "interrupted") this.source.setState("retrying", "The container is not running.", "reading");
      } catch (error) {
        if (this.stopping.signal.aborted) break;
        failure = error;
        if (failingSince === undefined) feed.interrupt?.();
        failingSince ??= Date.now();
        this.reportFailure(error, "retrying");
      }
      if (Date.now() - streamingSince > 5 * SECOND || revision !== this.revision) retry.reset();
      if (!failure) unhurried.reset();
      const hopeless = statusOf(failure) === 403 || Date.now() - (failingSince ?? Infinity) > LONG_OUTAGE;
      const wait = (hopeless ? unhurried : retry).next(failure);
      await (statusOf(failure) === 429 ? pause(wait, this.stopping.signal) : this.nap(wait));
    }
    return undefined;
  }

  private reportFailure(error: unknown, state: "failed" | "retrying"): void {
    if (statusOf(error) !== 403) this.source.setState(state, messageOf(error));
    else this.source.setState("forbidden", `Not allowed to read; grant get on pods/log in ${this.log.namespace}.`);
  }

  /** False when stopped. */
  private async whenUnsaturated(): Promise<boolean> {
    const { signal } = this.stopping;
    while (this.context.intake.saturated && !signal.aborted) {
      const detail = "Storage is behind, so reading is paused; it resumes from the same line.";
      this.source.setState("retrying", detail, "behind");
      await pause(SECOND / 4, signal);
    }
    return !signal.aborted;
  }

  private async nap(millis: number): Promise<void> {
    this.napping = childController(this.stopping.signal);
    await pause(millis, this.napping.signal);
    this.napping.abort();
  }
}
