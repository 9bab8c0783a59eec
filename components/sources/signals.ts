import { CircleCheck, CircleX, Gauge, LoaderCircle, Lock, Radio, RotateCw } from "lucide-react";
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

/** Something could be failing here without Retrace seeing it. */
export function isBlind({ state }: Pick<SourceView, "state">): boolean {
  return state !== "connecting" && state !== "streaming" && state !== "ended";
}
