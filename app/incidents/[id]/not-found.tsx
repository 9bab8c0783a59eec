import type { ReactNode } from "react";
import { Missing } from "@/components/shell/missing";

export default function IncidentNotFound(): ReactNode {
  return (
    <Missing title="Incident not found">
      It may have expired, belong to a cluster that this Retrace does not follow, or be hidden from you. Ask whoever
      sent the link for a snapshot or an HTML export, which do not expire.
    </Missing>
  );
}
