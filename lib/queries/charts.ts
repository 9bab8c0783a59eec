import { type Grid, roundGrid } from "@/lib/incidents/activity";
import { presentFor } from "@/lib/incidents/status";
import type { IncidentRecord } from "@/lib/model/incident";
import { MINUTE, type Millis, SECOND, toRfc3339 } from "@/lib/model/time";
import type { Overview, Steps } from "@/lib/model/views";
import { countFailuresPerStep, type Match, type Range } from "./count";

const MAX_STEPS = 120;
const SPARKLINE_STEPS = 24;

/** The requested range; where it is open, from the first failure until now (or until the input's end). */
export function spanOf(records: readonly IncidentRecord[], range: Range, now: Millis): [Millis, Millis] | null {
  let first = Number.POSITIVE_INFINITY;
  let last = Number.NEGATIVE_INFINITY;
  for (const record of records) {
    if (record.firstSeen === null || record.lastSeen === null) continue;
    first = Math.min(first, record.firstSeen);
    last = Math.max(last, record.lastSeen, presentFor(record, now) ?? last);
  }
  const to = range.to ?? (range.from !== undefined && last < range.from ? now : last);
  const from = range.from ?? Math.min(first, to - MINUTE);
  return Number.isFinite(from) && Number.isFinite(to) && from <= to ? [from, to] : null;
}

/** The few records that give the same span as all of them, at any time. */
export function outermost(records: readonly IncidentRecord[]): IncidentRecord[] {
  const dated = records.filter(({ firstSeen, lastSeen }) => firstSeen !== null && lastSeen !== null);
  const most = (of: (record: IncidentRecord) => number): IncidentRecord =>
    dated.reduce((best, record) => (of(record) > of(best) ? record : best));
  if (dated.length === 0) return [];
  return [
    most(({ firstSeen }) => -(firstSeen ?? 0)),
    most(({ lastSeen, asOf }) => Math.max(lastSeen ?? 0, asOf ?? 0)),
    most(({ asOf }) => Number(asOf === undefined)),
  ];
}

export function gridOver([from, to]: [Millis, Millis]): Grid {
  return roundGrid(from, to, MAX_STEPS);
}

export function stepsOf({ from, step, length }: Grid): Steps {
  return { from: toRfc3339(from), to: toRfc3339(from + step * length), stepSeconds: step / SECOND };
}

export function sparklineOf({ rated, shares }: Match, range: Range, now: Millis): number[] {
  const span = spanOf([rated.record], range, now);
  if (!span) return [];
  const [from, to] = span;
  return countFailuresPerStep(shares, range, {
    from,
    step: (to - from + 1) / SPARKLINE_STEPS,
    length: SPARKLINE_STEPS,
  });
}

export type CountsByCause = Map<string, number[]>;

export function countByCause(matches: Match[], range: Range, grid: Grid): CountsByCause {
  const byCause: CountsByCause = new Map();
  for (const { rated, shares } of matches) {
    const { cause } = rated.record;
    byCause.set(cause, countFailuresPerStep(shares, range, grid, byCause.get(cause)));
  }
  return byCause;
}

export function histogramOf(matches: Match[], range: Range, now: Millis): Overview["histogram"] {
  const records = matches.map(({ rated }) => rated.record);
  const span = spanOf(records, range, now);
  const grid = span && gridOver(span);
  return grid && histogramFrom([countByCause(matches, range, grid)], grid);
}

/** Failures over time by cause, the most frequent first. */
export function histogramFrom(parts: CountsByCause[], grid: Grid): Overview["histogram"] {
  const byCause: CountsByCause = new Map();
  for (const [cause, counts] of parts.flatMap((part) => [...part])) {
    const sums = byCause.get(cause) ?? new Array<number>(grid.length).fill(0);
    for (let step = 0; step < grid.length; step += 1) sums[step] = (sums[step] ?? 0) + (counts[step] ?? 0);
    byCause.set(cause, sums);
  }
  const series = Array.from(byCause, ([cause, counts]) => ({ cause, counts, total: counts.reduce((a, b) => a + b, 0) }))
    .filter(({ total }) => total > 0)
    .sort((a, b) => b.total - a.total || (a.cause < b.cause ? -1 : 1))
    .map(({ cause, counts }) => ({ cause, counts }));
  return { ...stepsOf(grid), series };
}
