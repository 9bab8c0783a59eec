import { CircleCheck, Disc3, EyeOff, Hourglass, LoaderCircle, Radio, TriangleAlert } from "lucide-react";
import { useServerStatus } from "@/components/api/hooks";
import type { Signal } from "@/components/ui/badge";
import type { Sight } from "@/lib/model/inventory";
import type { SourceView } from "@/lib/model/views";

const SIGHT_SIGNALS: Record<Sight, Signal> = {
  reading: { label: "Live", icon: Radio, tone: "good" },
  "partly-hidden": { label: "Partly hidden", icon: EyeOff, tone: "caution" },
  behind: { label: "Behind", icon: Hourglass, tone: "caution" },
  "not-reading": { label: "Not reading", icon: TriangleAlert, tone: "danger" },
};

export const CONNECTING: Signal = { label: "Connecting", icon: LoaderCircle, tone: "neutral" };
const ENDED: Signal = { label: "Ended", icon: CircleCheck, tone: "neutral" };
const IDLE: Signal = { label: "Waiting", icon: Hourglass, tone: "neutral" };
const RECORDED: Signal = { label: "Recorded", icon: Disc3, tone: "accent" };

/** A sight, with plainer words for what has yet to begin, and for what is fully read but has nothing to say. */
export function signalOf({ sight, state }: { sight: Sight; state?: SourceView["state"] }): Signal {
  if (state === "connecting") return CONNECTING;
  if (sight === "reading" && state === "ended") return ENDED;
  return sight === "reading" && state === "retrying" ? IDLE : SIGHT_SIGNALS[sight];
}

/** A recording keeps the states that its sources had then, but nothing streams from it now. */
export function useSourceSignal(): (source: SourceView) => Signal {
  const recordings = useServerStatus()?.clusters.filter(({ type }) => type === "recording") ?? [];
  return (source) =>
    source.state === "streaming" && recordings.some(({ key }) => key === source.cluster?.key)
      ? RECORDED
      : signalOf(source);
}
