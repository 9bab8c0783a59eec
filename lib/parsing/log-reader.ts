import { detach } from "@/lib/model/detach";
import type { Entry, Origin, TimedLine } from "@/lib/model/entry";
import type { Millis } from "@/lib/model/time";
import { extend, isFrame, type Rejoiner } from "./block";
import { buildEntry } from "./build-entry";
import type { Contents } from "./envelopes/envelope";
import { MAX_JSON_DEPTH, MAX_LINE_LENGTH, MAX_STREAMS } from "./limits";
import { type Line, peel, readLine, withText } from "./line";
import { isTooDeep } from "./nesting";
import { Stream } from "./stream";
import { type Calendar, resolveTime, type Stamp } from "./timestamps";

export interface LogReaderOptions {
  emit(entry: Entry): void;
  /** An entry is parsed and emitted only if this is true of one of its lines, as the program wrote them. */
  wants?: (line: string) => boolean;
  origin?: Origin;
  /** For klog's missing year, where no line nearby names one. */
  now?: Millis;
  /** A full timestamp from further on in the same log, for the klog lines that come before the first. */
  firstStamp?: Stamp;
  /** Also keep `after` and `attempt`. A few lines of `before` are always kept. */
  surroundings?: boolean;
  /** Makes one for each writer. */
  rejoin?(): Rejoiner;
  /** The log will end, so each entry is given its position in it. */
  isFile?: boolean;
  isOfNode?: boolean;
  warn?(message: string): void;
}

export interface LogReader {
  /** `envelope` is what a log store's record said of the line. */
  push(text: string, time?: Millis, envelope?: Omit<Contents, "text">): void;
  /** Ends the entries that more lines could have extended. */
  flush(): void;
  /** Pushed lines that are in no emitted or dropped entry yet. */
  held(): TimedLine[];
  /** The time of the latest line, wanted or not. */
  latestTime(): Millis | null;
}

const QUIET_AFTER_LINES = 50;
/** How far back the lines of one attempt are looked for, and a success at the end of a file. */
const RECENT_LINES = 128;

class Reader implements LogReader {
  private readonly streams = new Map<string, Stream>();
  private readonly seenPrefixes = new Set<string>();
  private current: Stream;
  private currentKey = "";
  private pushed = 0;
  private latest = Number.NEGATIVE_INFINITY;

  constructor(private readonly options: LogReaderOptions) {
    this.current = this.openStream("");
  }

  push(text: string, time?: Millis, envelope?: Omit<Contents, "text">): void {
    if (time !== undefined && time > this.latest) this.latest = time;
    if (text.length > MAX_LINE_LENGTH) {
      this.warnOfLength();
      return;
    }
    let line = readLine(text, time, this.seenPrefixes, envelope);
    const stream = this.streamOf(line);
    // A quiet pod's recent lines would each keep a whole chunk of a busy file alive.
    if (++this.pushed - stream.lastPushed > QUIET_AFTER_LINES)
      line = readLine(detach(text), time, this.seenPrefixes, envelope);
    stream.lastPushed = this.pushed;
    if (line.partial || stream.fragments.length > 0) this.addFragment(stream, line);
    else this.add(stream, line);
  }

  flush(): void {
    for (const stream of this.streams.values()) this.drain(stream);
  }

  held(): TimedLine[] {
    return [...this.streams.values()]
      .flatMap(({ block, fragments }) => [...(block ? [block.first, ...(block.more?.lines ?? [])] : []), ...fragments])
      .filter(({ raw }) => raw !== "")
      .map(({ raw, time }) => (time === undefined ? { text: raw } : { text: raw, time }));
  }

  latestTime(): Millis | null {
    for (const stream of this.streams.values()) this.noteLatest(stream);
    return Number.isFinite(this.latest) ? this.latest : null;
  }

  private warnOfLength(): void {
    this.options.warn?.(`A line longer than the limit of ${MAX_LINE_LENGTH / 2 ** 20} MiB was skipped.`);
  }

  private calendarOf(stream: Stream): Calendar {
    const { firstStamp, now } = this.options;
    // A library in the same process may log local time without naming the zone.
    const neighbour = (): Stamp | undefined => {
      const stamp = stream.neighbour() ?? firstStamp;
      return stamp && { ...stamp, offset: stamp.offset ?? firstStamp?.offset };
    };
    return { neighbour, now };
  }

  private timeOf(stream: Stream): Millis | null {
    for (const stamps of stream.latestStamps()) {
      const time = resolveTime(stamps, this.calendarOf(stream));
      if (time !== null) return time;
    }
    return null;
  }

  private noteLatest(stream: Stream): void {
    if (stream.timedByRuntime) return;
    this.latest = Math.max(this.latest, this.timeOf(stream) ?? this.latest);
  }

  private openStream(key: string): Stream {
    const [oldest] = this.streams;
    if (oldest && this.streams.size >= MAX_STREAMS) {
      this.drain(oldest[1]);
      this.noteLatest(oldest[1]);
      this.streams.delete(oldest[0]);
    }
    const stream = new Stream(RECENT_LINES, this.options.rejoin?.());
    this.streams.set(key, stream);
    return stream;
  }

  private streamOf(line: Line): Stream {
    // A bare line under a prefixed one is the rest of a message that had line breaks in it.
    if (line.stream !== this.currentKey && (line.wrapped || line.grammar)) {
      this.current = this.streams.get(line.stream) ?? this.openStream(line.stream);
      this.currentKey = line.stream;
    }
    return this.current;
  }

  private addFragment(stream: Stream, line: Line): void {
    stream.fragmentsLength += line.raw.length;
    if (stream.fragmentsLength <= MAX_LINE_LENGTH) stream.fragments.push(line);
    if (!line.partial) this.joinFragments(stream);
  }

  private joinFragments(stream: Stream): void {
    const { fragments, fragmentsLength } = stream;
    stream.fragments = [];
    stream.fragmentsLength = 0;
    if (fragmentsLength > MAX_LINE_LENGTH) this.warnOfLength();
    else if (fragments[0]) {
      const text = fragments.map((fragment) => fragment.payload).join("");
      const raw = fragments.map((fragment) => fragment.raw).join("\n");
      this.add(stream, peel(withText(fragments[0], text, raw), this.seenPrefixes));
    }
  }

  private add(stream: Stream, line: Line): void {
    if (line.text === "") return;
    if (line.wrapped && line.text.includes("\n")) {
      // One envelope that holds a whole stack.
      for (const [index, text] of line.text.split(/\r?\n/).entries()) {
        this.add(stream, withText(line, text, index === 0 ? line.raw : ""));
      }
      return;
    }
    const { wants } = this.options;
    stream.rejoiner?.see(line);
    if (stream.block && extend(stream.block, line, stream.rejoiner)) {
      stream.block.wanted ||= wants?.(line.text) ?? true;
    } else {
      this.close(stream);
      if (isFrame(line)) stream.remember(line.raw);
      else stream.begin({ first: line, wanted: wants?.(line.text) ?? true, more: undefined });
    }
    stream.follow(line.raw);
  }

  private drain(stream: Stream): void {
    this.joinFragments(stream);
    this.close(stream);
    if (!stream.extent) return;
    stream.completeExtent(this.timeOf(stream));
    stream.extent.isOfNode = this.options.isOfNode;
  }

  private close(stream: Stream): void {
    const { block } = stream;
    if (!block) return;
    stream.block = undefined;
    if (this.options.isFile) stream.startedAt ??= this.timeOf(stream);
    const entry = block.wanted ? buildEntry(block, this.calendarOf(stream), this.options.origin) : undefined;
    if (entry) {
      // A panic has no timestamp, and happened just after the line above it.
      if (entry.time === null && entry.witness === "log") entry.time = this.timeOf(stream);
      if (entry.time !== null && entry.time > this.latest) this.latest = entry.time;
      if (entry.raw.length > 2 * MAX_JSON_DEPTH && entry.format === "json" && isTooDeep(entry.raw)) {
        this.options.warn?.(`JSON nested deeper than the limit of ${MAX_JSON_DEPTH} levels was read as text.`);
      }
      entry.surroundings = stream.surroundings(entry.format, entry.attemptId, this.options.surroundings === true);
    }
    stream.remember(block.first.raw);
    if (block.more) for (const { raw } of block.more.lines) if (raw) stream.remember(raw);
    if (entry && this.options.isFile) entry.position = stream.position();
    if (entry) this.options.emit(entry);
  }
}

/** Turns lines in any mix of prefixes, envelopes and grammars into entries. It reads no clock. */
export function createLogReader(options: LogReaderOptions): LogReader {
  return new Reader(options);
}
