"use client";

import type { ReactNode } from "react";
import { tracePath } from "@/components/api/addresses";
import { useApi } from "@/components/api/hooks";
import { Fixes } from "@/components/incident/fixes";
import { Notice } from "@/components/ui/notice";
import { Panel, PanelMessage } from "@/components/ui/panel";
import { Skeleton } from "@/components/ui/skeleton";
import type { Fix } from "@/lib/model/diagnosis";
import type { Ref } from "@/lib/model/ref";
import { SECOND } from "@/lib/model/time";
import type { ClusterLabel, TraceAnswer } from "@/lib/model/views";
import { TRACE_SIGNALS } from "./signals";
import { TraceTree } from "./trace-tree";

/** Most of what a trace reads is not watched, so no event tells of a change. */
const EVERY = 2 * SECOND;

interface TracePanelProps {
  cluster: ClusterLabel;
  resource: Ref;
  note?: string;
  /** The page shows these already. */
  shownFixes?: Fix[];
}

/** What an object waits for, live, and beside it the fix of its blocker. */
export function TracePanel({ cluster, resource, note, shownFixes = [] }: TracePanelProps): ReactNode {
  const { data, error, isPlaceholderData } = useApi<TraceAnswer>(tracePath(cluster, resource), {
    refetchInterval: EVERY,
  });
  // An old trace could be green when the object no longer is.
  if (error || !data || isPlaceholderData)
    return <Panel title="Trace">{error ? <PanelMessage>{error.message}</PanelMessage> : <Skeleton />}</Panel>;
  // Output that is read with no cluster, or a kind that is gone, has no trace.
  if (!data.trace) return null;

  const { root, ready, verdict, blocker } = data.trace;
  const signal = TRACE_SIGNALS[ready ? "ready" : blocker && root.state !== "suspended" ? "failing" : root.state];
  const fixes = blocker?.fixes ?? [];
  const hasOwnFixes = fixes.length > 0 && !shownFixes.some(({ title }) => title === fixes[0]?.title);
  return (
    <div
      className={`grid grid-cols-1 items-start gap-4 ${hasOwnFixes ? "lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]" : ""}`}
    >
      <Panel title="Trace" note={note}>
        <div className="grid grid-cols-1 gap-2 p-2 sm:p-3">
          <Notice role="status" {...signal}>
            <span className="font-medium text-ink">{verdict}</span>
          </Notice>
          <TraceTree root={root} cluster={cluster} />
        </div>
      </Panel>
      {hasOwnFixes && (
        <Fixes title="Fix of the blocker" incident={{ fixes, context: data.context, status: "failing" }} />
      )}
    </div>
  );
}
