import { X } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { incidentAddress, withQuery } from "@/components/api/addresses";
import { useApi, usePagedList } from "@/components/api/hooks";
import { Loaded, LoadMore } from "@/components/api/loaded";
import { Button } from "@/components/ui/button";
import { Panel, PanelMessage } from "@/components/ui/panel";
import { SteadyArea } from "@/components/ui/steady-rows";
import { updateUrl } from "@/components/ui/url-state";
import type { Failure, IncidentDetail } from "@/lib/model/views";
import { FailureDetail } from "./failure-detail";
import { FailureTable, failureKey } from "./failure-table";
import { failuresPath } from "./paths";

/** The failure that the URL names, or else the latest when the list loaded, so that new ones do not replace it mid-read. */
function useSelectedFailure(incidentId: string, failures: Failure[] = [], request: string): Failure | undefined {
  const params = useSearchParams();
  const [first, setFirst] = useState({ request, failure: failures[0] });
  if (first.request !== request || (!first.failure && failures[0])) setFirst({ request, failure: failures[0] });

  const wanted = params.get("failure") ?? first.failure?.id;
  const at = params.get("at");
  const listed = failures.find(({ id }) => id === wanted);
  const sameMoment = useApi<{ failures: Failure[] }>(
    withQuery(`${incidentAddress(incidentId)}/failures`, { from: at, to: at, limit: 1000 }),
    { enabled: !listed && at !== null },
  );
  return listed ?? sameMoment.data?.failures.find(({ id }) => id === wanted) ?? first.failure;
}

export function ResourceChip(): ReactNode {
  const resource = useSearchParams().get("resource");
  if (!resource) return null;
  return (
    <Button
      small
      aria-label="Show every resource"
      onClick={() => updateUrl({ resource: undefined })}
      className="max-w-64"
    >
      <span className="truncate">{resource.split("/").slice(2).join("/")}</span>
      <X className="size-3 text-muted" />
    </Button>
  );
}

/** The stored failures in the timeline's range and lane. */
export function Evidence({ incident }: { incident: IncidentDetail }): ReactNode {
  const params = useSearchParams();
  const list = usePagedList(failuresPath(incident.id, params), "failures", failureKey);
  const selected = useSelectedFailure(incident.id, list.data, list.request);
  const note = params.has("from") || params.has("to") ? "in the timeline's range, latest first" : "latest first";
  return (
    <Panel id="evidence" title="Evidence" note={note} actions={<ResourceChip />}>
      <Loaded query={list}>
        {(failures) => (
          <SteadyArea>
            {failures.length === 0 ? (
              <PanelMessage>No stored failure matches. Try a wider range on the timeline.</PanelMessage>
            ) : (
              <FailureTable failures={failures} selectedId={selected?.id} request={list.request}>
                <LoadMore list={list} label="Show earlier failures" />
              </FailureTable>
            )}
            {selected && <FailureDetail failure={selected} cluster={incident.cluster} />}
          </SteadyArea>
        )}
      </Loaded>
    </Panel>
  );
}
