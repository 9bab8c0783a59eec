"use client";

import { Zap } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { withQuery } from "@/components/api/addresses";
import { useServerStatus } from "@/components/api/hooks";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Select } from "@/components/ui/select";
import { updateUrl } from "@/components/ui/url-state";
import { VIEWER } from "@/lib/model/sight";
import type { SourceView } from "@/lib/model/views";
import { LineViewer } from "./line-viewer";

function isOfEvents({ id, type, name }: SourceView): boolean {
  return id === VIEWER || (type === "watch" && name === "events");
}

export function EventsView(): ReactNode {
  const clusters = useServerStatus()?.clusters.filter(({ type }) => type !== "files") ?? [];
  const wanted = useSearchParams().get("cluster");
  const cluster = clusters.find(({ key }) => !wanted || key === wanted);
  const picker = cluster && (
    <Select
      label="Cluster"
      options={clusters.map(({ key, name }) => [key, name])}
      value={cluster.key}
      onChange={(key) => updateUrl({ cluster: key })}
    />
  );
  return (
    <div className="grid grid-cols-1 gap-4">
      <PageHeader title="Events" actions={picker} />
      {cluster ? (
        <LineViewer
          key={cluster.key}
          path={withQuery("/events", { cluster: cluster.key })}
          clusterKey={cluster.key}
          fileName="events.log"
          feeds={isOfEvents}
        />
      ) : (
        <div className="card">
          <EmptyState icon={Zap} title={wanted ? "That cluster is not connected" : "No cluster is connected"}>
            Start Retrace with a kubeconfig to see a cluster's events as they happen.
          </EmptyState>
        </div>
      )}
    </div>
  );
}
