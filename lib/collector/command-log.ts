import { ResponseLineSplitter } from "@/lib/cluster/line-splitter";
import { isBinaryLine } from "@/lib/files/text";
import { COMMAND_NAMESPACE, type Output, type OutputTotals, originOf, type Run } from "@/lib/model/command";
import type { TimedLine } from "@/lib/model/entry";
import type { Intake, LogFeed } from "@/lib/model/intake";
import type { Gap, Source } from "@/lib/model/inventory";
import { type Millis, SECOND } from "@/lib/model/time";
import { PipeClock } from "./pipe-clock";

const MAX_LINE_BYTES = 1024 * 1024;
const MAX_GAPS = 20;
const BEHIND_SECONDS = 5;
const SKIPPED = "The output came faster than Retrace could read it";

interface Stream {
  splitter: ResponseLineSplitter;
  feed: LogFeed;
  lastAt: Millis;
}

/** Takes a command's output into an intake, as a follower does a container's log. */
export class CommandLog {
  private readonly streams = new Map<Output["stream"], Stream>();
  private readonly gaps: Gap[] = [];
  private readonly clock: PipeClock | undefined;
  private readonly workload: { namespace: string; name: string };
  private readAt: Millis = 0;
  /** Where the output ended, or where some of it was first skipped. */
  private cutAt: Millis | undefined;
  private latest: Pick<Source, "lastLineAt" | "lagSeconds"> = {};

  constructor(
    private readonly run: Run,
    private readonly intake: Intake,
    private readonly totals: OutputTotals,
    private readonly onLines: (lines: TimedLine[]) => void,
  ) {
    const { name, commandLine, startedAt, isPipe } = run;
    this.clock = isPipe ? new PipeClock() : undefined;
    this.workload = { namespace: COMMAND_NAMESPACE, name };
    const foundBy = [isPipe ? "piped into Retrace" : "started by retrace run"];
    intake.reportController({ ...this.workload, kind: "Command", foundBy, replicas: [] });
    intake.mark({
      id: `run/${name}/${startedAt}`,
      type: "restart",
      time: startedAt,
      title: `${name} started`,
      detail: commandLine,
      workload: this.workload,
    });
    this.report("streaming");
  }

  read({ stream: name, time, bytes, skippedLines }: Output): void {
    const stream = this.streams.get(name) ?? this.open(name);
    if (skippedLines !== undefined) {
      // The halves of two lines must not be taken for one.
      stream.splitter.takeRemainder();
      this.totals.skippedLines += skippedLines;
      this.cutAt ??= stream.lastAt;
      this.markGap({ from: stream.lastAt, to: time, reason: SKIPPED });
    }
    stream.lastAt = time;
    this.push(stream, stream.splitter.push(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)));
    this.readAt = Date.now();
    this.latest = { lastLineAt: time, lagSeconds: Math.round((this.readAt - time) / SECOND) };
    this.report("streaming");
  }

  /** A backlog that has been worked off leaves no later line to say so. */
  tick(): void {
    if (!this.latest.lagSeconds || this.streams.size === 0 || Date.now() - this.readAt < SECOND) return;
    this.latest.lagSeconds = 0;
    this.report("streaming");
  }

  /** The time up to which all that the running command wrote has been read. More may wait behind a recent line. */
  heardUntil(): Millis {
    const now = Date.now();
    const mayHaveMore = now - this.readAt < SECOND || this.intake.saturated;
    return this.cutAt ?? (mayHaveMore ? (this.latest.lastLineAt ?? 0) : now);
  }

  end(): void {
    this.cutAt = this.heardUntil();
    for (const stream of this.streams.values()) {
      this.push(stream, [stream.splitter.takeRemainder()].filter(Boolean));
      stream.feed.close();
    }
    this.streams.clear();
    this.report("ended");
  }

  markGap(gap: Gap): void {
    if (this.gaps.push(gap) > MAX_GAPS) this.gaps.shift();
    const { from, to, reason } = gap;
    const id = `gap/${this.run.name}/${from}`;
    this.intake.mark({ id, type: "gap", time: from, until: to, title: reason, workload: this.workload });
  }

  private open(name: Output["stream"]): Stream {
    const feed = this.intake.openLog(`command/${this.run.name}/${name}`, originOf(this.run));
    const stream = { splitter: new ResponseLineSplitter(MAX_LINE_BYTES), feed, lastAt: this.run.startedAt };
    this.streams.set(name, stream);
    return stream;
  }

  private push({ feed, lastAt }: Stream, texts: string[]): void {
    const lines = texts
      .filter((text) => !isBinaryLine(text))
      .map((text) => ({ text, time: this.clock?.timeOf(text, lastAt) ?? lastAt }));
    this.totals.lines += lines.length;
    this.totals.binaryLines += texts.length - lines.length;
    // Output cannot be read again, so there is no position to resume from.
    feed.push(lines, () => null);
    this.onLines(lines);
  }

  private trouble(state: Source["state"]): Pick<Source, "sight" | "detail"> {
    const [{ skippedLines }, { lagSeconds = 0 }] = [this.totals, this.latest];
    if (skippedLines > 0) return { sight: "partly-hidden", detail: `${SKIPPED}. Lines skipped: ${skippedLines}.` };
    const isBehind = state === "streaming" && lagSeconds >= BEHIND_SECONDS;
    return isBehind ? { sight: "behind", detail: `Its lines are read ${lagSeconds} s after they are written.` } : {};
  }

  private report(state: Source["state"]): void {
    const { name, commandLine } = this.run;
    this.intake.reportSource({
      id: `command/${name}`,
      type: "log",
      name: commandLine,
      namespace: COMMAND_NAMESPACE,
      workload: name,
      state,
      ...this.latest,
      ...this.trouble(state),
      lines: this.totals.lines,
      gaps: [...this.gaps],
    });
  }
}
