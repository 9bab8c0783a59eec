import { crc32 } from "node:zlib";
import type { TimedLine } from "@/lib/model/entry";
import { isRecord, type Json } from "@/lib/model/json";
import { type Micros, textOf, timeOf, toMillis } from "./timestamp";

/** stdout and stderr are merged out of order by milliseconds. This allows for far more. */
const DISORDER: Micros = 2_000_000;
const MAX_DOUBTFUL_CHARACTERS = 2_000_000;

/**
 * A place in one container's log, four numbers long however busy the log is.
 *
 * A log file is served in the same order every time, so the last line taken (the anchor) divides it: what comes
 * before was taken, and what comes after was not. No line before the anchor is later than `newest`. So if a later
 * one comes first, this is another file, after a rotation or a restart, and all of it is new.
 */
export type Cursor = {
  /** The highest timestamp taken. */
  newest: Micros;
  /** The anchor's timestamp, the checksum of its line, and which of the identical lines it is, from 1. */
  time: Micros;
  checksum: number;
  occurrence: number;
};

export function parseCursor(stored: Json | undefined): Cursor | undefined {
  if (!isRecord(stored)) return undefined;
  const { newest, time, checksum, occurrence } = stored;
  const valid =
    typeof newest === "number" &&
    typeof time === "number" &&
    typeof checksum === "number" &&
    typeof occurrence === "number";
  return valid ? { newest, time, checksum, occurrence } : undefined;
}

/** A whole second, because the API drops the fraction, and early enough to include the anchor and any straggler. */
export function resumeTime({ newest }: Pick<Cursor, "newest">): Micros {
  return newest - (newest % 1_000_000) - DISORDER;
}

/** What a pass learns of how its lines connect to those taken before. */
export interface Seams {
  /** There is no anchor in this file, which begins at `first`. */
  disjoint(first: Micros): void;
  /** The kubelet went back over a file, which it does in place of files that it skipped. */
  reread(from: Micros, to: Micros): void;
}

interface Search {
  anchor: Cursor;
  /** Lines identical to the anchor that were met. */
  matches: number;
  /** Lines no later than `newest`: old if the anchor follows, and new if it does not. */
  doubtful: string[];
  characters: number;
  /** Set when the search began in mid-response, at a step back to this time. */
  steppedBackTo?: Micros;
}

/** Takes the lines of one response that are not yet taken, and moves the cursor past them. */
export class Pass {
  /** The anchor was met, so nothing lies between the earlier lines and these. */
  overlapped = false;
  private search?: Search;
  private newest: Micros;
  private readonly recent = new RecentLines();

  constructor(
    public cursor: Cursor | undefined,
    private readonly seams: Seams,
  ) {
    this.newest = cursor?.newest ?? 0;
    if (cursor) this.search = searchFor(cursor);
  }

  take(lines: string[]): TimedLine[] {
    const taken: TimedLine[] = [];
    let placed = 0;
    for (const raw of lines) {
      const time = timeOf(raw);
      if (time === undefined) continue;
      if (this.newest === 0) this.seams.disjoint(time);
      const checksum = crc32(raw);
      if (!this.search && time < this.newest && this.isReread(time, checksum)) {
        if (taken.length > placed) this.placeCursor();
        placed = taken.length;
        if (this.cursor) this.search = { ...searchFor(this.cursor), steppedBackTo: time };
      }
      if (this.search) {
        if (time <= this.newest) {
          this.passOver(this.search, raw, time, checksum);
          continue;
        }
        this.abandon(this.search, time, taken);
      }
      if (time > this.newest) this.newest = time;
      this.recent.add(time, checksum, this.newest);
      taken.push({ text: textOf(raw), time: toMillis(time) });
    }
    if (taken.length > placed) this.placeCursor();
    return taken;
  }

  private isReread(time: Micros, checksum: number): boolean {
    return time < resumeTime({ newest: this.newest }) || this.recent.count(time, checksum) > 0;
  }

  private passOver(search: Search, raw: string, time: Micros, checksum: number): void {
    const { anchor, steppedBackTo } = search;
    if (steppedBackTo === undefined) this.recent.add(time, checksum, this.newest);
    if (time !== anchor.time || checksum !== anchor.checksum) {
      search.characters += raw.length;
      if (search.characters <= MAX_DOUBTFUL_CHARACTERS) search.doubtful.push(raw);
      return;
    }
    search.doubtful = [];
    search.characters = 0;
    this.overlapped = true;
    if (++search.matches < anchor.occurrence) return;
    this.search = undefined;
    if (steppedBackTo !== undefined) this.seams.reread(steppedBackTo, this.newest);
  }

  /** A later line came before the anchor did. After a step back, that means the node's clock was set back. */
  private abandon({ doubtful, characters, matches, steppedBackTo }: Search, time: Micros, taken: TimedLine[]): void {
    this.search = undefined;
    if (steppedBackTo === undefined && matches === 0) this.seams.disjoint(time);
    if (characters > MAX_DOUBTFUL_CHARACTERS) {
      if (steppedBackTo !== undefined) this.seams.reread(steppedBackTo, time);
      return;
    }
    for (const raw of doubtful) {
      const earlier = timeOf(raw) ?? time;
      if (steppedBackTo !== undefined) this.recent.add(earlier, crc32(raw), this.newest);
      taken.push({ text: textOf(raw), time: toMillis(earlier) });
    }
  }

  private placeCursor(): void {
    const { time, checksum } = this.recent.last();
    this.cursor = { newest: this.newest, time, checksum, occurrence: this.recent.count(time, checksum) };
  }
}

function searchFor(anchor: Cursor): Search {
  return { anchor, matches: 0, doubtful: [], characters: 0 };
}

const FIELDS = 3;

/** The lines met since the resume time, as rows of time, checksum and the newest time until then. */
class RecentLines {
  private rows = new Float64Array(FIELDS * 16);
  private end = 0;

  add(time: Micros, checksum: number, newest: Micros): void {
    if (this.end === this.rows.length) this.makeRoom(resumeTime({ newest }));
    this.rows[this.end++] = time;
    this.rows[this.end++] = checksum;
    this.rows[this.end++] = newest;
  }

  last(): { time: Micros; checksum: number } {
    return { time: this.at(this.end - FIELDS), checksum: this.at(this.end - FIELDS + 1) };
  }

  count(time: Micros, checksum: number): number {
    let count = 0;
    for (let row = this.end - FIELDS; row >= 0 && this.at(row + 2) >= time; row -= FIELDS)
      if (this.at(row) === time && this.at(row + 1) === checksum) count++;
    return count;
  }

  private at(index: number): number {
    return this.rows[index] ?? 0;
  }

  private makeRoom(oldest: Micros): void {
    let start = 0;
    while (start < this.end && this.at(start) < oldest) start += FIELDS;
    const kept = this.rows.subarray(start, this.end);
    this.rows = new Float64Array(Math.max(kept.length * 2, FIELDS * 16));
    this.rows.set(kept);
    this.end = kept.length;
  }
}
