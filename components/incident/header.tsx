import clsx from "clsx";
import type { ReactNode } from "react";
import { describeVictims } from "@/components/incidents/incident-row";
import { LiveLink } from "@/components/incidents/resource-link";
import {
  causeLabel,
  MUTED,
  RECORDING,
  REGRESSED,
  SEVERITY_SIGNALS,
  STATUS_SIGNALS,
} from "@/components/incidents/signals";
import { Ago } from "@/components/time/time";
import { Badge } from "@/components/ui/badge";
import { counted } from "@/components/ui/numbers";
import { countNoun } from "@/lib/model/count-noun";
import type { IncidentDetail } from "@/lib/model/views";

const LONG_TITLE = 110;
const LONG_NAME = 80;

function placeOf({ cluster, imports = [] }: IncidentDetail): string {
  const [first] = imports;
  if (cluster || !first) return cluster?.name ?? "imported files";
  return imports.length > 1 || first.name.length > LONG_NAME ? counted(imports.length, "import") : first.name;
}

export function IncidentHeader({ incident, actions }: { incident: IncidentDetail; actions?: ReactNode }): ReactNode {
  const victims = describeVictims(incident);
  return (
    <div className="grid grid-cols-1 gap-x-4 gap-y-2 sm:grid-cols-[minmax(0,1fr)_auto]">
      <div className="flex flex-wrap items-center gap-1.5">
        <Badge {...SEVERITY_SIGNALS[incident.severity]} />
        <Badge {...STATUS_SIGNALS[incident.status]} />
        {incident.regressed && <Badge {...REGRESSED} />}
        {incident.mute && <Badge {...MUTED} />}
        {incident.recording && <Badge {...RECORDING} />}
        <span className="min-w-0 sm:ml-1 text-xs text-muted wrap-anywhere">
          <LiveLink href={`/causes#${encodeURIComponent(incident.cause)}`}>{causeLabel(incident.cause)}</LiveLink>
          {` in ${placeOf(incident)}`}
        </span>
      </div>
      <div className="flex gap-2 max-sm:order-last">{actions}</div>
      <h1
        className={clsx(
          "col-span-full max-w-5xl text-lg/6.5 font-semibold tracking-tight text-pretty wrap-anywhere",
          incident.title.length < LONG_TITLE ? "sm:text-2xl" : "sm:text-xl",
        )}
      >
        {incident.title}
      </h1>
      <p className="col-span-full flex flex-wrap gap-x-5 text-muted wrap-anywhere [&_b]:font-medium [&_b]:text-ink">
        {victims && (
          <span>
            Affects <b>{victims}</b>
          </span>
        )}
        <b>{counted(incident.count, countNoun(incident))}</b>
        {incident.lastSeen && (
          <>
            <span>
              First{" "}
              <b>
                <Ago at={incident.firstSeen} />
              </b>
            </span>
            <span>
              Latest{" "}
              <b>
                <Ago at={incident.lastSeen} />
              </b>
            </span>
          </>
        )}
      </p>
    </div>
  );
}
