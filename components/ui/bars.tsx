import clsx from "clsx";
import type { ReactNode } from "react";

const HEIGHT = 20;
const LOWEST_BAR = 5;

interface BarsProps {
  counts: number[];
  /** The count that fills the height, where several charts share a scale. */
  peak?: number;
  /** Draws small counts to scale too, where they would otherwise be raised so as to show. */
  exact?: boolean;
  className?: string;
}

/** Counts as bars that stretch to their box. One path, since a page has hundreds of these. */
export function Bars({ counts, peak = Math.max(...counts), exact, className }: BarsProps): ReactNode {
  const path = counts.map((count, index) => {
    const height = Math.max(exact ? 0 : LOWEST_BAR, (count / peak) * HEIGHT).toFixed(1);
    return count > 0 ? `M${index * 4} ${HEIGHT}v-${height}h3V${HEIGHT}z` : "";
  });
  return (
    <svg
      aria-hidden="true"
      viewBox={`-0.5 0 ${Math.max(1, counts.length) * 4} ${HEIGHT}`}
      preserveAspectRatio="none"
      className={clsx("block", className)}
    >
      <path d={path.join("")} />
    </svg>
  );
}
