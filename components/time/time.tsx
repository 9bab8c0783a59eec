"use client";

import type { ReactNode } from "react";
import { useNow, useZone } from "./clock";
import { formatRelative, formatTime, type TimeStyle } from "./format";

function Stamp({ at, children }: { at: string; children: string }): ReactNode {
  return (
    <time
      dateTime={at}
      title={formatTime(Date.parse(at), useZone(), "full")}
      className="whitespace-nowrap tabular-nums"
    >
      {children}
    </time>
  );
}

export function Time({ at, style = "day-second" }: { at: string | null; style?: TimeStyle }): ReactNode {
  const zone = useZone();
  return at ? <Stamp at={at}>{formatTime(Date.parse(at), zone, style)}</Stamp> : "undated";
}

export function Ago({ at }: { at: string | null }): ReactNode {
  const now = useNow();
  return at ? <Stamp at={at}>{formatRelative(Date.parse(at), now)}</Stamp> : "undated";
}
