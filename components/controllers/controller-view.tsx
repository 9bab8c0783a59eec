"use client";

import { CircleCheck, CircleX, Crown, ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { logsAddress } from "@/components/api/addresses";
import { useApi } from "@/components/api/hooks";
import { Loaded } from "@/components/api/loaded";
import { IncidentsPanel } from "@/components/incidents/incidents-panel";
import { CopyLinkButton } from "@/components/share/copy-link-button";
import { BlindSpots } from "@/components/sources/blind-spots";
import { SourceTable } from "@/components/sources/source-table";
import { MarkList } from "@/components/timeline/mark-list";
import { Badge, type Signal } from "@/components/ui/badge";
import { buttonStyle } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { counted } from "@/components/ui/numbers";
import { PageHeader } from "@/components/ui/page-header";
import { Columns, Panel, PanelMessage } from "@/components/ui/panel";
import { Properties } from "@/components/ui/properties";
import { qualifiedName } from "@/lib/model/ref";
import type { ControllerDetail } from "@/lib/model/views";
import { unreadyAddress } from "./unready";

const READY: Signal = { label: "Ready", icon: CircleCheck, tone: "good" };
const NOT_READY: Signal = { label: "Not ready", icon: CircleX, tone: "danger" };
const LEADER: Signal = { label: "Leader", icon: Crown, tone: "accent" };

function Replicas({ replicas, ready, desired }: ControllerDetail): ReactNode {
  return (
    <Panel
      title="Replicas"
      actions={
        <Badge
          bare
          {...(ready < desired ? NOT_READY : READY)}
          tone={ready < desired ? "danger" : "neutral"}
          label={`${ready} of ${desired} ready`}
        />
      }
    >
      {replicas.length === 0 && <PanelMessage>No pod is running.</PanelMessage>}
      <ul className="divide-y">
        {replicas.map(({ pod, ready, leader, restarts, image }) => (
          <li key={pod} className="px-4 py-2.5 wrap-anywhere">
            <p className="font-medium">{pod}</p>
            <p className="font-mono text-xs text-muted">{image}</p>
            <p className="mt-1 flex items-center gap-3 text-xs text-muted">
              <Badge bare {...(ready ? READY : NOT_READY)} />
              {leader && <Badge bare {...LEADER} />}
              {counted(restarts, "restart")}
            </p>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function Controller({ controller }: { controller: ControllerDetail }): ReactNode {
  const { cluster, lease, marks, incidents, sources } = controller;
  const filters = { cluster: cluster.key, workload: qualifiedName(controller) };
  const unready = unreadyAddress(controller);
  const actions = (
    <>
      <CopyLinkButton />
      <Link href={logsAddress(cluster, controller)} className={buttonStyle({ variant: "primary" })}>
        <ScrollText />
        Live logs
      </Link>
    </>
  );
  const aside = (
    <>
      <Replicas {...controller} />
      <Panel title="Details">
        <Properties
          rows={[
            ["Open incidents", controller.openIncidents],
            ["Error rate", `${counted(controller.failuresLastHour, "failure")} in the last hour`],
            ["Kind", controller.kind],
            [
              "Images",
              controller.images.map((image) => (
                <p key={image} className="font-mono text-xs/5">
                  {image}
                </p>
              )),
            ],
            ["Service account", controller.serviceAccount],
            ["Lease", lease && qualifiedName(lease)],
            ["Found by", controller.foundBy.join("; ")],
          ]}
        />
      </Panel>
      {marks.length > 0 && (
        <Panel title="Changes" note="latest first">
          <div className="p-4">
            <MarkList marks={marks} />
          </div>
        </Panel>
      )}
    </>
  );
  return (
    <div className="grid grid-cols-1 gap-4">
      <PageHeader title={qualifiedName(controller)} above={`Controller in ${cluster.name}`} actions={actions} />
      <BlindSpots />
      {unready && (
        <Notice tone="danger" icon={CircleX} title="Not all of its pods are ready.">
          <Link href={unready} className="link">
            See why
          </Link>
        </Notice>
      )}
      <Columns aside={aside}>
        <IncidentsPanel incidents={incidents} histogram={controller.histogram} filters={filters} />
        {sources.length > 0 && (
          <Panel title="Log streams">
            <SourceTable label="Log streams" sources={sources} />
          </Panel>
        )}
      </Columns>
    </div>
  );
}

export function ControllerView({ path }: { path: string }): ReactNode {
  return (
    <Loaded query={useApi<ControllerDetail>(path)}>{(controller) => <Controller controller={controller} />}</Loaded>
  );
}
