import { Disc3, FileText, LoaderCircle, Radio, TriangleAlert, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { useServerStatus } from "@/components/api/hooks";
import { type StreamState, useLiveUpdates } from "@/components/api/use-live-updates";
import { Badge, type Signal } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import type { ServerStatus } from "@/lib/model/views";

function signalOf(stream: StreamState, clusters: ServerStatus["clusters"]): Signal {
  if (stream === "lost") {
    return {
      label: "Reconnecting",
      icon: Unplug,
      tone: "danger",
      hint: "Retrace is not answering. This page may be stale.",
    };
  }
  const live = clusters.filter(({ type, state }) => type === "cluster" && state !== "ended");
  const troubled = live.find(({ state }) => state !== "streaming" && state !== "connecting");
  if (troubled) return { label: "Not reading", icon: TriangleAlert, tone: "caution", hint: troubled.detail };
  if (live.length === 0) {
    const abandoned = clusters.find(({ type }) => type === "cluster");
    if (abandoned) return { label: "Not reading", icon: TriangleAlert, tone: "caution", hint: abandoned.detail };
    if (clusters.some(({ type }) => type === "recording")) return { label: "Recording", icon: Disc3, tone: "neutral" };
    return { label: "No cluster", icon: FileText, tone: "neutral" };
  }
  return stream === "open" && live.every(({ state }) => state === "streaming")
    ? { label: "Live", icon: Radio, tone: "good", hint: `Following ${live.map(({ name }) => name).join(", ")}` }
    : { label: "Connecting", icon: LoaderCircle, tone: "neutral" };
}

/** Whether what the page shows is current: both its own stream and the server's clusters must be up. */
export function ConnectionState(): ReactNode {
  const stream = useLiveUpdates();
  const clusters = useServerStatus()?.clusters ?? [];
  return (
    <div role="status" aria-label="Connection" data-stream={stream}>
      <Link href="/sources" className="flex h-7 items-center rounded-md px-1.5 hover:bg-hover">
        <Badge bare {...signalOf(stream, clusters)} />
      </Link>
    </div>
  );
}
