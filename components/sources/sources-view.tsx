"use client";

import { Cable, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { send } from "@/components/api/client";
import { ConfirmAction } from "@/components/api/confirm-action";
import { useApi, useServerStatus } from "@/components/api/hooks";
import { Loaded } from "@/components/api/loaded";
import { Badge, SignalIcon } from "@/components/ui/badge";
import { Button, buttonStyle } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { counted } from "@/components/ui/numbers";
import { PageHeader } from "@/components/ui/page-header";
import { Panel, PanelMessage } from "@/components/ui/panel";
import type { ServerStatus, SourceView } from "@/lib/model/views";
import { signalOf, useSourceSignal } from "./signals";
import { SourceTable } from "./source-table";

type Cluster = ServerStatus["clusters"][number];

function RemoveButton({ cluster }: { cluster: Cluster }): ReactNode {
  const isFiles = cluster.type === "files";
  const trigger = (
    <Button small variant="ghost" icon={Trash2}>
      {isFiles ? "Remove all" : "Remove"}
    </Button>
  );
  return (
    <>
      {isFiles && (
        <Link href="/import" className={buttonStyle({ small: true, variant: "ghost" })}>
          Remove one
        </Link>
      )}
      <ConfirmAction
        label={`Remove ${cluster.name}`}
        trigger={trigger}
        confirmation="Remove from Retrace"
        action={() => send("DELETE", `/clusters/${encodeURIComponent(cluster.key)}`)}
      >
        This deletes every incident of {isFiles ? "every import" : cluster.name}. Notes, snapshots and the files on your
        disk stay.
      </ConfirmAction>
    </>
  );
}

/** The cluster's own sentences stand for all the watches that are narrowed alike, or cut off with it. */
function isRoutineWatch({ type, sight, detail, readIn, gaps }: SourceView): boolean {
  return type === "watch" && gaps.length === 0 && (sight === "reading" || readIn !== undefined || !detail);
}

/** A cluster has dozens, and there is nothing to say of each. */
function RoutineWatches({ watches }: { watches: SourceView[] }): ReactNode {
  const signalOfSource = useSourceSignal();
  if (watches.length === 0) return null;
  return (
    <div className="px-4 py-3 [:has(table)+&]:border-t">
      <h3 className="caption mb-2">Watches</h3>
      <ul className="gap-x-6 text-xs text-soft sm:columns-2 lg:columns-3">
        {watches.map((watch) => (
          <li key={watch.id} className="flex break-inside-avoid gap-2 py-1">
            <SignalIcon {...signalOfSource(watch)} className="mt-px" />
            {watch.name}
          </li>
        ))}
      </ul>
    </div>
  );
}

function ClusterSight({ cluster: { name, sight, state, blindSpots } }: { cluster: Cluster }): ReactNode {
  if (!sight) return null;
  return (
    <div
      role="status"
      aria-label={`State of ${name}`}
      className="flex gap-x-3 gap-y-1 border-b px-4 py-3 last:border-b-0 max-sm:flex-col"
    >
      <span className="flex shrink-0 items-start sm:w-29">
        <Badge {...signalOf({ sight, state })} />
      </span>
      <ul className="grid min-w-0 gap-1 text-soft">
        {blindSpots.map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
        {blindSpots.length === 0 && <li>Everything that Retrace follows here is being read.</li>}
      </ul>
    </div>
  );
}

function ClusterSources({ cluster, sources }: { cluster: Cluster; sources: SourceView[] }): ReactNode {
  const blind = sources.filter(({ sight }) => sight !== "reading").length;
  // The state of the connection is the cluster's own.
  const notable = sources.filter((source) => source.type !== "cluster" && !isRoutineWatch(source));
  const notes = [counted(sources.length, "source"), blind > 0 && `${blind} not fully read`];
  return (
    <Panel
      title={cluster.name}
      note={notes.filter(Boolean).join(" · ")}
      actions={cluster.type !== "cluster" && <RemoveButton cluster={cluster} />}
      className="wrap-anywhere"
    >
      <ClusterSight cluster={cluster} />
      {notable.length > 0 && <SourceTable label={`Sources in ${cluster.name}`} sources={notable} />}
      <RoutineWatches watches={sources.filter(isRoutineWatch)} />
      {sources.length === 0 && <PanelMessage>Nothing is being read from it.</PanelMessage>}
    </Panel>
  );
}

export function SourcesView(): ReactNode {
  const clusters = useServerStatus()?.clusters ?? [];
  const query = useApi<{ sources: SourceView[] }>("/sources");
  const importLink = (
    <Link href="/import" className={buttonStyle()}>
      Import a file
    </Link>
  );
  return (
    <div className="grid grid-cols-1 gap-4">
      <PageHeader title="Sources">Every stream that Retrace reads, and whatever it could not.</PageHeader>
      {clusters.length === 0 && (
        <div className="card">
          <EmptyState icon={Cable} title="Nothing is being read" actions={importLink}>
            Start Retrace with a kubeconfig to follow a cluster.
          </EmptyState>
        </div>
      )}
      <Loaded query={query}>
        {({ sources }) =>
          clusters.map((cluster) => (
            <ClusterSources
              key={cluster.key}
              cluster={cluster}
              sources={sources.filter((source) => (source.cluster?.key ?? "files") === cluster.key)}
            />
          ))
        }
      </Loaded>
    </div>
  );
}
