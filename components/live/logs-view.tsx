"use client";

import { Unlink } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { logsAddress } from "@/components/api/addresses";
import { useApi } from "@/components/api/hooks";
import { Loaded } from "@/components/api/loaded";
import { NoControllers } from "@/components/controllers/no-controllers";
import { BlindSpots } from "@/components/sources/blind-spots";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Select } from "@/components/ui/select";
import { updateUrl } from "@/components/ui/url-state";
import { qualifiedName } from "@/lib/model/ref";
import type { ControllerSummary } from "@/lib/model/views";
import { LineViewer } from "./line-viewer";

const addressOf = (controller: ControllerSummary): string => logsAddress(controller.cluster, controller);

function choose(controller: ControllerSummary | undefined, replace: boolean): void {
  if (!controller) return;
  const { cluster, namespace, name } = controller;
  updateUrl({ cluster: cluster.key, namespace, name, pod: undefined }, { replace });
}

function ControllerLogs({ controller }: { controller: ControllerSummary }): ReactNode {
  const { cluster, namespace, name } = controller;
  return (
    <LineViewer
      path={addressOf(controller)}
      clusterKey={cluster.key}
      fileName={`${name}.log`}
      feeds={(source) => source.namespace === namespace && source.workload === name}
    />
  );
}

function Pickers({ controllers, chosen }: { controllers: ControllerSummary[]; chosen?: ControllerSummary }): ReactNode {
  const pod = useSearchParams().get("pod") ?? "";
  const pods = new Set(["", ...(chosen?.replicas.map((replica) => replica.pod) ?? []), pod]);
  const severalClusters = new Set(controllers.map(({ cluster }) => cluster.key)).size > 1;
  const options = controllers.map((controller): [string, string] => [
    addressOf(controller),
    qualifiedName(controller) + (severalClusters ? ` (${controller.cluster.name})` : ""),
  ]);
  return (
    <>
      <Select
        label="Controller"
        options={chosen ? options : [["", "Choose a controller"], ...options]}
        value={chosen ? addressOf(chosen) : ""}
        onChange={(address) =>
          choose(
            controllers.find((controller) => addressOf(controller) === address),
            false,
          )
        }
      />
      <Select
        label="Pod"
        options={[...pods].map((name) => [name, name || "All pods"])}
        value={pod}
        onChange={(pod) => updateUrl({ pod }, { replace: true })}
      />
    </>
  );
}

export function LogsView(): ReactNode {
  const params = useSearchParams();
  const query = useApi<{ controllers: ControllerSummary[] }>("/controllers");
  const listed = query.data?.controllers ?? [];
  // What is on the page stays when its controller leaves the list, as each does for a moment when Retrace restarts.
  const [shown, setShown] = useState<ControllerSummary>();
  const isListed = !shown || listed.some((controller) => addressOf(controller) === addressOf(shown));
  const controllers = isListed ? listed : [...listed, shown];
  const named = params.get("name");
  const chosen = controllers.find(
    ({ cluster, namespace, name }) =>
      !named ||
      (name === named &&
        namespace === params.get("namespace") &&
        cluster.key === (params.get("cluster") ?? cluster.key)),
  );
  if (chosen && chosen !== shown) setShown(chosen);
  // The default goes into the URL, so that it neither changes with the list's order nor differs for a colleague.
  useEffect(() => {
    if (!named) choose(chosen, true);
  }, [named, chosen]);

  return (
    <div className="grid grid-cols-1 gap-4">
      <PageHeader
        title="Logs"
        actions={controllers.length > 0 && <Pickers controllers={controllers} chosen={chosen} />}
      />
      {!chosen && <BlindSpots />}
      <Loaded query={query}>
        {() => {
          if (chosen) return <ControllerLogs key={addressOf(chosen)} controller={chosen} />;
          if (!named) return <NoControllers />;
          return (
            <Notice tone="caution" icon={Unlink} title={`Retrace is not following ${named}.`}>
              It may have been removed, or you may not be allowed to read its logs.
            </Notice>
          );
        }}
      </Loaded>
    </div>
  );
}
