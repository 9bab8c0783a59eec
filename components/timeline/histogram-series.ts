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

/** For each colour, the cause that has it. */
export type Palette = readonly (string | undefined)[];

/** Gives the largest causes a colour each. A cause keeps the one that it had, through changes of range and of rank. */
export function paletteFor({ series }: HistogramData, earlier: Palette = []): Palette {
  const largest = series
    .toSorted((a, b) => sum(b.counts) - sum(a.counts))
    .slice(0, COLORS)
    .map(({ cause }) => cause);
  const newcomers = largest.filter((cause) => !earlier.includes(cause));
  if (newcomers.length === 0) return earlier;
  const palette = Array.from({ length: COLORS }, (_, color) => earlier[color] ?? newcomers.shift());
  return palette.map((cause) => (cause && largest.includes(cause) ? cause : (newcomers.shift() ?? cause)));
}

/** The causes that have a colour, and the rest as one. */
export function seriesOf({ series }: HistogramData, palette: Palette): Series[] {
  const named = palette.flatMap((owner, color) =>
    series
      .filter(({ cause }) => cause === owner)
      .map(({ cause, counts }) => ({ label: causeLabel(cause), color: `var(--color-series-${color})`, counts })),
  );
  const rest = series.filter(({ cause }) => !palette.includes(cause));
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
