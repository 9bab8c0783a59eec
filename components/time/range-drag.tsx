import clsx from "clsx";
import { type PointerEvent, type ReactNode, useState } from "react";
import { useZone } from "./clock";
import { formatSpan } from "./format";
import { percent, type Span } from "./range";

/** A shorter drag, as a share of the width, is a click. */
const SHORTEST_DRAG = 0.008;

export function pointerPosition(event: { clientX: number }, element: Element): number {
  const { left, width } = element.getBoundingClientRect();
  return Math.min(1, Math.max(0, (event.clientX - left) / width));
}

interface RangeDragProps {
  span: Span;
  onSelect?(span: Span): void;
  className?: string;
  children: ReactNode;
}

/** An area whose width stands for `span`, where dragging selects a part of it. */
export function RangeDrag({ span, onSelect, className, children }: RangeDragProps): ReactNode {
  const zone = useZone();
  const [drag, setDrag] = useState<{ start: number; end: number }>();
  const left = drag ? Math.min(drag.start, drag.end) : 0;
  const width = drag ? Math.abs(drag.end - drag.start) : 0;
  const length = span.to - span.from;
  const selected = width >= SHORTEST_DRAG && {
    from: span.from + left * length,
    to: span.from + (left + width) * length,
  };

  function begin(event: PointerEvent): void {
    const start = pointerPosition(event, event.currentTarget);
    if (onSelect && event.button === 0) setDrag({ start, end: start });
  }

  function extend(event: PointerEvent): void {
    if (!drag) return;
    // Capturing at the press would take clicks away from the buttons inside.
    if (selected) event.currentTarget.setPointerCapture(event.pointerId);
    setDrag(event.buttons === 0 ? undefined : { ...drag, end: pointerPosition(event, event.currentTarget) });
  }

  function finish(): void {
    if (selected) onSelect?.(selected);
    setDrag(undefined);
  }

  return (
    <div
      onPointerDown={begin}
      onPointerMove={extend}
      onPointerUp={finish}
      onPointerCancel={() => setDrag(undefined)}
      className={clsx("relative touch-pan-y select-none", onSelect && "cursor-crosshair", className)}
    >
      {children}
      {selected && (
        <div
          style={{ left: percent(left), width: percent(width) }}
          className="pointer-events-none absolute inset-y-0 z-10 flex items-start justify-center border-x border-accent bg-accent/12"
        >
          <span className="rounded bg-accent px-1.5 text-2xs whitespace-nowrap text-surface tabular-nums">
            {formatSpan(selected.from, selected.to, zone)}
          </span>
        </div>
      )}
    </div>
  );
}
