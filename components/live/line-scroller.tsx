import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { ArrowDown } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useCallback, useEffect, useLayoutEffect, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { BreakRow } from "./break-row";
import type { Row } from "./feed";
import { Line, type LineLook } from "./line";

const ROW_HEIGHT = 24;

interface LineScrollerProps {
  rows: Row[];
  look: LineLook;
  /** The search match to bring into view. */
  currentKey?: number;
}

/** Follows the end, except after scrolling up or while the pointer is on a failure, whose link must not slide away. */
export function LineScroller({ rows, look, currentKey }: LineScrollerProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [following, setFollowing] = useState(true);
  const [pointing, setPointing] = useState(false);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    overscan: 15,
    useFlushSync: false,
  });
  const height = virtualizer.getTotalSize();

  useLayoutEffect(() => {
    if (following && !pointing && rows.length > 0) scroller.current?.scrollTo({ top: height });
  }, [following, pointing, height, rows]);

  const openedSeq = Number(useSearchParams().get("line") ?? Number.NaN);
  const openedIndex = rows.findIndex((row) => "line" in row && row.line.seq === openedSeq);
  const currentIndex = rows.findIndex(({ key }) => key === currentKey);
  const focusIndex = currentIndex < 0 ? openedIndex : currentIndex;
  useEffect(() => {
    if (focusIndex < 0) return;
    setFollowing(false);
    virtualizer.scrollToIndex(focusIndex);
  }, [focusIndex, virtualizer]);

  function onScroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: { currentTarget: Element }): void {
    if (scrollHeight - scrollTop - clientHeight < ROW_HEIGHT) setFollowing((already) => already || focusIndex < 0);
    else if (scrollTop < lastTop.current) setFollowing(false);
    lastTop.current = scrollTop;
  }

  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={scroller}
        role="log"
        aria-label="Lines"
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard
        tabIndex={0}
        onScroll={onScroll}
        onPointerMove={({ target }) =>
          setPointing(target instanceof Element && target.closest("[data-failing]") !== null)
        }
        onPointerLeave={() => setPointing(false)}
        className="absolute inset-0 overflow-y-auto font-mono text-xs -outline-offset-2"
      >
        <div style={{ height }} className="relative">
          {virtualizer.getVirtualItems().map(({ key, index, start }) => {
            const row = rows[index];
            const failing = row && "line" in row && row.line.incidentId !== undefined;
            return (
              <div
                key={key}
                ref={virtualizer.measureElement}
                data-index={index}
                data-failing={failing || undefined}
                style={{ top: start }}
                className={clsx(
                  "absolute flex w-full gap-x-3 max-sm:flex-wrap border-l-2 py-[3px] pr-4 pl-3.5",
                  failing ? "border-failure bg-danger-wash/60" : "border-transparent hover:bg-inset",
                  index === currentIndex && "outline -outline-offset-1 outline-accent",
                )}
              >
                {row && "line" in row ? (
                  <Line line={row.line} opened={index === openedIndex} {...look} />
                ) : (
                  row && <BreakRow row={row} />
                )}
              </div>
            );
          })}
        </div>
      </div>
      {!following && (
        <Button
          small
          variant="primary"
          icon={ArrowDown}
          onClick={() => setFollowing(true)}
          className="absolute bottom-3 left-1/2 -translate-x-1/2 shadow-float"
        >
          Jump to the latest
        </Button>
      )}
    </div>
  );
}
