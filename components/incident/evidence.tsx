import { SearchX, X } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, type RefObject, useEffect, useRef, useState } from "react";
import { incidentAddress, withQuery } from "@/components/api/addresses";
import { useApi, usePagedList } from "@/components/api/hooks";
import { Loaded, LoadMore } from "@/components/api/loaded";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Panel, PanelMessage } from "@/components/ui/panel";
import { SteadyArea } from "@/components/ui/steady-rows";
import { updateUrl } from "@/components/ui/url-state";
import type { Failure, IncidentDetail } from "@/lib/model/views";
import { FailureDetail } from "./failure-detail";
import { FailureTable, failureKey } from "./failure-table";
import { failuresPath } from "./paths";

/** The failure that the URL names, or else the latest when the list loaded, so that new ones do not replace it mid-read. */
function useSelectedFailure(
  incidentId: string,
  loaded: Failure[] | undefined,
  request: string,
): { selected?: Failure; isGone: boolean } {
  const failures = loaded ?? [];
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
  const found = listed ?? sameMoment.data?.failures.find(({ id }) => id === wanted);
  if (!params.has("failure")) return { selected: found ?? first.failure, isGone: false };
  const hasLooked = at === null || sameMoment.isError || (sameMoment.isSuccess && !sameMoment.isPlaceholderData);
  return { selected: found, isGone: !found && loaded !== undefined && hasLooked };
}

/** A link to one failure opens at it. Choosing another later moves nothing. */
function useScrollToLinked(isSettled: boolean): RefObject<HTMLDivElement | null> {
  const element = useRef<HTMLDivElement>(null);
  const isDue = useRef(useSearchParams().has("failure"));
  useEffect(() => {
    if (!isSettled || !isDue.current) return;
    isDue.current = false;
    element.current?.scrollIntoView({ block: "center" });
  }, [isSettled]);
  return element;
}

function GoneNotice(): ReactNode {
  const showLatest = (
    <Button small onClick={() => updateUrl({ failure: undefined, at: undefined }, { replace: true })}>
      Show the latest
    </Button>
  );
  return (
    <div className="border-t p-4">
      <Notice tone="caution" icon={SearchX} role="status" title="The linked failure is not stored." action={showLatest}>
        Older evidence is thinned, and expires.
      </Notice>
    </div>
  );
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
  const { selected, isGone } = useSelectedFailure(incident.id, list.data, list.request);
  const detail = useScrollToLinked(list.data !== undefined && (selected !== undefined || isGone));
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
            <div ref={detail}>
              {selected && <FailureDetail failure={selected} cluster={incident.cluster} />}
              {isGone && <GoneNotice />}
            </div>
          </SteadyArea>
        )}
      </Loaded>
    </Panel>
  );
}
