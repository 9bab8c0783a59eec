import dynamic from "next/dynamic";
import { type ComponentType, memo, type ReactNode, useDeferredValue, useMemo, useState } from "react";
import { type Span, spanOf } from "@/components/time/range";
import { RangeDrag } from "@/components/time/range-drag";
import { TimeAxis } from "@/components/time/time-axis";
import { Bars } from "@/components/ui/bars";
import { counted, formatCount, sum } from "@/components/ui/numbers";
import { formatDuration, SECOND } from "@/lib/model/time";
import type { HistogramBarsProps } from "./histogram-bars";
import { axisTop, type HistogramData, type Palette, paletteFor, seriesOf, stacksOf } from "./histogram-series";

/** If the stacks cannot be fetched, the totals stay. An error here would take the whole page with it. */
const loadBars = (): Promise<ComponentType<HistogramBarsProps>> =>
  import("./histogram-bars").then(
    (loaded) => loaded.HistogramBars,
    () => () => null,
  );
const HistogramBars = memo(dynamic(loadBars, { ssr: false }));

interface HistogramProps {
  histogram: HistogramData;
  /** How many there are in all, where some may have no time. */
  failures?: number;
  onSelect(span: Span): void;
}

/** Failures over time, stacked by cause. Plain totals stand in until the stacks load, since an empty chart reads as calm. */
export function Histogram({ histogram: latest, failures = 0, onSelect }: HistogramProps): ReactNode {
  const histogram = useDeferredValue(latest);
  const [earlier, remember] = useState<Palette>([]);
  const palette = useMemo(() => paletteFor(histogram, earlier), [histogram, earlier]);
  if (palette !== earlier) remember(palette);
  const series = useMemo(() => seriesOf(histogram, palette), [histogram, palette]);
  const span = spanOf(histogram);
  const top = axisTop(series);
  const total = counted(sum(series.flatMap(({ counts }) => counts)), "failure");
  const undated = failures - sum(latest.series.flatMap(({ counts }) => counts));
  return (
    <section aria-label="Failures over time" className="card px-4 pt-3 pb-1.5">
      <div className="flex items-baseline gap-x-2.5">
        <h2 className="font-semibold whitespace-nowrap tabular-nums">{total}</h2>
        <p className="truncate text-xs text-muted">
          {undated > 0 && `and ${formatCount(undated)} with no time · `}
          in steps of {formatDuration(histogram.stepSeconds * SECOND)}
          <span className="max-sm:hidden"> · drag to select a range</span>
        </p>
      </div>
      <div className="mt-3 grid grid-cols-[auto_minmax(0,1fr)] gap-x-2">
        <div
          aria-hidden
          className="-my-2 flex min-w-5 flex-col justify-between text-right text-2xs text-muted tabular-nums"
        >
          <span>{formatCount(top)}</span>
          <span>{formatCount(top / 2)}</span>
          <span>0</span>
        </div>
        <RangeDrag span={span} onSelect={onSelect} className="h-26 border-b border-line-strong">
          <div className="absolute inset-x-0 top-0 h-1/2 border-y border-dashed" />
          <div role="img" aria-label={`${total} over time, stacked by cause`} className="group absolute inset-0">
            <Bars
              exact
              counts={stacksOf(series)}
              peak={top}
              className="absolute size-full fill-line-strong group-has-[.recharts-rectangle]:hidden"
            />
            <HistogramBars steps={histogram} series={series} top={top} />
          </div>
        </RangeDrag>
        <div className="col-start-2">
          <TimeAxis span={span} />
        </div>
      </div>
      <ul aria-label="Causes" className="flex gap-x-4 text-xs/6 whitespace-nowrap text-soft max-xl:flex-wrap">
        {series.map(({ label, color, counts }) => (
          <li key={label} className="flex min-w-0 items-center gap-1.5">
            <span style={{ background: color }} className="size-2 shrink-0 rounded-xs" />
            <span className="truncate">{label}</span>
            <span className="text-muted tabular-nums">{formatCount(sum(counts))}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}
