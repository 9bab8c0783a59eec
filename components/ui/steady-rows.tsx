"use client";

import { ArrowUp } from "lucide-react";
import { createContext, type ReactNode, use, useState } from "react";

const PointerInside = createContext(false);

/** While the pointer is in here, lists that use `useSteadyRows` keep their rows where they are. */
export function SteadyArea({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  const [inside, setInside] = useState(false);
  return (
    <div className={className} onPointerMove={() => setInside(true)} onPointerLeave={() => setInside(false)}>
      <PointerInside value={inside}>{children}</PointerInside>
    </div>
  );
}

interface SteadyOptions<T> {
  /** Changes when the user asks for other rows, which are then shown at once. */
  request: string;
  keyOf(row: T): string;
  /** Takes from a held row's newer version whatever cannot change its height. */
  refresh?(held: T, latest: T): T;
}

interface SteadyRows<T> {
  rows: T[];
  /** How many new rows are held back. */
  waiting: number;
  release(): void;
}

export function useSteadyRows<T>(latest: T[], { request, keyOf, refresh }: SteadyOptions<T>): SteadyRows<T> {
  const [shown, setShown] = useState({ rows: latest, request });
  const holding = use(PointerInside) && shown.request === request && shown.rows.length > 0;
  const release = (): void => setShown({ rows: latest, request });
  if (!holding) {
    if (shown.rows !== latest || shown.request !== request) release();
    return { rows: latest, waiting: 0, release };
  }
  const arrivals = new Map(latest.map((row) => [keyOf(row), row]));
  const rows = shown.rows.map((row) => {
    const newer = arrivals.get(keyOf(row));
    arrivals.delete(keyOf(row));
    return newer && newer !== row && refresh ? refresh(row, newer) : row;
  });
  return { rows, waiting: arrivals.size, release };
}

/** Floats over the top of a list, so that announcing new rows moves none. */
export function WaitingRows({ waiting, release }: Omit<SteadyRows<unknown>, "rows">): ReactNode {
  if (waiting === 0) return null;
  return (
    <div className="pointer-events-none relative z-10 flex h-0 justify-center">
      <button
        type="button"
        onClick={release}
        className="pointer-events-auto -mt-3 flex h-6 items-center gap-1 rounded-full bg-accent px-2.5 text-xs font-medium text-surface shadow-float"
      >
        <ArrowUp className="size-3" />
        Show {waiting} new
      </button>
    </div>
  );
}
