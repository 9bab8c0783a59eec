"use client";

import { Camera } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useMemo } from "react";
import { resourceParam } from "@/components/api/addresses";
import { ResourceChip } from "@/components/incident/evidence";
import { FailureDetail } from "@/components/incident/failure-detail";
import { FailureTable } from "@/components/incident/failure-table";
import { IncidentLayout } from "@/components/incident/incident-layout";
import { Frozen } from "@/components/incidents/resource-link";
import { Time } from "@/components/time/time";
import { IncidentTimeline } from "@/components/timeline/incident-timeline";
import { Notice } from "@/components/ui/notice";
import { Panel, PanelMessage } from "@/components/ui/panel";
import { isSample } from "@/lib/model/sample";
import type { IncidentReport } from "@/lib/model/views";
import { CopyLinkButton } from "./copy-link-button";
import { RevokeButton } from "./revoke-button";

function FrozenEvidence({ report }: { report: IncidentReport }): ReactNode {
  const params = useSearchParams();
  const lane = params.get("resource");
  const failures = useMemo(
    () => report.failures.filter(({ resource }) => !lane || (resource && resourceParam(resource) === lane)),
    [report, lane],
  );
  const selected = failures.find(({ id }) => id === params.get("failure")) ?? failures[0];
  return (
    <Panel
      id="evidence"
      title="Evidence"
      note={isSample(report) ? "a sample, latest first" : "latest first"}
      actions={<ResourceChip />}
    >
      {selected ? (
        <>
          <FailureTable failures={failures} selectedId={selected.id} />
          <FailureDetail failure={selected} cluster={report.incident.cluster} />
        </>
      ) : (
        <PanelMessage>The snapshot holds no failure for this.</PanelMessage>
      )}
    </Panel>
  );
}

export function SnapshotView({ id, report }: { id: string; report: IncidentReport }): ReactNode {
  const { incident, timeline, createdAt, masked } = report;
  return (
    <Frozen value>
      <IncidentLayout
        incident={incident}
        actions={
          <>
            <RevokeButton id={id} onRevoked={() => location.reload()} />
            <CopyLinkButton />
          </>
        }
        notice={
          <Notice tone="accent" icon={Camera} title="This is a snapshot.">
            It shows the incident as it stood at <Time at={createdAt} style="full" />, and does not update.
            {masked && " Its names are masked, so its commands will not run as they are."}
          </Notice>
        }
        timeline={timeline && <IncidentTimeline timeline={timeline} resourceCount={incident.resourceCount} />}
        evidence={<FrozenEvidence report={report} />}
      />
    </Frozen>
  );
}
