import { DAY, MINUTE, type Millis } from "@/lib/model/time";

/** A timestamp as the log wrote it. Decoding waits until an entry is wanted. */
export type RawStamp = string | number;

export interface Stamp {
  /** The wall clock read as UTC, in a leap year if the log names no year. */
  wall: Millis;
  hasYear: boolean;
  /** The zone's distance from UTC, where the log names it. */
  offset?: Millis;
}

const MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec";
const LEAP_YEAR = 2000;
const CLOCK = String.raw`(\d\d):(\d\d):(\d\d)(?:[.,](\d{1,9}))?`;
const DATED = new RegExp(String.raw`^(\d{4})[-/](\d\d)[-/](\d\d)[T ]${CLOCK} ?(Z|UTC|GMT|[+-]\d\d:?\d\d)?`);
const YEARLESS = new RegExp(String.raw`^(?:(\d\d)|([A-Z][a-z]{2}) {1,2})(\d\d?) ${CLOCK}`);
const EPOCH = /^\d{1,19}(?:\.\d{1,18})?(?:e\+?\d\d?)?$/;

function wallOf(year: number, month: number, day: number, match: RegExpExecArray): Millis {
  const millis = Number((match[7] ?? "").slice(0, 3).padEnd(3, "0"));
  const valid = month >= 1 && month <= 12 && day >= 1 && day <= 31 && year >= 1970;
  return valid ? Date.UTC(year, month - 1, day, Number(match[4]), Number(match[5]), Number(match[6]), millis) : NaN;
}

function offsetOf(zone: string | undefined): Millis | undefined {
  if (zone === undefined) return undefined;
  if (zone.length <= 3) return 0;
  return (zone[0] === "-" ? -1 : 1) * (Number(zone.slice(1, 3)) * 60 + Number(zone.slice(-2))) * MINUTE;
}

/** Seconds, milliseconds, microseconds and nanoseconds are told apart by size. */
function fromEpoch(value: number): Stamp | undefined {
  const millis = value < 1e11 ? value * 1e3 : value < 1e14 ? value : value < 1e17 ? value / 1e3 : value / 1e6;
  return millis >= 1e12 && millis < 1e13 ? { wall: Math.floor(millis), hasYear: true, offset: 0 } : undefined;
}

export function readStamp(raw: RawStamp): Stamp | undefined {
  if (typeof raw === "number") return fromEpoch(raw);
  const dated = DATED.exec(raw);
  if (dated) {
    const wall = wallOf(Number(dated[1]), Number(dated[2]), Number(dated[3]), dated);
    return Number.isNaN(wall) ? undefined : { wall, hasYear: true, offset: offsetOf(dated[8]) };
  }
  const yearless = YEARLESS.exec(raw);
  if (!yearless) return EPOCH.test(raw) ? fromEpoch(Number(raw)) : undefined;
  const month = yearless[2] ? MONTHS.indexOf(yearless[2]) / 3 + 1 : Number(yearless[1]);
  const wall = wallOf(LEAP_YEAR, month, Number(yearless[3]), yearless);
  return Number.isNaN(wall) ? undefined : { wall, hasYear: false };
}

/** What completes a timestamp that names no year or zone. */
export interface Calendar {
  /** A full timestamp from a line nearby. */
  neighbour(): Stamp | undefined;
  now?: Millis;
}

/** The latest time, no later than `limit`, that has this month, day and clock. */
function latestUpTo(wall: Millis, limit: Millis): Millis {
  const date = new Date(wall);
  const [month, day] = [date.getUTCMonth(), date.getUTCDate()];
  for (let year = new Date(limit).getUTCFullYear(); ; year--) {
    const time = date.setUTCFullYear(year, month, day);
    if (!(time > limit || date.getUTCMonth() !== month) || Number.isNaN(time)) return time;
  }
}

/**
 * The time of a line from its timestamps, innermost first. One with a zone wins. Otherwise the year and zone come from
 * a neighbour, and failing that the line is taken to be in UTC and from the past twelve months.
 */
export function resolveTime(raw: RawStamp[], calendar: Calendar): Millis | null {
  let own: Stamp | undefined;
  let withYear: Stamp | undefined;
  for (const text of raw) {
    const stamp = readStamp(text);
    if (stamp?.offset !== undefined) return stamp.wall - stamp.offset;
    own ??= stamp;
    if (stamp?.hasYear) withYear ??= stamp;
  }
  if (!own) return null;
  const neighbour = calendar.neighbour();
  const offset = neighbour?.offset ?? 0;
  if (own.hasYear) return own.wall - offset;
  const near = withYear ?? neighbour;
  if (near) return latestUpTo(own.wall, near.wall + 183 * DAY) - offset;
  // A day's slack, because the log's zone may be ahead of UTC.
  return calendar.now === undefined ? null : latestUpTo(own.wall, calendar.now + DAY);
}
