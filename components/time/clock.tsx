"use client";

import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { type Millis, SECOND } from "@/lib/model/time";

const TICK = 5 * SECOND;

const NowContext = createContext<Millis>(0);
const ZoneContext = createContext("UTC");

/** It starts from the server's time, so that the browser's first render matches the HTML. */
export function Clock({ start, zone, children }: { start: Millis; zone: string; children: ReactNode }): ReactNode {
  const [now, setNow] = useState(start);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK);
    return () => clearInterval(timer);
  }, []);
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
