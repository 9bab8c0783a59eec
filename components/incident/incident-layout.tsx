import type { ReactNode } from "react";
import { Columns } from "@/components/ui/panel";
import type { IncidentDetail } from "@/lib/model/views";
import { AffectedResources } from "./affected-resources";
import { ChangesBefore } from "./changes-before";
import { Details, Grouping, Related } from "./details";
import { Diagnosis } from "./diagnosis";
import { ErrorChain } from "./error-chain";
import { Fixes } from "./fixes";
import { IncidentHeader } from "./header";
import { History } from "./notes";
import { StatusNotices } from "./status-notices";
import { Symptoms } from "./symptoms";

interface IncidentLayoutProps {
  incident: IncidentDetail;
  actions?: ReactNode;
  notice: ReactNode;
  /** Never in a snapshot. */
  source?: ReactNode;
  trace?: ReactNode;
  timeline: ReactNode;
  evidence: ReactNode;
  noteForm?: ReactNode;
}

/** An incident, live or in a snapshot. The first screen answers what is broken, why, and what to run. */
export function IncidentLayout({
  incident,
  actions,
  notice,
  source,
  trace,
  timeline,
  evidence,
  noteForm,
}: IncidentLayoutProps): ReactNode {
  return (
    <article className="grid grid-cols-1 gap-4">
      <IncidentHeader incident={incident} actions={actions} />
      {notice}
      <StatusNotices incident={incident} />
      <div className="grid grid-cols-1 gap-4 lg:grid-cols-2">
        <Diagnosis incident={incident} />
        <Fixes incident={incident} />
      </div>
      {source}
      {trace}
      <Symptoms incident={incident} />
      <ChangesBefore incident={incident} />
      {timeline}
      <Columns
        aside={
          <>
            <Related related={incident.related.filter(({ relation }) => relation !== "causes")} />
            <Details incident={incident} />
            <History incident={incident} form={noteForm} />
            <Grouping grouping={incident.grouping} />
          </>
        }
      >
        {evidence}
        <ErrorChain chain={incident.chain} />
        <AffectedResources incident={incident} />
      </Columns>
    </article>
  );
}
