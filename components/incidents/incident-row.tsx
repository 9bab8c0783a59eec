import clsx from "clsx";
import { memo, type ReactNode } from "react";
import { incidentAddress } from "@/components/api/addresses";
import { Ago } from "@/components/time/time";
import { Badge, SignalIcon } from "@/components/ui/badge";
import { Bars } from "@/components/ui/bars";
import { Link } from "@/components/ui/link";
import { counted, formatCount } from "@/components/ui/numbers";
import { countNoun } from "@/lib/model/count-noun";
import { describeRef, refKey } from "@/lib/model/ref";
import type { Incident } from "@/lib/model/views";
import { causeLabel, MUTED, REGRESSED, SEVERITY_SIGNALS, STATUS_SIGNALS } from "./signals";

/** The first object that the user wrote, and how many more there are. */
export function describeVictims({ resources, resourceCount }: Incident): string | undefined {
  const owned = [...new Map(resources.map(({ owner, ...own }) => [refKey(owner ?? own), owner ?? own])).values()];
  const others = owned.length - 1 + resourceCount - resources.length;
  return owned[0] && describeRef(owned[0]) + (others > 0 ? ` and ${formatCount(others)} more` : "");
}

function Row({ incident, showCluster }: { incident: Incident; showCluster: boolean }): ReactNode {
  const { title, controllers, status, severity, count, countInRange = count } = incident;
  const inAll = countInRange === count ? "" : ` in this view, of ${formatCount(count)}`;
  const context = [
    incident.root ? "A symptom of another incident" : incident.setAside?.replace(/\.$/, ""),
    countInRange !== count && `${counted(count, countNoun(incident))} in all`,
    incident.symptoms && counted(incident.symptoms.length, "symptom"),
    showCluster && (incident.cluster?.name ?? "Imported files"),
    describeVictims(incident),
    controllers.length > 2 ? counted(controllers.length, "controller") : controllers.join(", "),
  ]
    .filter(Boolean)
    .join(" · ");
  return (
    <li className="relative flex gap-x-3 px-4 py-2.5 -outline-offset-2 outline-accent hover:bg-inset has-focus-visible:outline-2">
      {severity === "critical" && status === "failing" && (
        <span className="absolute inset-y-0 left-0 w-0.5 bg-failure" />
      )}
      <SignalIcon
        {...SEVERITY_SIGNALS[severity]}
        {...(status === "recovered" && { tone: "neutral" })}
        className="mt-0.5"
      />
      <div className="flex min-w-0 flex-1 gap-x-6 gap-y-1 @max-2xl:flex-col @2xl:items-center">
        <div className="min-w-0 flex-1">
          <Link
            data-row
            href={incidentAddress(incident.id)}
            className="line-clamp-3 scroll-my-16 text-base font-medium outline-none wrap-anywhere after:absolute after:inset-0 @2xl:line-clamp-2"
          >
            {title}
          </Link>
          <p title={context} className="mt-0.5 truncate text-xs text-muted">
            <span className="font-medium text-soft">{causeLabel(incident.cause)}</span>
            {context && ` · ${context}`}
          </p>
        </div>
        <div className="flex shrink-0 items-center gap-4 @2xl:gap-5">
          <Bars
            counts={incident.sparkline}
            className={clsx(
              "h-6 w-24 border-b border-line-strong @max-2xl:order-last @max-2xl:ml-auto @max-2xl:h-4 @max-2xl:w-16",
              status === "failing" && severity !== "noise" ? "fill-failure" : "fill-series-rest",
            )}
          />
          <p
            title={counted(countInRange, countNoun(incident)) + inAll}
            className="text-xs text-muted @2xl:w-14 @2xl:text-right"
          >
            <span className="font-medium text-ink tabular-nums @2xl:block @2xl:text-sm">
              {formatCount(countInRange)}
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
