import { CircleCheck, CircleX, Disc3, Gauge, LoaderCircle, Lock, Radio, RotateCw } from "lucide-react";
import { useServerStatus } from "@/components/api/hooks";
import type { Signal } from "@/components/ui/badge";
import type { SourceView } from "@/lib/model/views";

export const SOURCE_SIGNALS: Record<SourceView["state"], Signal> = {
  connecting: { label: "Connecting", icon: LoaderCircle, tone: "neutral" },
  streaming: { label: "Streaming", icon: Radio, tone: "good" },
  retrying: { label: "Retrying", icon: RotateCw, tone: "caution" },
  ended: { label: "Ended", icon: CircleCheck, tone: "neutral" },
  forbidden: { label: "Not allowed", icon: Lock, tone: "caution" },
  failed: { label: "Failed", icon: CircleX, tone: "danger" },
  capped: { label: "At its limit", icon: Gauge, tone: "caution" },
};

const RECORDED: Signal = { label: "Recorded", icon: Disc3, tone: "accent" };

/** A recording keeps the states that its sources had then, but nothing streams from it now. */
export function useSourceSignal(): (source: SourceView) => Signal {
  const recordings = useServerStatus()?.clusters.filter(({ type }) => type === "recording") ?? [];
  return ({ state, cluster }) =>
    state === "streaming" && recordings.some(({ key }) => key === cluster?.key) ? RECORDED : SOURCE_SIGNALS[state];
}

/** Something could be failing here without Retrace seeing it. */
export function isBlind({ state }: Pick<SourceView, "state">): boolean {
  return state !== "connecting" && state !== "streaming" && state !== "ended";
}
