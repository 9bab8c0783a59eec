import type { LogFeed } from "@/lib/model/intake";
import { type Millis, SECOND } from "@/lib/model/time";
import type { Container } from "../controllers/pod";
import { ClusterRequestError, statusOf } from "../request-error";
import { childController } from "../signals";
import { Continuity, GAP_REASONS } from "./continuity";
import { type Cursor, Pass, parseCursor, resumeTime } from "./cursor";
import { LagMeter } from "./lag";
import type { LogApi } from "./log-api";
import type { LogResponse } from "./log-response";
import type { LogSource } from "./log-source";
import { StallProbe } from "./stall-probe";
import { type Micros, timeOf, toMillis } from "./timestamp";

const FIRST_LINE_PATIENCE = SECOND;

export interface ReadingOptions {
  podUid: string;
  container: string;
  follow: boolean;
  /** Where to begin when there is no cursor. */
  since: Millis;
  /** Set for a pod that began after collection did, all of whose log is owed. */
  owedFrom?: Millis;
  isSaturated(): boolean;
  signal: AbortSignal;
}

/** `exited` and `waiting` are a container between runs; `interrupted` is our own doing, and can be resumed at once. */
export type Ending = "exited" | "waiting" | "interrupted" | "gone";

/** Reads one container's log, connection after connection, so that each line is pushed once and each gap is noted. */
export class LogReading {
  private cursor?: Cursor;
  private owedFrom?: Millis;
  private status?: Container;
  private beganEmpty = false;
  private lastRemainder = "";
  private readonly continuity = new Continuity();
  private readonly probe: StallProbe;

  constructor(
    private readonly api: LogApi,
    private readonly feed: LogFeed,
    private readonly source: LogSource,
    private readonly options: ReadingOptions,
  ) {
    this.cursor = parseCursor(feed.resumeFrom);
    this.owedFrom = options.owedFrom;
    this.probe = new StallProbe(api, {
      newest: () => this.cursor?.newest ?? options.since * 1000,
      foundEmpty: () => this.judgeEmptyFile(),
    });
  }

  /** One connection, from the cursor to its end. Rejects when it is refused or cut. */
  async connect(streaming: () => void): Promise<Ending> {
    const response = await this.api.read(this.options.follow ? "follow" : "current", this.from);
    const guard = childController(this.options.signal);
    try {
      const refused = await isRefused(response);
      this.continuity.begin(Date.now());
      if (await this.isGone(refused)) return "gone";
      if (!refused && !response.outcome) streaming();

      const first = await response.firstTime(FIRST_LINE_PATIENCE);
      this.beganEmpty = first === undefined;
      if (first === undefined || first > (this.cursor?.newest ?? 0)) {
        const ending = await this.readPrevious(response);
        if (ending) return ending;
      }
      if (refused) {
        this.continuity.ended(false, Date.now());
        return "waiting";
      }
      if (this.options.follow) void this.probe.guard(response, guard.signal);
      const hadLines = await this.drain(response, false);
      if (response.outcome?.end !== "clean") return "interrupted";
      if (!hadLines && this.options.follow) this.judgeEmptyFile();
      this.continuity.ended(hadLines || (!this.cursor && !response.outcome.remainder), Date.now());
      return "exited";
    } finally {
      guard.abort();
      response.drop();
    }
  }

  /** The log is gone, and with it whatever was not read. */
  noteGone(): void {
    if (!this.continuity.isComplete(Date.now())) this.addGap(Date.now(), GAP_REASONS.gone);
  }

  private get from(): Micros {
    return this.cursor ? resumeTime(this.cursor) : Math.min(this.options.since, this.owedFrom ?? Infinity) * 1000;
  }

  /**
   * Asked after an answer has begun: if the pod is the same now, it was the same then. An answer from a pod that
   * has been deleted since is still read.
   */
  private async isGone(refused: boolean): Promise<boolean> {
    const pod = await this.api.currentPod();
    if (!pod) return refused;
    if (pod.uid !== this.options.podUid) return true;
    this.status = pod.containers.find(({ name }) => name === this.options.container);
    return false;
  }

  /** The current file does not reach back to the cursor, so the run before it may. */
  private async readPrevious(current: LogResponse): Promise<Ending | undefined> {
    for (;;) {
      const response = await this.api.read("previous", this.from);
      try {
        if (await isRefused(response)) {
          if (!this.status?.restarts && !this.cursor) this.continuity.previousRunRead();
          return undefined;
        }
        if (await this.isGone(false)) return "gone";
        const first = await response.firstTime(30 * SECOND);
        // In a crash loop, "previous" soon becomes the run that is already in hand, or a later one.
        if (first !== undefined && first >= ((await current.firstTime(0)) ?? Infinity)) return undefined;
        if (!this.cursor && (this.status?.restarts ?? 0) <= 1) this.continuity.previousRunRead();
        if (await this.drain(response, true)) this.continuity.previousRunRead();
        if (response.outcome?.end === "clean") return undefined;
        if (this.options.isSaturated() || this.options.signal.aborted) return "interrupted";
      } finally {
        response.drop();
      }
    }
  }

  /** Pushes an answer's new lines until it is over. True if any of its lines were new, or reached the cursor. */
  private async drain(response: LogResponse, isPrevious: boolean): Promise<boolean> {
    const before = this.cursor;
    const behind = (from: Millis, to: Millis): void => this.source.addGap({ from, to, reason: GAP_REASONS.behind });
    const lag = new LagMeter(behind);
    const pass = new Pass(before, {
      disjoint: (first) => this.judgeSeam(toMillis(first)),
      reread: (from, to) => behind(toMillis(from) - 20 * SECOND, toMillis(to)),
    });
    const take = (raw: string[]): void => {
      const lines = pass.take(raw);
      const { cursor } = pass;
      if (!isPrevious && (pass.overlapped || lines.length > 0)) this.continuity.joined();
      if (!cursor || lines.length === 0) return;
      this.cursor = cursor;
      lag.measure(lines, Date.now());
      this.feed.push(lines, () => cursor);
      this.source.countLines(lines.length, toMillis(cursor.newest));
    };
    for (let lines = await response.next(); lines.length > 0; lines = await response.next()) {
      if (this.options.signal.aborted) break;
      take(lines);
      if (this.options.isSaturated()) response.drop();
    }
    const { outcome } = response;
    this.owedFrom ??= Date.now();
    if (outcome?.end === "cut") throw outcome.error;
    if (outcome?.end === "clean" && outcome.remainder && !this.options.signal.aborted)
      take(this.settleRemainder(outcome.remainder, isPrevious));
    return pass.overlapped || this.cursor !== before;
  }

  /** Text after the last newline is the kubelet's error, a cut line, or a dying process's last words. Only those last repeat. */
  private settleRemainder(remainder: string, isPrevious: boolean): string[] {
    if (timeOf(remainder) === undefined) {
      if (isPrevious || /^(unable to retrieve container logs|failed to try resolving symlinks)/.test(remainder))
        return [];
      throw new ClusterRequestError(
        `The kubelet said "${remainder.trim().slice(0, 200)}", so the log is read at intervals.`,
      );
    }
    const repeated = remainder === this.lastRemainder;
    this.lastRemainder = remainder;
    return repeated || isPrevious || !this.options.follow ? [remainder] : [];
  }

  private judgeSeam(first: Millis): void {
    // A container that had said nothing yet was only quiet.
    if (!this.cursor && this.beganEmpty) return;
    const starts = [
      this.status?.startedAt,
      this.status?.lastExit?.startedAt,
      this.cursor && toMillis(this.cursor.newest),
    ];
    if (!this.continuity.isSeamless(first, starts)) this.addGap(first, GAP_REASONS.disjoint);
  }

  /** Without this, lines rotated away just before a container fell silent would be missed without a word. */
  private judgeEmptyFile(): void {
    if (this.cursor) this.judgeSeam(Date.now());
  }

  private addGap(to: Millis, reason: string): void {
    const from = this.cursor ? toMillis(this.cursor.newest) : this.owedFrom;
    // A first line from before anything was owed has nothing missing before it.
    if (from !== undefined && (this.cursor || from < to)) this.source.addGap({ from, to, reason });
  }
}

/** 400 is a container with no log to serve. 404 is a pod that is gone, or one that its kubelet has yet to load. */
async function isRefused(response: LogResponse): Promise<boolean> {
  try {
    await response.opened;
    return false;
  } catch (error) {
    const status = statusOf(error);
    if (status === 400 || status === 404) return true;
    throw error;
  }
}
