import { ATTEMPTS_KEPT } from "@/lib/model/attempts";
import { detach } from "@/lib/model/detach";
import type { Origin } from "@/lib/model/entry";
import { type Millis, SECOND } from "@/lib/model/time";
import type { ObjectWrite } from "@/lib/model/write";
import { withoutColour } from "@/lib/parsing/line";
import type { Sighting, Subject } from "./spotter";

const LINES_AT_EACH_END = 100;
const LONGEST_LINE = 16_384;
/** With its last line, which is kept whatever came before. */
const LARGEST_ATTEMPT = 128 * 1024;
const OVERHEAD = { line: 80, attempt: 200, track: 500 };
const WRITES_KEPT = 2 * ATTEMPTS_KEPT.good;
/** Lines that announce or report one attempt come closer together than this. */
const SAME_MOMENT = SECOND;

export interface KeptLine {
  /** Not yet redacted. It may be a whole block, such as an error with its stack. */
  text: string;
  time: Millis;
  /** It only has the object's name in it, and is checked when it is read. */
  isUnsure?: boolean;
  isFailure?: boolean;
}

export interface KeptAttempt {
  number: number;
  id?: string;
  origin: Origin;
  lines: KeptLine[];
  linesLeftOut: number;
  size: number;
  hasFailed?: boolean;
  incidentId?: string;
  /** With no id to go by: whether a line has closed it, and the starts and errors that it has logged. */
  hasEnded?: boolean;
  said?: string[];
}

export type TrackState = Pick<Track, "key" | "subject" | "origin" | "attempts" | "notKept" | "idleWrites">;

/** One controller's latest attempts on one object. A controller never works on one object twice at once. */
export class Track {
  /** Oldest first. */
  readonly attempts: KeptAttempt[] = [];
  readonly notKept = { failed: 0, good: 0 };
  readonly idleWrites: ObjectWrite[] = [];
  /** Roughly, in bytes. */
  size = OVERHEAD.track;
  /** How many of the attempts have failed. */
  private failed = 0;

  constructor(
    readonly key: string,
    public subject: Subject,
    readonly origin: Origin,
  ) {}

  /** The attempt that a line with an id belongs to; undefined if that is no longer kept. */
  withId(id: string, isFirst: boolean, origin: Origin, time: Millis): KeptAttempt | undefined {
    if (!isFirst) return this.attempts.findLast((attempt) => attempt.id === id);
    // A reconciler with a logger of its own writes no id, and then its framework reports the error with one.
    const last = this.attempts.at(-1);
    const attempt = last && !last.id && !last.hasEnded && isRecent(last, time) ? last : this.begin(origin);
    attempt.id = id;
    return attempt;
  }

  /** The attempt that a line without an id opens or closes. */
  atBoundary({ is, message }: NonNullable<Sighting["boundary"]>, origin: Origin, time: Millis): KeptAttempt {
    const last = this.attempts.at(-1);
    const isOpen = last && !last.hasEnded && last.origin.pod === origin.pod;
    // One attempt may announce several steps, and a deferred call may say that it has finished after its outcome.
    const joins =
      is === "start"
        ? isOpen && !last.hasFailed && isRecent(last, time) && isNew(last, message)
        : isOpen || (is === "ended" && last && isRecent(last, time) && isNew(last, message));
    const attempt = joins && last ? last : this.begin(origin);
    note(attempt, message);
    attempt.hasEnded ||= is !== "start";
    if (is === "failed") this.fail(attempt);
    return attempt;
  }

  /** The attempt that an error without an id is part of. Many controllers log nothing else of one. */
  atError(message: string, origin: Origin, time: Millis): KeptAttempt {
    const last = this.attempts.at(-1);
    const isUnderWay = last && !last.hasEnded && !last.hasFailed && last.origin.pod === origin.pod;
    const attempt = last && (isUnderWay || isRecent(last, time)) && isNew(last, message) ? last : this.begin(origin);
    note(attempt, message);
    return attempt;
  }

  fail(attempt: KeptAttempt): void {
    if (!attempt.hasFailed) this.failed += 1;
    attempt.hasFailed = true;
  }

  addLine(attempt: KeptAttempt, { text, time, isUnsure, isFailure }: KeptLine): KeptLine {
    const kept = { text: "", time, isUnsure, isFailure };
    // Pushing to an empty list makes room for seventeen lines, and many attempts have one.
    if (attempt.lines.length === 0) attempt.lines = [kept];
    else attempt.lines.push(kept);
    const { lines } = attempt;
    this.grow(attempt, OVERHEAD.line);
    this.setText(attempt, kept, text);
    while (lines.length > 2 * LINES_AT_EACH_END || (attempt.size > LARGEST_ATTEMPT && lines.length > 2)) {
      this.removeLine(attempt, lines[lines.length >> 1] as KeptLine);
      attempt.linesLeftOut += 1;
    }
    return kept;
  }

  removeLine(attempt: KeptAttempt, line: KeptLine): void {
    attempt.lines.splice(attempt.lines.indexOf(line), 1);
    this.grow(attempt, -OVERHEAD.line - line.text.length);
  }

  setText(attempt: KeptAttempt, line: KeptLine, text: string): void {
    const bounded = detach(withoutColour(text.slice(0, LONGEST_LINE)));
    this.grow(attempt, bounded.length - line.text.length);
    line.text = bounded;
  }

  /** The attempts that it has now, which stay in the copy when it drops them. */
  copy(): TrackState {
    const { key, subject, origin, attempts, notKept, idleWrites } = this;
    return { key, subject, origin, attempts: [...attempts], notKept: { ...notKept }, idleWrites: [...idleWrites] };
  }

  addWrite(write: ObjectWrite): void {
    if (this.idleWrites.push(write) > WRITES_KEPT) this.idleWrites.shift();
  }

  private grow(attempt: KeptAttempt, bytes: number): void {
    attempt.size += bytes;
    this.size += bytes;
  }

  private begin(origin: Origin): KeptAttempt {
    const { attempts } = this;
    const last = attempts.at(-1);
    if (last) last.hasEnded = true;
    this.dropOldest(last?.hasFailed ? "failed" : "good");
    // With every field from the start, all attempts have one layout in V8.
    const attempt: KeptAttempt = {
      number: (last?.number ?? 0) + 1,
      id: undefined,
      origin,
      lines: [],
      linesLeftOut: 0,
      size: 0,
      hasFailed: false,
      incidentId: undefined,
      hasEnded: false,
      said: undefined,
    };
    attempts.push(attempt);
    this.grow(attempt, OVERHEAD.attempt);
    return attempt;
  }

  /** Failed and good attempts are bounded apart, so that neither pushes the other out. */
  private dropOldest(outcome: "failed" | "good"): void {
    const { attempts } = this;
    const isFailed = outcome === "failed";
    if ((isFailed ? this.failed : attempts.length - this.failed) <= ATTEMPTS_KEPT[outcome]) return;
    const [oldest] = attempts.splice(
      attempts.findIndex(({ hasFailed }) => hasFailed === isFailed),
      1,
    );
    if (isFailed) this.failed -= 1;
    this.size -= oldest?.size ?? 0;
    this.notKept[outcome] += 1;
  }
}

export function keyOfAttempt({ key }: TrackState, { number }: KeptAttempt): string {
  return `${key}-${number}`;
}

function isRecent({ lines }: KeptAttempt, time: Millis): boolean {
  return time - (lines.at(-1)?.time ?? time) <= SAME_MOMENT;
}

function wordingOf(message: string): string {
  return message.slice(0, 100).replace(/\d+/g, "");
}

function isNew({ said = [] }: KeptAttempt, message: string): boolean {
  return said.length < LINES_AT_EACH_END && !said.includes(wordingOf(message));
}

function note(attempt: KeptAttempt, message: string): void {
  attempt.said = [...(attempt.said ?? []), detach(wordingOf(message))];
}
