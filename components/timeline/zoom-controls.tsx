import { ChevronLeft, ChevronRight, ZoomIn, ZoomOut } from "lucide-react";
import { type ReactNode, type RefObject, useEffect, useEffectEvent } from "react";
import { panned, type Span, zoomed } from "@/components/time/range";
import { pointerPosition } from "@/components/time/range-drag";
import { Button, IconButton } from "@/components/ui/button";

/** A pinch or a wheel sends many events, and each zoom is a request. */
const GESTURE_PAUSE = 120;

/** Zooms about the pointer on a pinch, or on the wheel with Ctrl, which a browser reports alike. */
export function usePinchZoom(area: RefObject<HTMLElement | null>, span: Span, onZoom?: (span: Span) => void): void {
  const zoom = useEffectEvent((factor: number, centre: number) => onZoom?.(zoomed(span, factor, centre)));
  const enabled = onZoom !== undefined;
  useEffect(() => {
    const element = area.current;
    if (!element || !enabled) return;
    let factor = 1;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const onWheel = (event: WheelEvent): void => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      factor = Math.min(8, Math.max(1 / 8, factor * 1.006 ** event.deltaY));
      clearTimeout(timer);
      timer = setTimeout(() => {
        zoom(factor, pointerPosition(event, element));
        factor = 1;
      }, GESTURE_PAUSE);
    };
    // React's wheel listeners are passive, and so could not stop the page from zooming.
    element.addEventListener("wheel", onWheel, { passive: false });
    return () => {
      clearTimeout(timer);
      element.removeEventListener("wheel", onWheel);
    };
  }, [area, enabled]);
}

interface ZoomControlsProps {
  span: Span;
  canReset: boolean;
  /** With no span, the whole incident. */
  onZoom(span?: Span): void;
}

export function ZoomControls({ span, canReset, onZoom }: ZoomControlsProps): ReactNode {
  return (
    <>
      {canReset && (
        <Button small onClick={() => onZoom()}>
          Reset zoom
        </Button>
      )}
      <IconButton icon={ChevronLeft} label="Earlier" onClick={() => onZoom(panned(span, -0.5))} />
      <IconButton icon={ZoomOut} label="Zoom out" onClick={() => onZoom(zoomed(span, 2))} />
      <IconButton icon={ZoomIn} label="Zoom in" onClick={() => onZoom(zoomed(span, 0.5))} />
      <IconButton icon={ChevronRight} label="Later" onClick={() => onZoom(panned(span, 0.5))} />
    </>
  );
}
