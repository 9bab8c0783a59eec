"use client";

import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { incidentAddress } from "@/components/api/addresses";
import { ApiError } from "@/components/api/client";
import { useApi } from "@/components/api/hooks";
import { Loaded } from "@/components/api/loaded";
import { SourceFrames } from "@/components/run/source-frames";
import { ShareButton } from "@/components/share/share-dialog";
import { type Span, spanParams } from "@/components/time/range";
import { IncidentTimeline } from "@/components/timeline/incident-timeline";
import { IncidentTrace } from "@/components/trace/incident-trace";
import { Button } from "@/components/ui/button";
import { Panel, PanelMessage } from "@/components/ui/panel";
import { updateUrl } from "@/components/ui/url-state";
import type { IncidentDetail, Timeline } from "@/lib/model/views";
import { Evidence } from "./evidence";
import { IncidentLayout } from "./incident-layout";
import { NoteForm } from "./notes";
import { timelinePath } from "./paths";
import { MuteMenu, MuteNotice } from "./triage";

function zoomTo(span?: Span): void {
  updateUrl({ ...spanParams(span), failure: undefined, at: undefined });
}

function LiveTimeline({ incident }: { incident: IncidentDetail }): ReactNode {
  const query = useApi<Timeline | null>(timelinePath(incident.id, useSearchParams()));
  if (query.data)
    return <IncidentTimeline timeline={query.data} resourceCount={incident.resourceCount} onZoom={zoomTo} />;
  // A link with a damaged range would otherwise leave no way to the whole incident.
  const reset = query.error instanceof ApiError && query.error.status === 400 && (
    <Button small onClick={() => zoomTo()}>
      Reset zoom
    </Button>
  );
  return (
    <Panel title="Timeline" actions={reset}>
      <Loaded query={query}>
        {() => <PanelMessage>These failures carry no times, so there is nothing to draw.</PanelMessage>}
      </Loaded>
    </Panel>
  );
}

export function IncidentView({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useApi<IncidentDetail>(incidentAddress(id))}>
      {(incident) => (
        <IncidentLayout
          incident={incident}
          actions={
            <>
              <MuteMenu id={id} />
              <ShareButton id={id} />
            </>
          }
          notice={<MuteNotice incident={incident} />}
          source={<SourceFrames incident={incident} />}
          trace={<IncidentTrace incident={incident} />}
          timeline={<LiveTimeline incident={incident} />}
          evidence={<Evidence incident={incident} />}
          noteForm={<NoteForm id={id} />}
        />
      )}
    </Loaded>
  );
}
