import { RequestError } from "@/lib/model/errors";
import type { ControllerInfo } from "@/lib/model/inventory";
import { qualifiedName } from "@/lib/model/ref";
import type { ControllerDetail, ControllerSummary } from "@/lib/model/views";
import { readControllers } from "@/lib/storage/inventory";
import { readMarks } from "@/lib/storage/marks";
import { controllerCounts, matchesByController } from "./controller-failures";
import type { Match } from "./count";
import { clusterKeys } from "./filter";
import { markView } from "./incident-view";
import { panelOf } from "./lists";
import { listSources } from "./sources";
import { canReadWorkload, filterAsync, type ViewerStore, visibleIncidents, visibleMarks } from "./viewer-store";

export interface ControllerAddress {
  cluster?: string;
  namespace: string;
  name: string;
}

/** Each visible controller, with the incidents that it logged or that its own pods have. */
async function withIncidents(viewerStore: ViewerStore): Promise<[ControllerSummary, Match[]][]> {
  const { sql, index, access, now } = viewerStore;
  const matchesFor = matchesByController(await visibleIncidents(viewerStore));
  const summarize = (scope: string, controller: ControllerInfo): [ControllerSummary, Match[]] => {
    const incidents = matchesFor(scope, controller);
    const { replicas } = controller;
    const summary = {
      ...controller,
      ready: controller.ready ?? replicas.filter(({ ready }) => ready).length,
      desired: controller.desired ?? replicas.length,
      images: controller.images ?? [...new Set(replicas.map(({ image }) => image))],
      cluster: { key: scope, name: index.scopes.get(scope)?.name ?? scope },
      ...controllerCounts(incidents, now),
    };
    return [summary, incidents];
  };
  const visible = await filterAsync(await readControllers(sql), ([scope, info]) =>
    canReadWorkload(access, scope, info),
  );
  return visible.map(([scope, controller]) => summarize(scope, controller));
}

export async function listControllers(viewerStore: ViewerStore): Promise<ControllerSummary[]> {
  const summaries = (await withIncidents(viewerStore)).map(([summary]) => summary);
  return summaries.sort((a, b) => b.openIncidents - a.openIncidents);
}

export async function readController(
  viewerStore: ViewerStore,
  { cluster, namespace, name }: ControllerAddress,
): Promise<ControllerDetail> {
  const { sql, index } = viewerStore;
  const keys = cluster && clusterKeys([cluster], index.scopes.values());
  const found = (await withIncidents(viewerStore)).find(
    ([own]) => own.name === name && own.namespace === namespace && (!keys || keys.includes(own.cluster.key)),
  );
  if (!found) throw new RequestError("not-found", `No controller ${namespace}/${name} is being followed here.`);

  const [summary, incidents] = found;
  const scope = summary.cluster.key;
  const workloads = [qualifiedName(summary)];
  const marks = await readMarks(sql, { scope, workloads, objects: summary.lease && [qualifiedName(summary.lease)] });
  const ownMarks = marks.filter(({ workload, type }) => workload || type === "leader");
  return {
    ...summary,
    ...panelOf(viewerStore, incidents),
    marks: (await visibleMarks(viewerStore, scope, ownMarks)).map(markView),
    sources: (await listSources(viewerStore)).filter(
      (source) => source.cluster?.key === scope && source.namespace === namespace && source.workload === name,
    ),
  };
}
