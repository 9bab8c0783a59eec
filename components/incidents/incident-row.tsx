import clsx from "clsx";
import { ArrowRight } from "lucide-react";
import { memo, type ReactNode } from "react";
import { incidentAddress } from "@/components/api/addresses";
import { Ago } from "@/components/time/time";
import { Badge, SignalIcon } from "@/components/ui/badge";
import { Bars } from "@/components/ui/bars";
import { Link } from "@/components/ui/link";
import { counted, formatCount } from "@/components/ui/numbers";
import { describeRef, qualifiedName, refKey } from "@/lib/model/ref";
import type { Incident } from "@/lib/model/views";
import { causeLabel, MUTED, REGRESSED, SEVERITY_SIGNALS, STATUS_SIGNALS } from "./signals";

/** The first object that the user wrote, and how many more there are. */
export function describeVictims({ resources, resourceCount }: Incident): string | undefined {
  const owned = [...new Map(resources.map(({ owner, ...own }) => [refKey(owner ?? own), owner ?? own])).values()];
  const others = owned.length - 1 + resourceCount - resources.length;
  return owned[0] && describeRef(owned[0]) + (others > 0 ? ` and ${formatCount(others)} more` : "");
}

function Row({ incident, showCluster }: { incident: Incident; showCluster: boolean }): ReactNode {
  const { culprit, status, severity } = incident;
  const victims = describeVictims(incident) ?? incident.controllers.join(", ");
  return (
    <li className="relative flex gap-x-3 px-4 py-2.5 -outline-offset-2 outline-accent hover:bg-inset has-focus-visible:outline-2">
      <SignalIcon {...SEVERITY_SIGNALS[severity]} className="mt-0.5" />
      <div className="flex min-w-0 flex-1 gap-x-6 gap-y-1 @max-2xl:flex-col @2xl:items-center">
        <div className="min-w-0 flex-1">
          <Link
            data-row
            href={incidentAddress(incident.id)}
            className="line-clamp-3 scroll-my-16 text-base font-medium outline-none wrap-anywhere after:absolute after:inset-0 @2xl:line-clamp-2"
          >
            {incident.title}
          </Link>
          <p className="mt-0.5 flex items-center gap-x-1.5 text-xs text-muted @max-2xl:flex-wrap">
            <span className="shrink-0 font-medium text-soft">{causeLabel(incident.cause)}</span>
            {showCluster && <span className="max-w-40 shrink-0 truncate">in {incident.cluster?.name ?? "files"}</span>}
            {(culprit || victims) && <span aria-hidden>·</span>}
            {culprit && <span className="truncate @max-2xl:hidden">{`${culprit.type} ${qualifiedName(culprit)}`}</span>}
            {culprit && victims && <ArrowRight className="size-3 @max-2xl:hidden" />}
            {victims && <span className="truncate">{victims}</span>}
          </p>
        </div>
        <div className="flex shrink-0 items-center gap-4">
          <Bars
            counts={incident.sparkline}
            className={clsx(
              "h-6 w-24 border-b border-line-strong @max-2xl:order-last @max-2xl:ml-auto @max-2xl:h-4 @max-2xl:w-16",
              status === "failing" && severity !== "noise" ? "fill-failure" : "fill-series-rest",
            )}
          />
          <p title={counted(incident.count, "failure")} className="text-xs text-muted @2xl:w-16 @2xl:text-right">
            <span className="font-medium text-ink tabular-nums @2xl:block @2xl:text-sm">
              {formatCount(incident.count)}
              <span className="@2xl:sr-only">× </span>
            </span>
            <Ago at={incident.lastSeen} />
          </p>
          <div className="flex gap-x-2 @max-2xl:order-first @2xl:h-10 @2xl:w-20 @2xl:flex-col @2xl:justify-center">
            <Badge bare {...STATUS_SIGNALS[status]} />
            {incident.mute ? <Badge bare {...MUTED} /> : incident.regressed && <Badge bare {...REGRESSED} />}
          </div>
        </div>
      </div>
    </li>
  );
}

export const IncidentRow = memo(Row);
