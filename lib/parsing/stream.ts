import { detach } from "@/lib/model/detach";
import type { LogExtent, Surroundings } from "@/lib/model/entry";
import type { Millis } from "@/lib/model/time";
import type { Block, Rejoiner } from "./block";
import { klog } from "./grammars/klog";
import type { Line } from "./line";
import { fullStampOf, stampsOf } from "./line-time";
import type { RawStamp, Stamp } from "./timestamps";

const LINES_BEFORE = 5;
/** Python's HTTP debugging prints the request, and then a line for each header of the answer, above the traceback. */
const LINES_BEFORE_EXCEPTION = 20;
const LINES_AFTER = 5;
const LINES_OF_ATTEMPT = 20;
const MAX_CONTEXT_LINE = 4096;

function keep(raw: string): string {
  return detach(raw.length > MAX_CONTEXT_LINE ? `${raw.slice(0, MAX_CONTEXT_LINE)}…` : raw).trim();
}

/** The lines of one writer: the entry that it is in the middle of, and what it wrote last. */
export class Stream {
  block: Block | undefined;
  /** Pieces of a line that the runtime split. */
  fragments: Line[] = [];
  fragmentsLength = 0;
  /** The number, among all the reader's lines, of this writer's last. */
  lastPushed = 0;
  /** Only a writer that has an entry to its name gets one. */
  extent: LogExtent | undefined;
  startedAt: Millis | null = null;
  private entries = 0;
  /** The latest line with a header or a timestamp, and the latest of those that may name its year. */
  private lastStamped: Line | undefined;
  private lastDated: Line | undefined;
  private readonly recent: string[];
  private count = 0;
  private blockStart = 0;
  private awaitingAfter: string[][] = [];

  constructor(
    private readonly capacity: number,
    readonly rejoiner: Rejoiner | undefined,
  ) {
    this.recent = new Array<string>(capacity).fill("");
  }

  /** Called once the entry above is closed, so that the entry's own lines never displace those before it. */
  remember(raw: string): void {
    this.recent[this.count++ % this.capacity] = raw;
  }

  begin(block: Block): void {
    this.block = block;
    this.blockStart = this.count;
    this.entries += 1;
    const line = block.first;
    if (line.stamps || line.grammar?.structured || line.text[0] === "[") {
      this.lastStamped = line;
      if (line.stamps || line.grammar !== klog) this.lastDated = line;
    }
  }

  follow(raw: string): void {
    if (this.awaitingAfter.length === 0) return;
    const kept = keep(raw);
    this.awaitingAfter = this.awaitingAfter.filter((after) => after.push(kept) < LINES_AFTER);
  }

  surroundings(format: string, attemptId: string | undefined, full: boolean): Surroundings {
    const before = this.lastLines(format === "exception" ? LINES_BEFORE_EXCEPTION : LINES_BEFORE).map(keep);
    const after: string[] = [];
    if (full) this.awaitingAfter.push(after);
    const attempt = full && attemptId ? this.lastLines(this.capacity).filter((raw) => raw.includes(attemptId)) : [];
    return { before, after, attempt: attempt.slice(-LINES_OF_ATTEMPT).map(keep) };
  }

  /** Of the entry that was closed last. */
  position(): { log: LogExtent; line: number } {
    this.extent ??= { entries: 0, lines: 0, startedAt: null, latestTime: null, tail: [] };
    return { log: this.extent, line: this.count };
  }

  completeExtent(latestTime: Millis | null): void {
    if (!this.extent) return;
    const tail = this.lastLines(this.capacity, this.count).map(keep);
    Object.assign(this.extent, {
      entries: this.entries,
      lines: this.count,
      startedAt: this.startedAt,
      latestTime,
      tail,
    });
  }

  get timedByRuntime(): boolean {
    return this.lastStamped?.time !== undefined;
  }

  latestStamps(): RawStamp[][] {
    return [this.lastStamped, this.lastDated].flatMap((line) => (line ? [stampsOf(line)] : []));
  }

  neighbour(): Stamp | undefined {
    return this.lastDated && fullStampOf(this.lastDated);
  }

  private lastLines(wanted: number, end: number = this.blockStart): string[] {
    const lines: string[] = [];
    for (let at = Math.max(0, end - wanted); at < end; at++) {
      lines.push(this.recent[at % this.capacity] ?? "");
    }
    return lines;
  }
}
