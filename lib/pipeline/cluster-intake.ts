import type { Checkpoint } from "@/lib/model/batch";
import { BoundedMap } from "@/lib/model/bounded-map";
import type { Entry, Origin, TimedLine } from "@/lib/model/entry";
import { messageOf } from "@/lib/model/errors";
import type { Finding } from "@/lib/model/finding";
import type { IncidentRecord } from "@/lib/model/incident";
import type { Intake, LogFeed } from "@/lib/model/intake";
import type { ControllerInfo, ObjectInfo, Source } from "@/lib/model/inventory";
import type { Json } from "@/lib/model/json";
import type { Mark } from "@/lib/model/mark";
import { qualifiedName } from "@/lib/model/ref";
import { outageAmong, sightOfSource } from "@/lib/model/sight";
import { type Millis, SECOND } from "@/lib/model/time";
import type { ObjectWrite } from "@/lib/model/write";
import { LOG_KEY } from "@/lib/parsing/block";
import { createLogReader, type LogReader } from "@/lib/parsing/log-reader";
import { redact, redactLines } from "@/lib/parsing/redact";
import { AttemptFiler } from "@/lib/reconciles/attempt-filer";
import { AttemptSpotter } from "@/lib/reconciles/spotter";
import { Ledger, type LedgerOptions } from "./ledger";
import { type Hearing, LiveLoops } from "./live-loops";
import { LiveView } from "./live-view";

/** A stack trace's lines arrive together, so an entry is complete after this much silence. */
const ENTRY_SILENCE = 250;
/** The rest of an entry that a restart or a disconnect has cut in two comes only when its stream is open again. */
const RESUME_SILENCE = 10 * SECOND;
const RESTATEMENT_DELAY = 5 * SECOND;
/** What may wait for storage before streams are told to let go. */
const MAX_QUEUED = { failures: 50_000, characters: 64_000_000 };
const REMEMBERED_STREAMS = 20_000;
const LOG_PREFIX = "log/";

/** The follower's position, with the lines behind it that are not yet part of a counted entry. */
type LogCursor = { position: Json; held: [text: string, time: Millis | null][] };

/** With `-n`, a cluster-wide controller's failures elsewhere are left out, unless they stop it altogether. */
export function inNamespaces(namespaces: string[]): (entry: Entry, finding: Finding) => boolean {
  return (entry, finding) => {
    const object = finding.object ?? entry.object;
    const namespace = object?.kind === "Namespace" ? object.name : object?.namespace;
    if (namespaces.length === 0 || !namespace || finding.stopsController) return true;
    return namespaces.includes(namespace) || namespaces.includes(entry.origin?.namespace ?? "");
  };
}

/** Takes what is read from one cluster into its ledger. */
export class ClusterIntake implements Intake {
  readonly ledger: Ledger;
  readonly live: LiveView;
  private readonly loops: LiveLoops;
  /** Those of containers that are not being followed, in case they are again. */
  private readonly logCursors = new BoundedMap<string, LogCursor>(REMEMBERED_STREAMS);
  private readonly sources = new Map<string, Source>();
  private skipped = 0;
  /** Readers that may hold an unfinished entry: when each is taken as complete, and how to complete it. */
  private readonly unfinished = new Map<LogReader, { dueAt: Millis; finish(): void }>();

  constructor(
    private readonly options: LedgerOptions,
    checkpoint?: Checkpoint,
  ) {
    this.ledger = new Ledger(options, checkpoint);
    this.live = new LiveView(this.ledger, options.now());
    this.loops = new LiveLoops(this.ledger, options.now());
    for (const [key, cursor] of checkpoint?.cursors ?? []) {
      if (key.startsWith(LOG_PREFIX)) this.logCursors.set(key, cursor as LogCursor);
    }
  }

  get saturated(): boolean {
    return this.ledger.exceeds(MAX_QUEUED);
  }

  openLog(stream: string, origin: Origin): LogFeed {
    const key = LOG_PREFIX + stream;
    const stored = this.logCursors.get(key);
    let position = (): Json => stored?.position ?? null;
    const filer = new AttemptFiler(this.live.attempts, origin);
    const reader = createLogReader({
      emit: (entry) => {
        const record = this.count(entry);
        if (record && failsAttempt(entry, record)) filer.addFailure(entry, this.options.now(), record.id);
      },
      wants: this.options.classifier.wants,
      origin,
      now: this.options.now(),
      surroundings: true,
    });
    const spotter = new AttemptSpotter(this.options.now(), origin);
    // A container that was followed before has long since started, and may have nothing to say.
    const hearing: Hearing = { origin, since: stored?.position ? this.options.now() : undefined };
    this.loops.logs.add(hearing);
    const cursor = (): LogCursor => ({ position: position(), held: heldBy(reader) });
    const finish = (): void => {
      if (!this.unfinished.delete(reader)) return;
      reader.flush();
      this.ledger.setCursor(key, cursor);
    };
    const read = (lines: TimedLine[], silence: number): void => {
      const now = this.options.now();
      for (const { text, time } of lines) {
        reader.push(text, time);
        const sighting = spotter.spot(text, time);
        filer.addLine(text, time ?? now, sighting);
        if (!sighting) continue;
        hearing.reconcilesSince ??= now;
        this.loops.detector.seeLine(sighting);
      }
      if (lines.length > 0) this.unfinished.set(reader, { dueAt: now + silence, finish });
    };
    read(stored?.held.map(([text, time]) => ({ text, time: time ?? undefined })) ?? [], RESUME_SILENCE);

    return {
      resumeFrom: stored?.position ?? undefined,
      push: (lines, latest) => {
        position = latest;
        hearing.since ??= this.options.now();
        read(lines, isWholeRecord(lines.at(-1)?.text) ? 0 : ENTRY_SILENCE);
        this.live.addLines(origin, lines);
        this.ledger.setCursor(key, cursor);
      },
      interrupt: () => {
        hearing.since = hearing.reconcilesSince = undefined;
        const entry = this.unfinished.get(reader);
        if (entry) entry.dueAt = this.options.now() + RESUME_SILENCE;
      },
      close: () => {
        finish();
        this.loops.logs.delete(hearing);
        this.logCursors.set(key, cursor());
      },
    };
  }

  observe(entry: Entry): void {
    if (entry.witness === "event") this.live.addEvent(entry);
    this.count(entry);
  }

  mark(mark: Mark): void {
    if (mark.type === "gap") this.live.addGap(mark);
    this.ledger.addMark(mark);
  }

  noteWrite(write: ObjectWrite): void {
    this.loops.detector.seeWrite(write);
    this.live.attempts.noteWrite(write);
  }

  reportSource(reported: Source): void {
    // It can quote a server's answer, or a credential plugin's output.
    const source = reported.detail ? { ...reported, detail: redact(reported.detail) } : reported;
    const before = this.sources.get(source.id);
    const isNews = before?.state !== source.state || sightOfSource(before) !== sightOfSource(source);
    this.ledger.setSource(source.id, source, isNews);
    this.sources.set(source.id, source);
  }

  removeSource(id: string): void {
    this.ledger.setSource(id, null);
    this.sources.delete(id);
  }

  reportController(controller: ControllerInfo): void {
    this.ledger.setController(qualifiedName(controller), controller);
  }

  removeController(namespace: string, name: string): void {
    this.ledger.setController(qualifiedName({ namespace, name }), null);
    this.live.forget(namespace, name);
  }

  reportObject(object: ObjectInfo): void {
    this.ledger.addObject(object);
  }

  /** Completes what has waited long enough. */
  tick(): void {
    const now = this.options.now();
    for (const { dueAt, finish } of this.unfinished.values()) if (now >= dueAt) finish();
    this.ledger.settle(now - RESTATEMENT_DELAY);
    this.loops.tick(now, () => this.isWatching());
  }

  /** Completes everything, when no more will come. */
  finish(): void {
    for (const { finish } of this.unfinished.values()) finish();
    this.ledger.settle();
    this.loops.report(this.options.now());
    this.ledger.completeOwners();
  }

  /** Why the cluster cannot be reached. */
  outage(): string | undefined {
    return outageAmong([...this.sources.values()]);
  }

  private isWatching(): boolean {
    const isStreaming = [...this.sources.values()].some(({ type, state }) => type === "watch" && state === "streaming");
    return isStreaming && this.outage() === undefined;
  }

  /** An entry that trips a bug would be read again after every restart, and so stop all collection for good. */
  private count(entry: Entry): IncidentRecord | undefined {
    try {
      return this.ledger.add(entry);
    } catch (error) {
      this.skipped += 1;
      const detail = `Entries skipped because of a bug in Retrace: ${this.skipped}. Please report it: ${messageOf(error)}.`;
      this.reportSource({
        id: "limit/skipped",
        type: "limit",
        name: "Skipped entries",
        state: "failed",
        detail,
        gaps: [],
      });
      return undefined;
    }
  }
}

/** A remark that something is missing, or an event that is logged in passing, fails no attempt. */
function failsAttempt({ level, error }: Entry, { disposition }: IncidentRecord): boolean {
  return disposition !== "harmless" && (level === "error" || level === "fatal" || error !== undefined);
}

/** A JSON line has its stack inside it, so nothing is waited for. Only a panic is printed again as the process ends. */
function isWholeRecord(text = ""): boolean {
  return text.startsWith('{"') && text.endsWith("}") && LOG_KEY.test(text) && !text.includes("panic");
}

function heldBy(reader: LogReader): LogCursor["held"] {
  const held = reader.held();
  return redactLines(held.map(({ text }) => text)).map((text, index) => [text, held[index]?.time ?? null]);
}
