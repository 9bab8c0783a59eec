import { Disc3, FileText, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { useServerStatus } from "@/components/api/hooks";
import { type StreamState, useLiveUpdates } from "@/components/api/use-live-updates";
import { CONNECTING, signalOf } from "@/components/sources/signals";
import { Badge, type Signal } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { blindSpotsIn, followedClusters, worstSight } from "@/lib/model/sight";
import type { ClusterStatus } from "@/lib/model/views";

const LOST: Signal = {
  label: "Reconnecting",
  icon: Unplug,
  tone: "danger",
  hint: "Retrace is not answering. This page may be stale.",
};

function overall(stream: StreamState, clusters: ClusterStatus[]): Signal {
  if (stream === "lost") return LOST;
  const followed = followedClusters(clusters);
  const sight = worstSight(followed.map((cluster) => cluster.sight));
  const worst = followed.find((cluster) => cluster.sight === sight);
  if (!worst) {
    return clusters.some(({ type }) => type === "recording")
      ? { label: "Recording", icon: Disc3, tone: "neutral" }
      : { label: "No cluster", icon: FileText, tone: "neutral" };
  }
  if (sight !== "reading") return { ...signalOf(worst), hint: blindSpotsIn(followed).join("\n") };
  const hint = `Following ${followed.map(({ name }) => name).join(", ")}`;
  return stream === "open" ? { ...signalOf(worst), hint } : CONNECTING;
}

/** Whether what the page shows is current: the state of its own stream, and then of the worst-seen cluster. */
export function ConnectionState(): ReactNode {
  const stream = useLiveUpdates();
  const clusters = useServerStatus()?.clusters ?? [];
  return (
    <div role="status" aria-label="Connection" data-stream={stream}>
      <Link href="/sources" className="flex h-7 items-center rounded-md px-1.5 hover:bg-hover">
        <Badge bare {...overall(stream, clusters)} />
      </Link>
    </div>
  );
}
