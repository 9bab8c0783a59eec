import type { ReactNode } from "react";
import { Bar, BarChart, Tooltip, XAxis, YAxis } from "recharts";
import { useZone } from "@/components/time/clock";
import { formatSpan } from "@/components/time/format";
import { formatCount } from "@/components/ui/numbers";
import { SECOND } from "@/lib/model/time";
import type { Steps } from "@/lib/model/views";
import type { Series } from "./histogram-series";

export interface HistogramBarsProps {
  steps: Steps;
  series: Series[];
  top: number;
}

function StepSummary({ steps, series, step }: Omit<HistogramBarsProps, "top"> & { step: number }): ReactNode {
  const length = steps.stepSeconds * SECOND;
  const start = Date.parse(steps.from) + step * length;
  const present = series.filter(({ counts }) => counts[step]);
  return (
    <div className="card min-w-44 px-2.5 py-2 text-xs whitespace-nowrap tabular-nums shadow-float">
      <p className="text-muted">{formatSpan(start, start + length, useZone())}</p>
      {present.length === 0 && "No failures"}
      {present.toReversed().map(({ label, color, counts }) => (
        <p key={label} className="flex items-center gap-1.5">
          <span style={{ background: color }} className="size-2 rounded-xs" />
          {label}
          <span className="ml-auto pl-4 font-medium">{formatCount(counts[step] ?? 0)}</span>
        </p>
      ))}
    </div>
  );
}

/** The only module that imports recharts. It draws the bars alone, edge to edge, and is loaded after the page. */
export function HistogramBars({ steps, series, top }: HistogramBarsProps): ReactNode {
  // Null, unlike zero, draws no element.
  const data = series[0]?.counts.map((_, step) => ({
    step,
    ...Object.fromEntries(series.map(({ counts }, index) => [`series${index}`, counts[step] || null])),
  }));
  return (
    <BarChart
      responsive
      data={data}
      margin={{ top: 0, right: 0, bottom: 0, left: 0 }}
      barCategoryGap="12%"
      accessibilityLayer={false}
      style={{ width: "100%", height: "100%", cursor: "inherit" }}
      className="**:outline-none"
    >
      <XAxis hide dataKey="step" />
      <YAxis hide domain={[0, top]} />
      <Tooltip
        isAnimationActive={false}
        filterNull={false}
        cursor={{ fill: "var(--color-hover)" }}
        wrapperStyle={{ zIndex: 20 }}
        // The tooltip stays active, with no label, when the data shrinks under a resting pointer.
        content={({ active, label }) =>
          active && typeof label === "number" && <StepSummary steps={steps} series={series} step={label} />
        }
      />
      {series.map(({ label, color }, index) => (
        <Bar key={label} dataKey={`series${index}`} stackId="causes" fill={color} isAnimationActive={false} />
      ))}
    </BarChart>
  );
}
