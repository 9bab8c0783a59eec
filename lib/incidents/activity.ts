import type { Activity } from "@/lib/model/incident";
import { DAY, HOUR, MINUTE, type Millis, SECOND } from "@/lib/model/time";

/** Failures this close together share a span. */
const GRAIN = SECOND;

/** Adds `count` failures that happened between `start` and `end`, keeping at most `maxSpans`. */
export function addActivity(activity: Activity, [start, end, count]: Activity[number], maxSpans: number): void {
  let index = activity.length;
  while (index > 0 && (activity[index - 1]?.[0] ?? 0) > start) index -= 1;
  const previous = activity[index - 1];
  if (previous && end - previous[0] < GRAIN) {
    previous[1] = Math.max(previous[1], end);
    previous[2] += count;
    return;
  }
  if (index === activity.length) activity.push([start, end, count]);
  else activity.splice(index, 0, [start, end, count]);
  if (activity.length > maxSpans) coarsen(activity);
}

/** Merges about a quarter of the spans into their neighbours: those that are shortest for their age. */
function coarsen(activity: Activity): void {
  const latest = activity.at(-1)?.[1] ?? 0;
  const blur = new Float64Array(activity.length).fill(Number.POSITIVE_INFINITY);
  for (let index = 1; index < activity.length; index += 1) {
    const start = activity[index - 1]?.[0] ?? 0;
    const end = activity[index]?.[1] ?? 0;
    blur[index] = (end - start) / Math.sqrt(Math.abs(latest - end) + MINUTE);
  }
  const tolerated = blur.toSorted()[activity.length >> 1] ?? 0;
  let kept = 0;
  let justMerged = false;
  for (const [index, span] of activity.entries()) {
    const into = activity[kept - 1];
    justMerged = !justMerged && into !== undefined && (blur[index] ?? 0) <= tolerated;
    if (justMerged && into) {
      into[1] = Math.max(into[1], span[1]);
      into[2] += span[2];
    } else {
      activity[kept++] = span;
    }
  }
  activity.length = kept;
}

/** Equal steps that cover a range. */
export interface Grid {
  from: Millis;
  step: number;
  length: number;
}

const ROUND_STEPS = [
  ...[1, 2, 5, 10, 15, 30].map((seconds) => seconds * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR),
];

/** Round steps on round times, so that a chart's bars stay put as its range grows. */
export function roundGrid(from: Millis, to: Millis, maxSteps: number): Grid {
  const shortest = (to - from) / (maxSteps - 1);
  const step = ROUND_STEPS.find((round) => round >= shortest) ?? Math.ceil(shortest / DAY) * DAY;
  const start = Math.floor(from / step) * step;
  return { from: start, step, length: Math.floor((to - start) / step) + 1 };
}

const ALL_TIME: [Millis, Millis] = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];

/** Adds the activity between two times to one count for each step. A span is shared evenly, in whole failures. */
export function countPerStep(
  activity: Activity,
  { from, step, length }: Grid,
  counts: number[] = new Array<number>(length).fill(0),
  [since, until]: [Millis, Millis] = ALL_TIME,
): number[] {
  for (const span of activity) {
    const start = Math.max(span[0], since, from);
    const end = Math.min(span[1], until);
    if (start > end) continue;
    const last = Math.floor((end - from) / step);
    let counted = countBefore(span, start);
    for (let index = Math.floor((start - from) / step); index <= last && index < length; index += 1) {
      const total = countBefore(span, index === last ? end + 1 : from + (index + 1) * step);
      counts[index] = (counts[index] ?? 0) + total - counted;
      counted = total;
    }
  }
  return counts;
}

/** The span's first failure is at its start, its last at its end, and the rest are evenly between. */
function countBefore(span: Activity[number], time: Millis): number {
  if (time <= span[0]) return 0;
  return time > span[1] ? span[2] : Math.ceil(((time - span[0]) / (span[1] - span[0])) * (span[2] - 1));
}

export function overlaps(activity: Activity, from: Millis, to: Millis): boolean {
  return activity.some(([start, end]) => start <= to && end >= from);
}

export function countBetween(activity: Activity, from: Millis, to: Millis): number {
  if (from > to) return 0;
  return activity.reduce((total, span) => total + countBefore(span, to + 1) - countBefore(span, from), 0);
}
