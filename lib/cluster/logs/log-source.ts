import type { Intake } from "@/lib/model/intake";
import type { Gap, Sight, Source } from "@/lib/model/inventory";
import { formatDuration, type Millis, SECOND } from "@/lib/model/time";
import type { ContainerAddress } from "./log-api";

const REPORT_INTERVAL = 3 * SECOND;
const GAPS_KEPT = 10;
const LATE = 15 * SECOND;

export interface LogIdentity extends ContainerAddress {
  /** The pod's UID and the container's name. */
  key: string;
  workload: string;
}

/** Keeps a source's gaps through a restart. */
export interface GapMemory {
  gapsOf(key: string): Gap[];
  keepGaps(key: string, gaps: Gap[]): void;
}

/** What the sources page and the timelines are told about one container's log. */
export class LogSource {
  private readonly source: Source;
  private readonly createdAt = Date.now();
  /** The shortest delay seen, which stands for the difference between the node's clock and ours. */
  private shortestDelay = Number.POSITIVE_INFINITY;
  /** How late the latest line was, if one has come since the last report. */
  private lateBy = 0;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly intake: Intake,
    private readonly log: LogIdentity,
    private readonly memory: GapMemory,
  ) {
    const { key, namespace, pod, container, workload } = log;
    const name = `${pod}/${container}`;
    const gaps = memory.gapsOf(key);
    this.source = { id: `log/${key}`, type: "log", name, namespace, workload, state: "connecting", lines: 0, gaps };
  }

  get hasEnded(): boolean {
    return this.source.state === "ended";
  }

  get hasGaps(): boolean {
    return this.source.gaps.length > 0;
  }

  setState(state: Source["state"], detail?: string, sight?: Sight): void {
    if (state === this.source.state && detail === this.source.detail) return;
    Object.assign(this.source, { state, detail, sight });
    this.report();
  }

  countLines(count: number, lastLineAt: Millis): void {
    this.source.lines = (this.source.lines ?? 0) + count;
    this.source.lastLineAt = lastLineAt;
    if (lastLineAt >= this.createdAt) {
      const delay = Date.now() - lastLineAt;
      this.source.lagSeconds = Math.max(0, delay) / SECOND;
      this.shortestDelay = Math.min(this.shortestDelay, delay);
      this.lateBy = delay - this.shortestDelay;
    }
    this.reportSoon();
  }

  /** A gap is known by where it begins, so finding it again only moves its end. */
  addGap({ from, to, reason }: Gap): void {
    const { key, namespace, workload } = this.log;
    const gap = { from, to: Math.max(from, to), reason };
    this.source.gaps = [...this.source.gaps.filter((other) => other.from !== from), gap].slice(-GAPS_KEPT);
    this.memory.keepGaps(key, this.source.gaps);
    this.intake.mark({
      id: `gap/${key}/${from}`,
      type: "gap",
      time: from,
      until: gap.to,
      title: `Lines of ${this.source.name} may be missing`,
      detail: reason,
      workload: { namespace, name: workload },
    });
    this.report();
  }

  report(): void {
    this.silence();
    const isLate = this.lateBy > LATE && this.source.state === "streaming";
    const detail = `Lines arrive ${formatDuration(this.lateBy)} late.`;
    this.intake.reportSource({ ...this.source, ...(isLate && { sight: "behind", detail }) });
    this.lateBy = 0;
    // A log that falls silent has caught up.
    if (isLate) this.reportSoon();
  }

  remove(): void {
    this.silence();
    this.intake.removeSource(this.source.id);
  }

  silence(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private reportSoon(): void {
    this.timer ??= setTimeout(() => this.report(), REPORT_INTERVAL).unref();
  }
}
