"use client";

import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { type Millis, SECOND } from "@/lib/model/time";

const TICK = 5 * SECOND;

const NowContext = createContext<Millis>(0);
const ZoneContext = createContext("UTC");

/** How far the server's clock is ahead of the browser's. The server read it while it answered the page's request. */
function leadOf(serverTime: Millis): number {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const loadedAt = Date.now() - performance.now();
  const [asked, answered] = [loadedAt + (load?.requestStart ?? 0), loadedAt + (load?.responseStart ?? 0)];
  return serverTime - Math.min(answered, Math.max(asked, serverTime));
}

/** It keeps the server's time, so that the first render matches the HTML, and a wrong clock in the browser dates nothing. */
export function Clock({ start, zone, children }: { start: Millis; zone: string; children: ReactNode }): ReactNode {
  const [now, setNow] = useState(start);
  useEffect(() => {
    const lead = leadOf(start);
    const tick = (): void => setNow(Date.now() + lead);
    // The page may have been slow to load, and a hidden tab's timers are held back.
    tick();
    document.addEventListener("visibilitychange", tick);
    const timer = setInterval(tick, TICK);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", tick);
    };
  }, [start]);
  return (
    <ZoneContext value={zone}>
      <NowContext value={now}>{children}</NowContext>
    </ZoneContext>
  );
}

export function useNow(): Millis {
  return use(NowContext);
}

export function useZone(): string {
  return use(ZoneContext);
}
