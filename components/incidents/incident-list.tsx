import type { ReactNode } from "react";
import { usePagedList, useServerStatus } from "@/components/api/hooks";
import { Loaded, LoadMore } from "@/components/api/loaded";
import { useSteadyRows, WaitingRows } from "@/components/ui/steady-rows";
import type { Incident } from "@/lib/model/views";
import { IncidentRow } from "./incident-row";

const keyOf = ({ id }: Incident): string => id;

function refresh(held: Incident, { status, count, countInRange, lastSeen, sparkline }: Incident): Incident {
  return { ...held, status, count, countInRange, lastSeen, sparkline };
}

export function IncidentRows({ incidents, request = "" }: { incidents: Incident[]; request?: string }): ReactNode {
  const { rows, ...held } = useSteadyRows(incidents, { request, keyOf, refresh });
  const showCluster = (useServerStatus()?.clusters.length ?? 0) > 1;
  return (
    <>
      <WaitingRows {...held} />
      <ul aria-label="Incidents" className="@container divide-y">
        {rows.map((incident) => (
          <IncidentRow key={incident.id} incident={incident} showCluster={showCluster} />
        ))}
      </ul>
    </>
  );
}

/** The incidents at an API path, a page at a time. */
export function IncidentList({ path, empty }: { path: string; empty?: ReactNode }): ReactNode {
  const list = usePagedList(path, "incidents", keyOf);
  return (
    <Loaded query={list}>
      {(incidents) =>
        incidents.length === 0 ? (
          empty
        ) : (
          <>
            <IncidentRows incidents={incidents} request={list.request} />
            <LoadMore list={list} label="Show more incidents" />
          </>
        )
      }
    </Loaded>
  );
}
