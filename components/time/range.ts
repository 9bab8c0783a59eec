import { DAY, HOUR, MINUTE, type Millis, parseDuration, SECOND, toRfc3339 } from "@/lib/model/time";
import { zoneOffset } from "./format";

export interface Span {
  from: Millis;
  to: Millis;
}

export function spanOf({ from, to }: { from: string; to: string }): Span {
  return { from: Date.parse(from), to: Date.parse(to) };
}

/** A span as URL parameters, widened to whole seconds. With none, it clears them. */
export function spanParams(span?: Span): { from?: string; to?: string } {
  return {
    from: span && toRfc3339(Math.floor(span.from / SECOND) * SECOND),
    to: span && toRfc3339(Math.ceil(span.to / SECOND) * SECOND),
  };
}

/** Reads a `from` or `to` parameter: RFC 3339, or a duration ago. */
export function resolveTime(text: string | null, now: Millis): Millis | undefined {
  const ago = parseDuration(text ?? "");
  const time = ago === undefined ? Date.parse(text ?? "") : now - ago;
  return Number.isNaN(new Date(time).getTime()) ? undefined : time;
}

/** The same view with absolute times, so that it shows a colleague tomorrow what it shows now. */
export function pinTimes(address: URL, now: Millis): URL {
  const pinned = new URL(address);
  const from = resolveTime(pinned.searchParams.get("from"), now);
  const to = resolveTime(pinned.searchParams.get("to"), now);
  if (from !== undefined) pinned.searchParams.set("from", toRfc3339(from));
  if (from !== undefined || to !== undefined) pinned.searchParams.set("to", toRfc3339(to ?? now));
  return pinned;
}

/** Where a time falls in a span, from 0 to 1. */
export function positionIn({ from, to }: Span, time: Millis): number {
  return Math.min(1, Math.max(0, (time - from) / (to - from || 1)));
}

export function percent(fraction: number): string {
  return `${(fraction * 100).toFixed(3)}%`;
}

/** Scales a span about a point in it: below 1 zooms in. */
export function zoomed({ from, to }: Span, factor: number, centre = 0.5): Span {
  const length = Math.max(2 * SECOND, (to - from) * factor);
  const start = from + (to - from - length) * centre;
  return { from: start, to: start + length };
}

export function panned({ from, to }: Span, fraction: number): Span {
  const shift = (to - from) * fraction;
  return { from: from + shift, to: to + shift };
}

const TICK_STEPS = [
  ...[1, 2, 5, 10, 15, 30].map((count) => count * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14].map((count) => count * DAY),
];

/** At most about `count` round times on the zone's clocks. */
export function ticksOf({ from, to }: Span, count: number, zone: string): { times: Millis[]; step: number } {
  const least = (to - from) / count;
  const step = TICK_STEPS.find((candidate) => candidate >= least) ?? Math.ceil(least / DAY) * DAY;
  const offset = zoneOffset(from, zone);
  const first = Math.ceil((from + offset) / step) * step - offset;
  return { step, times: Array.from({ length: Math.floor((to - first) / step) + 1 }, (_, i) => first + i * step) };
}
