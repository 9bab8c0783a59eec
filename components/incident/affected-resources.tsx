import { type ReactNode, use, useMemo, useState } from "react";
import { resourceParam } from "@/components/api/addresses";
import { usePagedList } from "@/components/api/hooks";
import { Loaded, LoadMore } from "@/components/api/loaded";
import { Frozen, ResourceLink } from "@/components/incidents/resource-link";
import { Button } from "@/components/ui/button";
import { counted, formatCount } from "@/components/ui/numbers";
import { Panel } from "@/components/ui/panel";
import { SteadyArea, useSteadyRows } from "@/components/ui/steady-rows";
import { countNoun } from "@/lib/model/count-noun";
import type { IncidentDetail, Resource } from "@/lib/model/views";
import { resourcesPath } from "./paths";

const SHOWN_AT_FIRST = 10;

interface RowsProps {
  resources: Resource[];
  incident: IncidentDetail;
  request?: string;
}

function Rows({ resources, incident, request = "" }: RowsProps): ReactNode {
  const { cluster } = incident;
  const { rows } = useSteadyRows<Resource>(resources, {
    request,
    keyOf: resourceParam,
    refresh: (_, latest) => latest,
  });
  return (
    <ul className="divide-y">
      {rows.map(({ owner, guessed, count, ...own }) => (
        <li key={resourceParam(own)} className="flex justify-between gap-4 px-4 py-2">
          <p className="min-w-0 wrap-anywhere">
            <ResourceLink cluster={cluster} resource={owner ?? own} />
            {owner && (
              <span className="block text-xs text-muted">
                through <ResourceLink cluster={cluster} resource={own} />
              </span>
            )}
            {guessed && <span className="block text-xs text-muted">Guessed from the shape of the text</span>}
          </p>
          {count > 0 && (
            <span className="shrink-0 text-xs/5 text-muted tabular-nums">{counted(count, countNoun(incident))}</span>
          )}
        </li>
      ))}
    </ul>
  );
}

function EveryResource({ incident }: { incident: IncidentDetail }): ReactNode {
  const list = usePagedList<Resource>(resourcesPath(incident.id), "resources", resourceParam);
  return (
    <>
      <Loaded query={list}>
        {(resources) => <Rows resources={resources} incident={incident} request={list.request} />}
      </Loaded>
      <LoadMore list={list} label="Show more resources" />
    </>
  );
}

export function AffectedResources({ incident }: { incident: IncidentDetail }): ReactNode {
  const [expanded, setExpanded] = useState(false);
  const { resources, resourceCount } = incident;
  const frozen = use(Frozen);
  const first = useMemo(() => (frozen ? resources : resources.slice(0, SHOWN_AT_FIRST)), [frozen, resources]);
  if (resourceCount === 0) return null;
  return (
    <Panel title="Affected resources" note={formatCount(resourceCount)}>
      <SteadyArea>
        {expanded ? <EveryResource incident={incident} /> : <Rows resources={first} incident={incident} />}
      </SteadyArea>
      {!expanded && !frozen && resourceCount > SHOWN_AT_FIRST && (
        <div className="flex justify-center border-t p-1.5">
          <Button small variant="ghost" onClick={() => setExpanded(true)}>
            Show more resources
          </Button>
        </div>
      )}
    </Panel>
  );
}
