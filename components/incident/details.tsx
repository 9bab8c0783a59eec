import { type ReactNode, use } from "react";
import { controllerAddress, incidentAddress, logsAddress } from "@/components/api/addresses";
import { Frozen, LiveLink } from "@/components/incidents/resource-link";
import { STATUS_SIGNALS } from "@/components/incidents/signals";
import { Time } from "@/components/time/time";
import { Badge } from "@/components/ui/badge";
import { LongText } from "@/components/ui/long-text";
import { Panel } from "@/components/ui/panel";
import { Properties } from "@/components/ui/properties";
import { Prose } from "@/components/ui/prose";
import { countNoun } from "@/lib/model/count-noun";
import type { Facts } from "@/lib/model/finding";
import { qualifiedName } from "@/lib/model/ref";
import type { IncidentDetail, RelatedIncident } from "@/lib/model/views";

const FACT_LABELS: Partial<Record<keyof Facts, string>> = {
  holder: "Holder",
  timeLeft: "Time left then",
  webhook: "Webhook",
  policy: "Policy",
  binding: "Binding",
  quota: "Quota",
  requested: "Requested",
  used: "Used",
  limit: "Limit",
  field: "Field",
  key: "Key",
  manager: "Field manager",
  period: "Undone every",
  finalizer: "Finalizer",
  apiVersion: "API version",
  endpoint: "Endpoint",
  url: "URL",
  contentType: "Content type",
  provider: "Provider",
  action: "Action",
  principal: "Principal",
  code: "Code",
  container: "Container",
  image: "Image",
  location: "Location",
  reason: "Reason",
};

export function Details({ incident }: { incident: IncidentDetail }): ReactNode {
  const { cluster, culprit, workloads, facts, firstSeen, lastSeen } = incident;
  const frozen = use(Frozen);
  const followed = cluster
    ? workloads.map((workload) => (
        <p key={qualifiedName(workload)}>
          <LiveLink href={controllerAddress(cluster, workload)}>{qualifiedName(workload)}</LiveLink>
          {!frozen && (
            <>
              {" · "}
              <LiveLink href={logsAddress(cluster, workload)}>logs</LiveLink>
            </>
          )}
        </p>
      ))
    : [];
  const imported = (incident.imports ?? []).map(({ id, name, importedAt }) => (
    <p key={id}>
      <LiveLink href={`/import#${id}`}>{name}</LiveLink>{" "}
      <span className="text-xs text-muted">
        <Time at={importedAt} />
      </span>
    </p>
  ));
  const factRows = Object.entries(FACT_LABELS).map(([name, label]): [string, ReactNode] => {
    const value = facts[name as keyof Facts];
    return [label, value && <LongText key={name} text={value} limit={120} />];
  });
  return (
    <Panel title="Details">
      <Properties
        rows={[
          ["Culprit", culprit && `${culprit.type} ${qualifiedName(culprit)}`],
          imported.length > 0 ? ["Imported from", imported] : ["Cluster", cluster?.name ?? "Imported files"],
          ["Controller", incident.controllers.join(", ")],
          ["Runs as", followed.length > 0 && followed],
          [`First ${countNoun(incident)}`, firstSeen && <Time key="first" at={firstSeen} />],
          [`Latest ${countNoun(incident)}`, lastSeen && <Time key="last" at={lastSeen} />],
          ...factRows,
        ]}
      />
    </Panel>
  );
}

const RELATIONS: Record<RelatedIncident["relation"], string> = {
  "caused-by": "Caused by",
  causes: "Causes",
  "same-resource": "On the same resource",
  "other-cluster": "In another cluster",
};

export function Related({ related }: { related: RelatedIncident[] }): ReactNode {
  if (related.length === 0) return null;
  return (
    <Panel title="Related incidents">
      <ul className="divide-y">
        {related.map(({ id, relation, status, title, reason }) => (
          <li key={id} className="px-4 py-2.5 wrap-anywhere">
            <p className="caption flex items-center justify-between">
              {RELATIONS[relation]}
              <Badge bare {...STATUS_SIGNALS[status]} />
            </p>
            <LiveLink href={incidentAddress(id)}>{title}</LiveLink>
            <p className="mt-0.5 text-xs text-muted">{reason}</p>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export function Grouping({ grouping }: Pick<IncidentDetail, "grouping">): ReactNode {
  return (
    <Panel title="Why these are one incident">
      <div className="grid gap-2 px-4 py-3 wrap-anywhere">
        <p className="text-soft">
          <Prose text={grouping.reason} />
        </p>
        <p className="font-mono text-2xs text-muted">
          <span className="font-sans">Fingerprint: </span>
          <LongText text={grouping.fingerprint} limit={200} />
        </p>
      </div>
    </Panel>
  );
}
