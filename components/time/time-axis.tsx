import clsx from "clsx";
import type { ReactNode } from "react";
import { DAY, MINUTE } from "@/lib/model/time";
import { useZone } from "./clock";
import { formatTime } from "./format";
import { percent, positionIn, type Span, ticksOf } from "./range";

const EDGE = 0.03;

export function TimeAxis({ span }: { span: Span }): ReactNode {
  const zone = useZone();
  const { times, step } = ticksOf(span, 8, zone);

  function labelOf(time: number): string {
    if (step < MINUTE) return formatTime(time, zone, "second");
    const minute = formatTime(time, zone, "minute");
    return step >= DAY || minute === "00:00" ? formatTime(time, zone, "day") : minute;
  }

  return (
    <div aria-hidden className="@container relative h-6 text-2xs text-muted tabular-nums">
      {times
        .filter((time) => Math.abs(positionIn(span, time) - 0.5) < 0.5 - EDGE)
        .map((time, index) => (
          <span
            key={time}
            style={{ left: percent(positionIn(span, time)) }}
            className={clsx(
              "absolute top-0 flex -translate-x-1/2 flex-col items-center gap-0.5 whitespace-nowrap before:h-1 before:border-l before:border-line-strong",
              index % 2 === 1 && "@max-lg:hidden",
            )}
          >
            {labelOf(time)}
          </span>
        ))}
    </div>
  );
}
