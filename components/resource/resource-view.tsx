"use client";

import { CircleCheck, CircleX, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { resourceParam } from "@/components/api/addresses";
import { useApi } from "@/components/api/hooks";
import { Loaded } from "@/components/api/loaded";
import { AttemptsPanel } from "@/components/attempts/attempts-panel";
import { IncidentsPanel } from "@/components/incidents/incidents-panel";
import { ResourceLink } from "@/components/incidents/resource-link";
import { CopyLinkButton } from "@/components/share/copy-link-button";
import { Ago, Time } from "@/components/time/time";
import { MarkList } from "@/components/timeline/mark-list";
import { TracePanel } from "@/components/trace/trace-panel";
import { type Signal, SignalIcon } from "@/components/ui/badge";
import { LongText } from "@/components/ui/long-text";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Columns, Panel, PanelMessage } from "@/components/ui/panel";
import { describeRef, type Ref } from "@/lib/model/ref";
import type { ResourceHistory } from "@/lib/model/views";

const FAILING: Signal = { label: "Failing", icon: CircleX, tone: "danger" };
const NOT_FAILING: Signal = { label: "Not failing", icon: CircleCheck, tone: "neutral" };

function Conditions({ conditions }: Pick<ResourceHistory, "conditions">): ReactNode {
  return (
    <Panel title="Conditions">
      {conditions.length === 0 && <PanelMessage>Retrace has seen none.</PanelMessage>}
      <ul className="divide-y">
        {conditions.map(({ type, status, reason, message, lastTransitionTime, failing }) => (
          <li key={type} className="flex gap-2.5 px-4 py-2.5">
            <SignalIcon {...(failing ? FAILING : NOT_FAILING)} className="mt-0.5" />
            <div className="min-w-0 flex-1 wrap-anywhere">
              <p className="flex justify-between gap-3">
                <span className="font-medium">{`${type}=${status}`}</span>
                <span className="text-xs/5 text-muted">{lastTransitionTime && <Ago at={lastTransitionTime} />}</span>
              </p>
              <p className="text-xs text-muted">
                <LongText text={[reason, message].filter(Boolean).join(": ")} limit={200} />
              </p>
            </div>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function Relatives({
  title,
  refs,
  cluster,
}: { title: string; refs: Ref[] } & Pick<ResourceHistory, "cluster">): ReactNode {
  if (refs.length === 0) return null;
  return (
    <Panel title={title}>
      <ul className="grid max-h-96 gap-1.5 overflow-y-auto px-4 py-3 wrap-anywhere">
        {refs.map((ref) => (
          <li key={resourceParam(ref)}>
            <ResourceLink cluster={cluster} resource={ref} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function History({ history }: { history: ResourceHistory }): ReactNode {
  const { ref, cluster, marks, deletedAt } = history;
  const filters = { cluster: cluster?.key ?? "files", resource: resourceParam(ref) };
  const aside = (
    <>
      <Conditions conditions={history.conditions} />
      <Relatives title="Owned by" refs={history.owners} cluster={cluster} />
      <Relatives title="Owns" refs={history.children} cluster={cluster} />
    </>
  );
  return (
    <div className="grid grid-cols-1 gap-4">
      <PageHeader
        title={describeRef(ref)}
        above={`Resource in ${cluster?.name ?? "imported files"}${ref.group ? ` · ${ref.group}` : ""}`}
        actions={<CopyLinkButton />}
      />
      {deletedAt && (
        <Notice tone="neutral" icon={Trash2} title="Deleted">
          at <Time at={deletedAt} />. This is what Retrace remembers of it.
        </Notice>
      )}
      {cluster && ref.kind && <TracePanel cluster={cluster} resource={ref} />}
      <Columns aside={aside}>
        <IncidentsPanel incidents={history.incidents} histogram={history.histogram} filters={filters} />
        {cluster && <AttemptsPanel cluster={cluster.key} object={ref} />}
        <Panel title="Changes" note={marks.length > 0 && "latest first"}>
          {marks.length === 0 ? (
            <PanelMessage>Retrace has seen no change to its spec or conditions.</PanelMessage>
          ) : (
            <div className="p-4">
              <MarkList marks={marks} />
            </div>
          )}
        </Panel>
      </Columns>
    </div>
  );
}

export function ResourceView({ path }: { path: string }): ReactNode {
  return <Loaded query={useApi<ResourceHistory>(path)}>{(history) => <History history={history} />}</Loaded>;
}
