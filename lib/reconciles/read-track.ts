/** The part of attempts that waits until someone looks: parsing, redacting and timing them. */
import type { Attempt, AttemptDetail, AttemptLine } from "@/lib/model/api/attempts";
import type { MarkView } from "@/lib/model/api/marks";
import type { AttemptSeries } from "@/lib/model/attempts";
import type { Entry } from "@/lib/model/entry";
import { isRecord } from "@/lib/model/json";
import { qualifiedName, sameObject } from "@/lib/model/ref";
import { type Millis, SECOND, toRfc3339 } from "@/lib/model/time";
import { createLogReader } from "@/lib/parsing/log-reader";
import { parseLine } from "@/lib/parsing/parse-line";
import { redactEntry } from "@/lib/parsing/redact";
import { boundaryOf, mayBeBoundary } from "./boundaries";
import { compareLines } from "./compare";
import { type KeptAttempt, type KeptLine, keyOfAttempt, type TrackState } from "./track";

const LONGEST = { error: 500, field: 500 };
const STACK_FIELDS = new Set(["stacktrace", "stack", "stack_trace"]);

interface Timed {
  kept: KeptAttempt;
  lines: KeptLine[];
  start: Millis;
  end: Millis;
  view: Attempt;
}

export function readTrack(track: TrackState, open: string | undefined): AttemptSeries {
  const timed = track.attempts.flatMap((kept) => timeAttempt(track, kept) ?? []);
  for (const [index, { kept, start, end, view }] of timed.entries()) {
    const [before, next] = [timed[index - 1], timed[index + 1]];
    view.notKeptBefore = kept.number - 1 - (before?.kept.number ?? 0);
    view.waited = next?.kept.number === kept.number + 1 ? Math.max(0, next.start - end) : null;
    view.precededBy = writeBefore(track, Math.max(start - SECOND, before?.start ?? 0), start);
  }
  const opened = timed.find(({ view }) => view.key === open);
  const { subject, origin, notKept } = track;
  return {
    origin,
    object: subject.object,
    guessed: subject.guessed,
    attempts: timed.map(({ view }) => view).reverse(),
    notKept,
    opened: opened && detailOf(opened, timed),
  };
}

function parse({ text, time }: KeptLine): Entry {
  const entries: Entry[] = [];
  const reader = createLogReader({ emit: (entry) => entries.push(entry) });
  for (const line of text.split("\n")) reader.push(line, time);
  reader.flush();
  return entries[0] ?? parseLine(text, time);
}

function timeAttempt(track: TrackState, kept: KeptAttempt): Timed | undefined {
  const { subject } = track;
  const isOwn = (line: KeptLine): boolean => {
    const object = line.isUnsure ? parse(line).object : subject.object;
    return object !== undefined && sameObject(object, subject.object);
  };
  const lines = kept.lines.filter(isOwn);
  const [first, last] = [lines[0], lines.at(-1)];
  if (!first || !last) return undefined;

  const boundaries = lines.flatMap((line) => {
    const boundary = mayBeBoundary(line.text) ? boundaryOf(parse(line).message) : undefined;
    return boundary ? { ...boundary, line } : [];
  });
  const ends = boundaries.filter(({ is }) => is !== "start");
  const stated = ends.find(({ took }) => took !== undefined);
  const start = Math.min(first.time, stated ? stated.line.time - (stated.took ?? 0) : first.time);
  const isBracketed = boundaries[0]?.is === "start" && boundaries[0].line === first && ends.length > 0;
  const failure = lines.findLast(({ isFailure }) => isFailure) ?? ends.findLast(({ is }) => is === "failed")?.line;
  const told = (["succeeded", "requeued"] as const).find((outcome) => ends.some(({ is }) => is === outcome));
  const view: Attempt = {
    key: keyOfAttempt(track, kept),
    id: kept.id,
    number: kept.number,
    controller: subject.controller,
    origin: kept.origin,
    startedAt: toRfc3339(start),
    milliseconds: stated?.took ?? (lines.length > 1 ? Math.max(0, last.time - first.time) : null),
    timedInFull: stated !== undefined || isBracketed,
    outcome: failure ? "failed" : (told ?? "no-error"),
    error: failure && errorIn(failure),
    incidentId: kept.incidentId,
    waitAsked: ends.findLast(({ wait }) => wait !== undefined)?.wait,
    waited: null,
    notKeptBefore: 0,
    lineCount: lines.length + kept.linesLeftOut,
    precededBy: [],
  };
  return { kept, lines, start, end: last.time, view };
}

/** The cause is at the end of a long error. */
function errorIn(line: KeptLine): string {
  const { error, message } = redactEntry(parse(line));
  const text = error ?? message;
  return text.length > LONGEST.error ? `${text.slice(0, LONGEST.error / 2)} … ${text.slice(-LONGEST.error / 2)}` : text;
}

function writeBefore({ key, idleWrites }: TrackState, from: Millis, to: Millis): MarkView[] {
  const write = idleWrites.findLast(({ time }) => time > from && time <= to);
  if (!write?.idle) return [];
  const { changes, manager } = write.idle;
  const title = "Rewritten with nothing new";
  return [{ id: `${key}/${write.time}`, type: "condition", time: toRfc3339(write.time), title, changes, by: manager }];
}

function detailOf(opened: Timed, all: Timed[]): AttemptDetail {
  const lines = opened.lines.map(lineView);
  const goodOnes = opened.view.outcome === "failed" ? all.filter(({ view }) => view.outcome !== "failed") : [];
  const good = goodOnes.findLast(({ kept }) => kept.number < opened.kept.number) ?? goodOnes[0];
  return {
    lines,
    linesLeftOut: opened.kept.linesLeftOut,
    comparison: good ? { good: good.view, lines: compareLines(lines, good.lines.map(lineView)) } : null,
  };
}

function lineView(line: KeptLine): AttemptLine {
  const { level, message, error, fields, raw, object, controller, attemptId } = redactEntry(parse(line));
  const identity = new Set<unknown>([
    controller,
    attemptId,
    ...(object ? [...Object.values(object), qualifiedName(object)] : []),
  ]);
  const isIdentity = (value: unknown): boolean =>
    identity.has(value) || (isRecord(value) && Object.values(value).every(isIdentity));
  const own = Object.entries(fields)
    .filter(([name, value]) => !isIdentity(value) && !STACK_FIELDS.has(name) && name !== "logger")
    .map(([name, value]) => [
      name,
      (typeof value === "string" ? value : JSON.stringify(value)).slice(0, LONGEST.field),
    ]);
  return { time: toRfc3339(line.time), level, message, error, fields: Object.fromEntries(own), raw };
}
