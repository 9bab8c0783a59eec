import type { LiveLines } from "@/lib/model/views";
import type { LiveView } from "@/lib/pipeline/live-view";
import type { DatabaseLocation } from "@/lib/storage/open";

/** A controller's log, or with no controller the cluster's events. */
export interface LinesWanted {
  scope: string;
  controller?: [namespace: string, workload: string];
  after: number | undefined;
}

/** Reads live lines from whichever process collects their cluster: this one, or another on the same database. */
export async function shareLiveLines(
  location: DatabaseLocation,
  views: ReadonlyMap<string, LiveView>,
  stop: AbortSignal,
): Promise<(wanted: LinesWanted) => Promise<LiveLines>> {
  const readHere = ({ scope, controller, after }: LinesWanted): LiveLines | undefined =>
    controller ? views.get(scope)?.readLogs(...controller, after) : views.get(scope)?.readEvents(after);
  const relay = "url" in location ? new (await import("@/lib/storage/relay")).Relay(location.url, readHere) : undefined;
  void relay?.run(stop);
  return async (wanted) =>
    readHere(wanted) ??
    (await relay?.ask(wanted)) ?? {
      lines: [],
      next: wanted.after ?? 0,
      skipped: false,
      unavailable: "Live lines are kept only in the memory of a cluster's collector, and none is answering just now.",
    };
}
