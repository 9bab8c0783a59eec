"use client";

import { ListFilter } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import type { Query } from "@/components/api/addresses";
import { useApi, useServerStatus } from "@/components/api/hooks";
import { IncidentList } from "@/components/incidents/incident-list";
import { RunPanel } from "@/components/run/run-panel";
import { CopyLinkButton } from "@/components/share/copy-link-button";
import { spanParams } from "@/components/time/range";
import { RangePicker } from "@/components/time/range-picker";
import { Histogram } from "@/components/timeline/histogram";
import { Button } from "@/components/ui/button";
import { Fold } from "@/components/ui/fold";
import { counted } from "@/components/ui/numbers";
import { Panel } from "@/components/ui/panel";
import { Popover } from "@/components/ui/popover";
import { SearchField } from "@/components/ui/search-field";
import { Segmented } from "@/components/ui/segmented";
import { SteadyArea } from "@/components/ui/steady-rows";
import { updateUrl } from "@/components/ui/url-state";
import type { Overview } from "@/lib/model/views";
import { ActiveFilters } from "./active-filters";
import { Facets } from "./facets";
import { filtersOf, groupingOf, listPath, mutedFiltersOf, overviewPath } from "./filters";
import { GroupList } from "./group-list";
import { NoIncidents } from "./no-incidents";
import { Welcome } from "./welcome";

const GROUP_OPTIONS = { none: "None", cause: "Cause", resource: "Resource", controller: "Controller" };

function HiddenIncidents(props: { id: string; count: number; reason: string; filters: Query }): ReactNode {
  if (props.count === 0) return null;
  const summary = (
    <span className="text-muted">
      <span className="mr-1.5 font-medium text-ink">{counted(props.count, `${props.id} incident`)} </span>
      {props.reason}
    </span>
  );
  return (
    <div className="card overflow-clip">
      <Fold id={props.id} summary={summary}>
        <IncidentList path={listPath(props.filters)} />
      </Fold>
    </div>
  );
}

function Results({ overview }: { overview?: Overview }): ReactNode {
  const params = useSearchParams();
  const filters = filtersOf(params);
  const by = groupingOf(params);
  const grouping = (
    <>
      <span className="mr-1 text-xs text-muted max-sm:hidden">Group by</span>
      <Segmented
        label="Group by"
        options={GROUP_OPTIONS}
        value={by ?? "none"}
        onChange={(value) => updateUrl({ by: value === "none" ? undefined : value, open: undefined })}
      />
    </>
  );
  return (
    <SteadyArea className="grid grid-cols-1 gap-3">
      <Panel
        title={overview ? counted(overview.total, "incident") : "Results"}
        note={<span className="max-sm:hidden">worst first</span>}
        actions={grouping}
        className="overflow-clip"
      >
        {by ? (
          <GroupList key={by} filters={filters} by={by} empty={<NoIncidents />} />
        ) : (
          <IncidentList path={listPath(filters)} empty={<NoIncidents />} />
        )}
      </Panel>
      <HiddenIncidents
        id="muted"
        count={overview?.hidden.muted ?? 0}
        reason="Still recorded, and back when the mute ends."
        filters={mutedFiltersOf(params)}
      />
      <HiddenIncidents
        id="noise"
        count={params.get("severity") ? 0 : (overview?.hidden.noise ?? 0)}
        reason="Symptoms, and failures that passed or never persisted."
        filters={{ ...filters, severity: "noise" }}
      />
    </SteadyArea>
  );
}

export function OverviewView(): ReactNode {
  const params = useSearchParams();
  const status = useServerStatus();
  const path = overviewPath(filtersOf(params));
  const { data: overview, isPlaceholderData } = useApi<Overview>(path);

  const nothingStored = overview && overview.total + overview.hidden.noise + overview.hidden.muted === 0;
  if (nothingStored && status?.clusters.length === 0 && !status.importing && !status.viewer) {
    return <Welcome reasons={status.problems} />;
  }

  const facets = overview && <Facets facets={overview.facets} request={`${path} ${isPlaceholderData}`} />;
  const filterButton = (
    <Button icon={ListFilter} className="lg:hidden">
      Filters
    </Button>
  );
  return (
    <div className="grid grid-cols-1 gap-x-6 gap-y-3 lg:grid-cols-[12.5rem_minmax(0,1fr)]">
      <h1 className="self-center text-xl font-semibold tracking-tight">Incidents</h1>
      <div className="flex flex-wrap gap-2">
        <SearchField
          label="Search incidents"
          placeholder="Search, or ask “why is shop/web failing?”"
          value={params.get("q") ?? ""}
          onChange={(q) => updateUrl({ q }, { replace: true })}
        />
        <Popover label="Filters" trigger={filterButton} className="w-64 p-2">
          {facets}
        </Popover>
        <RangePicker />
        <CopyLinkButton />
      </div>
      <div className="grid grid-cols-1 content-start gap-3 lg:col-start-2 lg:row-start-2">
        <RunPanel />
        <ActiveFilters />
        {overview?.histogram && (
          <Histogram
            histogram={overview.histogram}
            failures={overview.countInRange}
            onSelect={(span) => updateUrl(spanParams(span))}
          />
        )}
        <Results overview={overview} />
      </div>
      <aside aria-label="Filters" className="-ml-2 pt-1 max-lg:hidden lg:row-start-2">
        {facets}
      </aside>
    </div>
  );
}
