import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { type Query, withQuery } from "@/components/api/addresses";
import { spanParams } from "@/components/time/range";
import { Histogram } from "@/components/timeline/histogram";
import { Fold } from "@/components/ui/fold";
import { counted } from "@/components/ui/numbers";
import { Panel, PanelMessage } from "@/components/ui/panel";
import { SteadyArea } from "@/components/ui/steady-rows";
import type { Incident, Overview } from "@/lib/model/views";
import { IncidentRows } from "./incident-list";

interface IncidentsPanelProps {
  incidents: Incident[];
  histogram: Overview["histogram"];
  /** The overview's filters for the same incidents. Dragging on the chart opens it at that range. */
  filters: Query;
}

/** The failures and incidents of one resource or controller. */
export function IncidentsPanel({ incidents, histogram, filters }: IncidentsPanelProps): ReactNode {
  const router = useRouter();
  const real = incidents.filter(({ severity }) => severity !== "noise");
  const noise = incidents.filter(({ severity }) => severity === "noise");
  return (
    <>
      {histogram && (
        <Histogram
          histogram={histogram}
          onSelect={(span) =>
            router.push(withQuery("/", { ...filters, ...spanParams(span), open: ["noise", "muted"] }))
          }
        />
      )}
      <SteadyArea>
        <Panel title="Incidents" note={incidents.length > 0 && "worst first"} className="overflow-clip">
          {incidents.length === 0 && <PanelMessage>No failure is recorded.</PanelMessage>}
          <div className="divide-y">
            {real.length > 0 && <IncidentRows incidents={real} />}
            {noise.length > 0 && (
              <Fold id="noise" summary={<span className="text-muted">{counted(noise.length, "noise incident")}</span>}>
                <IncidentRows incidents={noise} />
              </Fold>
            )}
          </div>
        </Panel>
      </SteadyArea>
    </>
  );
}
