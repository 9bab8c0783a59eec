import { CircleSlash, Lock, Pause, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { useApi, useServerStatus } from "@/components/api/hooks";
import { RECORDING } from "@/components/incidents/signals";
import { CONNECTING, signalOf } from "@/components/sources/signals";
import { Time } from "@/components/time/time";
import { Badge, type Signal } from "@/components/ui/badge";
import { counted } from "@/components/ui/numbers";
import { CONNECTION, sightOf } from "@/lib/model/sight";
import type { SourceView } from "@/lib/model/views";
import type { Feed } from "./feed";

const NOT_LIVE: Record<Exclude<Feed["state"], "live">, Signal> = {
  connecting: CONNECTING,
  reconnecting: { label: "Reconnecting", icon: Unplug, tone: "danger" },
  unavailable: { label: "Not live", icon: CircleSlash, tone: "neutral" },
  forbidden: { ...signalOf({ sight: "not-reading" }), icon: Lock },
};
const PAUSED: Signal = { label: "Paused", icon: Pause, tone: "accent" };

export interface StreamState {
  signal: Signal;
  detail?: string;
  /** Nothing stands between the cluster and this page. */
  isWhole?: boolean;
}

/** `feeds` picks the cluster's sources that these lines come from. */
export function useStreamState(feed: Feed, clusterKey: string, feeds: (source: SourceView) => boolean): StreamState {
  const cluster = useServerStatus()?.clusters.find(({ key }) => key === clusterKey);
  const all = useApi<{ sources: SourceView[] }>("/sources").data?.sources;
  if (cluster?.type === "recording") return { signal: RECORDING, detail: feed.reason };
  // A collector that cannot reach its cluster has no lines either, and the cluster's reason is the better one.
  const isCutOff = cluster?.sight === "not-reading" && cluster.state !== "forbidden";
  if (feed.state !== "live" && !(feed.state === "unavailable" && isCutOff)) {
    return { signal: NOT_LIVE[feed.state], detail: feed.reason };
  }
  if (isCutOff) return { signal: signalOf({ sight: "not-reading" }), detail: cluster.detail };
  if (!all) return { signal: CONNECTING };

  const inCluster = all.filter((source) => source.cluster?.key === clusterKey);
  const own = inCluster.filter(feeds);
  const { sight, blindSpots } = sightOf([...inCluster.filter(({ id }) => id === CONNECTION), ...own]);
  if (sight !== "reading") {
    const isRefused = sight === "not-reading" && own.some(({ state }) => state === "forbidden");
    return { signal: signalOf({ sight }), detail: (isRefused ? "You may not see these. " : "") + blindSpots.join(" ") };
  }
  if (own.some(({ state }) => state === "streaming")) return { signal: signalOf({ sight }), isWhole: true };
  const unended = own.find(({ state }) => state !== "ended") ?? own[0];
  if (unended) return { signal: signalOf(unended), detail: unended.detail };
  return { signal: signalOf({ sight, state: "retrying" }), detail: "Nothing is running that could be read." };
}

/** `waiting` is how many lines have arrived since the pause, if there is one. A pause never hides trouble. */
export function StreamBadge({ signal, detail, isWhole, waiting }: StreamState & { waiting?: number }): ReactNode {
  const held = waiting !== undefined && `${counted(waiting, "new line")} waiting`;
  return (
    <p className="flex min-w-0 items-baseline gap-x-2 max-sm:flex-wrap">
      <span role="status" aria-label="Stream" className="flex self-start">
        <Badge bare {...(held && isWhole ? PAUSED : signal)} />
      </span>
      <span className="min-w-0 self-center wrap-anywhere">{[held, detail].filter(Boolean).join(" · ")}</span>
    </p>
  );
}

/** Why there is no line to show. */
export function NoLines({ state, keptSince }: { state: StreamState; keptSince?: string }): ReactNode {
  if (!state.isWhole || !keptSince) return state.detail ?? "Waiting for the first line…";
  return (
    <span>
      Nothing new since Retrace began to read at <Time at={keptSince} style="second" />. It keeps lines only in memory,
      so those from before are not here; <code>kubectl</code> may still have them.
    </span>
  );
}
