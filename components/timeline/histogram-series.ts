import { causeLabel } from "@/components/incidents/signals";
import { sum } from "@/components/ui/numbers";
import type { Overview } from "@/lib/model/views";

export type HistogramData = NonNullable<Overview["histogram"]>;

export interface Series {
  label: string;
  color: string;
  counts: number[];
}

const COLORS = 6;

/** The largest causes, and the rest as one. They are ordered by name, so that colours hold while ranks change. */
export function seriesOf({ series }: HistogramData): Series[] {
  const ranked = series.filter(({ counts }) => sum(counts) > 0).toSorted((a, b) => sum(b.counts) - sum(a.counts));
  const named = ranked
    .slice(0, COLORS)
    .toSorted((a, b) => (a.cause < b.cause ? -1 : 1))
    .map(({ cause, counts }, index) => ({ label: causeLabel(cause), color: `var(--color-series-${index})`, counts }));
  const rest = ranked.slice(COLORS);
  if (!rest[0]) return named;
  const counts = rest[0].counts.map((_, step) => sum(rest.map((other) => other.counts[step] ?? 0)));
  return [...named, { label: `${rest.length} more`, color: "var(--color-series-rest)", counts }];
}

/** The failures of every cause together, in each step. */
export function stacksOf(series: Series[]): number[] {
  return series[0]?.counts.map((_, step) => sum(series.map(({ counts }) => counts[step] ?? 0))) ?? [];
}

/** A round number at or above the tallest stack, with a whole half. */
export function axisTop(series: Series[]): number {
  const half = Math.max(2, ...stacksOf(series)) / 2;
  const unit = 10 ** Math.floor(Math.log10(half));
  const step = unit >= 10 ? unit / 2 : 1;
  return 2 * Math.ceil(half / step) * step;
}
