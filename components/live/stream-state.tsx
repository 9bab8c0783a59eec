import { CircleSlash, LoaderCircle, Pause, Radio, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { useServerStatus } from "@/components/api/hooks";
import { RECORDING } from "@/components/incidents/signals";
import { isBlind, SOURCE_SIGNALS } from "@/components/sources/signals";
import { Badge, type Signal } from "@/components/ui/badge";
import { counted } from "@/components/ui/numbers";
import type { ClusterLabel, SourceView } from "@/lib/model/views";
import type { LineFeed } from "./use-live-lines";

const SIGNALS: Record<LineFeed["state"] | "paused", Signal> = {
  connecting: { label: "Connecting", icon: LoaderCircle, tone: "neutral" },
  live: { label: "Live", icon: Radio, tone: "good" },
  reconnecting: { label: "Reconnecting", icon: Unplug, tone: "danger" },
  unavailable: { label: "Not live", icon: CircleSlash, tone: "neutral" },
  paused: { label: "Paused", icon: Pause, tone: "accent" },
};

interface StreamStateProps {
  feed: LineFeed;
  /** The server's own streams behind these lines. */
  sources: SourceView[];
  cluster: ClusterLabel;
  /** How many lines have arrived since the pause, if there is one. */
  waiting?: number;
}

function describe({ feed, sources, waiting }: StreamStateProps): [Signal, string | undefined] {
  if (feed.state !== "live") return [SIGNALS[feed.state], feed.reason];
  if (waiting !== undefined) return [SIGNALS.paused, `${counted(waiting, "new line")} waiting`];
  const broken = sources.find(isBlind);
  if (broken) return [SOURCE_SIGNALS[broken.state], `${broken.name}: ${broken.detail ?? "lines may be missing"}`];
  const ended = sources.length > 0 && sources.every(({ state }) => state === "ended");
  return ended ? [SOURCE_SIGNALS.ended, sources[0]?.detail] : [SIGNALS.live, undefined];
}

export function StreamState(props: StreamStateProps): ReactNode {
  const isRecording = useServerStatus()?.clusters.some(
    ({ key, type }) => key === props.cluster.key && type === "recording",
  );
  const [signal, detail] = isRecording ? [RECORDING, props.feed.reason] : describe(props);
  return (
    <p className="flex min-w-0 items-baseline gap-2">
      <span role="status" aria-label="Stream" className="flex self-start">
        <Badge bare {...signal} />
      </span>
      <span className="min-w-0 self-center wrap-anywhere">{detail}</span>
    </p>
  );
}
