import type { ReactNode } from "react";
import type { Query } from "@/components/api/addresses";
import { usePagedList } from "@/components/api/hooks";
import { Loaded, LoadMore } from "@/components/api/loaded";
import { IncidentList } from "@/components/incidents/incident-list";
import { ResourceName } from "@/components/incidents/resource-link";
import { SEVERITY_SIGNALS } from "@/components/incidents/signals";
import { Ago } from "@/components/time/time";
import { SignalIcon } from "@/components/ui/badge";
import { Fold } from "@/components/ui/fold";
import { counted, formatCount } from "@/components/ui/numbers";
import { useSteadyRows, WaitingRows } from "@/components/ui/steady-rows";
import type { Grouping, IncidentGroup } from "@/lib/model/views";
import { listPath } from "./filters";

const NO_GROUPS: IncidentGroup[] = [];
const keyOf = ({ value }: IncidentGroup): string => value;

function GroupSummary({ group }: { group: IncidentGroup }): ReactNode {
  return (
    <>
      <SignalIcon {...SEVERITY_SIGNALS[group.severity]} />
      <span className="min-w-0 flex-1 text-base font-medium wrap-anywhere">
        {group.resource ? <ResourceName resource={group.resource} /> : group.label}
      </span>
      <span className="flex shrink-0 text-right text-xs text-muted tabular-nums max-sm:flex-col">
        <span>{counted(group.incidentCount, "incident")}</span>
        <span className="sm:w-32">
          {counted(group.countInRange, "failure")}
          {group.sharedCount > 0 && <span className="block">{formatCount(group.sharedCount)} shared</span>}
        </span>
        <span className="w-20 max-sm:hidden">
          <Ago at={group.lastSeen} />
        </span>
      </span>
    </>
  );
}

export function GroupList({ filters, by, empty }: { filters: Query; by: Grouping; empty: ReactNode }): ReactNode {
  const list = usePagedList(listPath(filters, by), "groups", keyOf);
  const { rows, ...held } = useSteadyRows(list.data ?? NO_GROUPS, {
    request: list.request,
    keyOf,
    refresh: (_, latest) => latest,
  });
  return (
    <Loaded query={list}>
      {() => (
        <>
          {rows.length === 0 && empty}
          <WaitingRows {...held} />
          <div className="divide-y">
            {rows.map((group) => (
              <Fold key={group.value} id={`${by}:${group.value}`} summary={<GroupSummary group={group} />}>
                <div className="sm:pl-7">
                  <IncidentList path={listPath({ ...filters, group: `${by}:${group.value}` })} />
                </div>
              </Fold>
            ))}
          </div>
          {rows.some(({ sharedCount }) => sharedCount > 0) && (
            <p className="border-t px-4 py-2 text-xs text-muted">
              A shared failure belongs to more than one {by} and is counted under each, so these groups add up to more
              than the whole.
            </p>
          )}
          <LoadMore list={list} label="Show more groups" />
        </>
      )}
    </Loaded>
  );
}
