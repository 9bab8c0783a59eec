/** The one count. Every number of failures on a page is `countFailures` of the shares that a filter selects. */
import { countBetween, countPerStep, type Grid } from "@/lib/incidents/activity";
import { type Share, sharesOf, withoutRepeats } from "@/lib/incidents/shares";
import type { Millis } from "@/lib/model/time";
import { perRecord, type RatedIncident } from "./rated-incident";

/** Both ends are in it. */
export interface Range {
  from?: Millis;
  to?: Millis;
}

/** An incident, with those of its failures that a filter selects. */
export interface Match {
  rated: RatedIncident;
  shares: Share[];
}

export const allShares = perRecord(sharesOf);

/** Each failure of an incident, once. */
export const countedShares = perRecord((record) => withoutRepeats(allShares(record)));

export function isBounded({ from, to }: Range): boolean {
  return from !== undefined || to !== undefined;
}

export function endsOf({ from = Number.NEGATIVE_INFINITY, to = Number.POSITIVE_INFINITY }: Range): [Millis, Millis] {
  return [from, to];
}

/** An undated failure is in no bounded range. */
export function countFailures(shares: Share[], range: Range = {}): number {
  if (!isBounded(range)) return shares.reduce((total, { count }) => total + count, 0);
  const [from, to] = endsOf(range);
  return shares.reduce((total, { activity }) => total + countBetween(activity, from, to), 0);
}

/** The same count in steps. A step that reaches beyond the range holds only what is within it. */
export function countFailuresPerStep(shares: Share[], range: Range, grid: Grid, into?: number[]): number[] {
  const counts = into ?? new Array<number>(grid.length).fill(0);
  const ends = endsOf(range);
  for (const { activity } of shares) countPerStep(activity, grid, counts, ends);
  return counts;
}
