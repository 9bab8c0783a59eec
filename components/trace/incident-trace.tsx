import type { ReactNode } from "react";
import { counted } from "@/components/ui/numbers";
import type { IncidentDetail } from "@/lib/model/views";
import { TracePanel } from "./trace-panel";

/** The trace of the object that the user wrote, for the resource that has failed most. */
export function IncidentTrace({ incident }: { incident: IncidentDetail }): ReactNode {
  const { cluster, recording, resources, resourceCount, fixes } = incident;
  const lead = resources.find(({ kind, guessed }) => kind && !guessed);
  if (!cluster || !lead) return null;
  const { group, kind, namespace, name } = lead.owner ?? lead;
  const when = recording ? "at the end of the recording" : "as it is now";
  const note = resourceCount > 1 ? `of the first of ${counted(resourceCount, "resource")}, ${when}` : when;
  return <TracePanel cluster={cluster} resource={{ group, kind, namespace, name }} note={note} shownFixes={fixes} />;
}
