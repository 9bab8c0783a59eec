import type { Entry, Origin } from "@/lib/model/entry";
import { MINUTE, type Millis } from "@/lib/model/time";
import type { AttemptLog } from "./attempt-log";
import { type Sighting, subjectIn } from "./spotter";
import type { KeptAttempt, KeptLine, Track } from "./track";

/** Attempts without ids that are followed at once, and for how long. */
const UNDER_WAY = { most: 16, longest: 5 * MINUTE };
/** How far back an attempt that logged no start is looked for. */
const LOOK_BACK = { lines: 64, time: MINUTE };

interface Place {
  track: Track;
  attempt: KeptAttempt;
}

/** Files the raw lines of one log under their attempts. */
export class AttemptFiler {
  private underWay: (Place & { until: Millis })[] = [];
  private unfiled: KeptLine[] = [];
  /** The line that began the entry which is being read, if it was filed. */
  private latest: (Place & { line: KeptLine }) | undefined;

  constructor(
    private readonly log: AttemptLog,
    private readonly origin: Origin,
  ) {}

  addLine(text: string, time: Millis, sighting: Sighting | undefined): void {
    if (sighting) this.addSighted(sighting, sighting.time ?? time);
    else if (!/^\s/.test(text)) this.addOther({ text, time, isUnsure: true });
    else if (this.latest) this.setText(this.latest, `${this.latest.line.text}\n${text}`);
  }

  /** Takes an entry that was counted as a failure. It is whole by now, and its first line has been added. */
  addFailure(entry: Entry, now: Millis, incidentId: string): void {
    const subject = subjectIn(entry);
    if (!subject) return;
    const time = entry.time ?? now;
    const isFirstLine = ({ text }: KeptLine): boolean => entry.raw.startsWith(text.split("\n", 1)[0]?.trim() ?? "");
    this.unfiled = this.unfiled.filter((line) => line.time < time || !isFirstLine(line));
    const track = this.log.trackOf(subject, this.origin);
    const { attemptId, message, caller = "" } = entry;
    const last = attemptId ? track.withId(attemptId, false, this.origin, time) : track.attempts.at(-1);
    const filed = last?.lines.findLast((line) => !line.isFailure && isFirstLine(line));
    const isCertain = attemptId || (filed && !filed.isUnsure);
    const attempt = isCertain ? last : track.atError(caller + message, this.origin, time);
    if (!attempt) return;
    if (filed && last && attempt !== last) track.removeLine(last, filed);
    if (attempt.lines.length === 0) this.lookBack({ track, attempt }, time);
    const line = (attempt === last && filed) || track.addLine(attempt, { text: "", time });
    line.isFailure = true;
    line.isUnsure = false;
    track.fail(attempt);
    attempt.incidentId = incidentId;
    this.setText({ track, attempt, line }, entry.raw);
    this.latest = undefined;
  }

  private addSighted({ subject, text, id, isFirst = false, boundary }: Sighting, time: Millis): void {
    const track = this.log.trackOf(subject, this.origin);
    const attempt = id
      ? track.withId(id, isFirst, this.origin, time)
      : boundary && track.atBoundary(boundary, this.origin, time);
    this.latest = undefined;
    if (!attempt) return;
    if (boundary && boundary.is !== "start" && attempt.lines.length === 0) this.lookBack({ track, attempt }, time);
    if (boundary?.is === "start") {
      const others = this.underWay.filter((other) => other.track !== track && !other.attempt.hasEnded);
      this.underWay = [...others.slice(1 - UNDER_WAY.most), { track, attempt, until: time + UNDER_WAY.longest }];
    }
    this.file(track, attempt, { text, time });
  }

  private addOther(line: KeptLine): void {
    const place = this.underWay.find(
      ({ track, attempt, until }) => !attempt.hasEnded && line.time <= until && mentions(line.text, track),
    );
    this.latest = undefined;
    if (place) this.file(place.track, place.attempt, line);
    else if (this.unfiled.push(line) > 2 * LOOK_BACK.lines) this.unfiled = this.unfiled.slice(-LOOK_BACK.lines);
  }

  private lookBack({ track, attempt }: Place, time: Millis): void {
    const isOwn = (line: KeptLine): boolean => line.time <= time && mentions(line.text, track);
    for (const line of this.unfiled)
      if (isOwn(line) && time - line.time <= LOOK_BACK.time) track.addLine(attempt, line);
    this.unfiled = this.unfiled.filter((line) => !isOwn(line));
  }

  private file(track: Track, attempt: KeptAttempt, line: KeptLine): void {
    this.latest = { track, attempt, line: track.addLine(attempt, line) };
    this.log.account(track);
  }

  private setText({ track, attempt, line }: Place & { line: KeptLine }, text: string): void {
    track.setText(attempt, line, text);
    this.log.account(track);
  }
}

/** `web` is not mentioned by `web-2`. */
function mentions(text: string, { subject: { object } }: Track): boolean {
  const { name, namespace = "" } = object;
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    if (!/[\w-]/.test(text.charAt(at - 1) + text.charAt(at + name.length))) return text.includes(namespace);
  }
  return false;
}
