import type { ReactNode } from "react";
import { MarkList } from "@/components/timeline/mark-list";
import { Panel } from "@/components/ui/panel";
import { formatDuration, SECOND } from "@/lib/model/time";
import type { IncidentDetail, MarkView } from "@/lib/model/views";

export function ChangesBefore({ incident }: { incident: IncidentDetail }): ReactNode {
  const { precededBy, history, firstSeen } = incident;
  if (precededBy.length === 0) return null;
  const regressedAt = history?.find(({ type }) => type === "regressed")?.time;
  // That an object was created explains little when something was also changed.
  const changes = precededBy.filter(({ type }) => type !== "created");

  function leadTime({ time }: MarkView): string {
    const lead = Date.parse(regressedAt ?? firstSeen ?? "") - Date.parse(time);
    return lead >= SECOND ? ` · ${formatDuration(lead)} before` : "";
  }

  return (
    <Panel title="What changed before" note={regressedAt ? "it failed again" : "the first failure"}>
      <div className="px-4 py-3">
        <MarkList wide marks={changes.length > 0 ? changes : precededBy} annotate={leadTime} />
      </div>
    </Panel>
  );
}
