import { BoundedMap } from "@/lib/model/bounded-map";
import type { Entry, Origin, TimedLine } from "@/lib/model/entry";
import type { Mark } from "@/lib/model/mark";
import { type Millis, toRfc3339 } from "@/lib/model/time";
import type { LiveGap, LiveLine, LiveLines } from "@/lib/model/views";
import { parseLine } from "@/lib/parsing/parse-line";
import { redactEntry, redactLines } from "@/lib/parsing/redact";
import { AttemptLog } from "@/lib/reconciles/attempt-log";
import type { Ledger } from "./ledger";
import { shorten } from "./pending";
import { Recent } from "./recent";

const MAX_LINES = 2000;
const STOCK_MESSAGES = new Set(["Unhandled Error", "Reconciler error"]);
const MAX_LINE_LENGTH = 16_384;
/** Shared between one cluster's controllers. */
const LOG_BUDGET_BYTES = 16 * 1024 * 1024;
const EVENT_BUDGET_BYTES = 1024 * 1024;
const BYTES_PER_LINE = 150;
const PEM_LINES = 100;
const MAX_GAPS = 20;
const REMEMBERED_EVENTS = 50_000;

/** The latest log lines and events, in memory only. They are parsed and redacted when someone looks. */
export class LiveView {
  readonly attempts: AttemptLog;
  private readonly logs = new Map<string, Recent<[TimedLine, Origin]>>();
  /** Apart from the lines, since the flood that follows an outage would push its gap out first. */
  private readonly gaps = new Map<string, LiveGap[]>();
  private readonly events: Recent<Entry>;
  private readonly eventCounts = new BoundedMap<string, number>(REMEMBERED_EVENTS);

  constructor(
    private readonly ledger: Ledger,
    private readonly startedAt: Millis,
  ) {
    this.attempts = new AttemptLog(startedAt);
    this.events = new Recent(startedAt, MAX_LINES);
  }

  addLines(origin: Origin, lines: TimedLine[]): void {
    const key = `${origin.namespace}/${origin.workload}`;
    const recent = this.logs.get(key) ?? this.openLog(key);
    if (lines.length > MAX_LINES) recent.skip(lines.length - MAX_LINES);
    for (const line of lines.slice(-MAX_LINES)) recent.add([line, origin], line.text.length + BYTES_PER_LINE);
    recent.trim(LOG_BUDGET_BYTES / this.logs.size);
  }

  /** A gap that is found again keeps its place, and moves its end. */
  addGap({ id, workload, time, until = time, title, detail = "" }: Mark): void {
    const key = `${workload?.namespace}/${workload?.name}`;
    const gaps = this.gaps.get(key) ?? [];
    const before = gaps.find((gap) => gap.id === id)?.before ?? (this.logs.get(key) ?? this.openLog(key)).upcoming;
    const gap = { id, before, from: toRfc3339(time), to: toRfc3339(until), title, reason: detail };
    this.gaps.set(key, [...gaps.filter((other) => other.id !== id), gap].slice(-MAX_GAPS));
  }

  addEvent(entry: Entry): void {
    // A watch that lists again brings every event again.
    if (entry.series) {
      if (this.eventCounts.get(entry.series.id) === entry.series.count) return;
      this.eventCounts.set(entry.series.id, entry.series.count);
    }
    this.events.add(entry, entry.raw.length + BYTES_PER_LINE);
    this.events.trim(EVENT_BUDGET_BYTES);
  }

  forget(namespace: string, workload: string): void {
    this.logs.delete(`${namespace}/${workload}`);
    this.gaps.delete(`${namespace}/${workload}`);
  }

  readLogs(namespace: string, workload: string, after: number | undefined): LiveLines {
    const recent = this.logs.get(`${namespace}/${workload}`);
    const keptSince = toRfc3339(this.startedAt);
    if (!recent) return { lines: [], next: after ?? 0, skipped: false, keptSince };
    const { items, ...place } = recent.after(after);
    // The short last line of a PEM block is known only by the lines above it, which an earlier answer may have had.
    const context = after === undefined || items.length === 0 ? items : recent.after(after - PEM_LINES).items;
    const texts = redactLines(context.map(([, [{ text }]]) => text)).slice(context.length - items.length);
    const lines = items.map(([seq, [{ time }, origin]], index) =>
      this.present(seq, { ...parseLine(texts[index] ?? "", time), origin }),
    );
    return { lines, ...place, gaps: this.gaps.get(`${namespace}/${workload}`), keptSince };
  }

  readEvents(after: number | undefined): LiveLines {
    const { items, ...place } = this.events.after(after);
    const lines = items.map(([seq, entry]) => this.present(seq, entry));
    return { lines, ...place, keptSince: toRfc3339(this.startedAt) };
  }

  /** The others give up their part of its share now, since a quiet one would never be trimmed again. */
  private openLog(key: string): Recent<[TimedLine, Origin]> {
    const recent = new Recent<[TimedLine, Origin]>(this.startedAt, MAX_LINES);
    this.logs.set(key, recent);
    for (const log of this.logs.values()) log.trim(LOG_BUDGET_BYTES / this.logs.size);
    return recent;
  }

  private present(seq: number, unredacted: Entry): LiveLine {
    const entry = redactEntry(unredacted);
    const { level, object, origin, reason, witness, series } = entry;
    const message = witness === "event" && reason ? `${reason}: ${entry.message}` : entry.message;
    return {
      seq,
      time: toRfc3339(entry.time),
      origin,
      raw: shorten(entry.raw, MAX_LINE_LENGTH),
      level,
      message: shorten(message, MAX_LINE_LENGTH),
      error: entry.error && shorten(entry.error, MAX_LINE_LENGTH),
      ...(entry.error && STOCK_MESSAGES.has(message) && { isMessageStock: true }),
      object,
      ...(series && series.count > 1 && { count: series.count }),
      incidentId: this.ledger.incidentOf(unredacted)?.id,
    };
  }
}
