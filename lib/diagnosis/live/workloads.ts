import { at, labelsAt, textAt } from "@/lib/kube/fields";
import type { ClusterReader, KubeObject } from "@/lib/model/cluster";
import { argumentsOf, containersOf } from "../objects/controller-scope";
import { selects } from "../objects/selectors";
import { found, seenIn } from "./bounded-reader";

const KINDS = ["Deployment", "StatefulSet", "DaemonSet"];
const MOST_WORKLOADS = 2000;
/** A field manager is named after its program by default, and these are the names of many programs. */
const ANY_PROGRAM =
  /^(?:manager|main|operator|controller|controller-manager|app|server|kopf|Go-http-client|OpenAPI-Generator)$/;

/** In the whole cluster, or in `namespace` alone where Retrace may not see more. */
export async function listWorkloads(reader: ClusterReader, namespace?: string): Promise<KubeObject[]> {
  const lists = KINDS.map(async (kind) => {
    const all = await reader.list({ group: "apps", kind }, { limit: MOST_WORKLOADS });
    const isRefused = all.state === "unreadable" && !all.partial && namespace;
    return seenIn(isRefused ? await reader.list({ group: "apps", kind }, { namespace }) : all);
  });
  return (await Promise.all(lists)).flat();
}

export async function workloadsIn(namespace: string | undefined, reader: ClusterReader): Promise<KubeObject[]> {
  return (await Promise.all(KINDS.map((kind) => reader.list({ group: "apps", kind }, { namespace })))).flatMap(seenIn);
}

/** Its pods that are not on their way out. Undefined where they cannot all be read. */
export async function podsOf(workload: KubeObject, reader: ClusterReader): Promise<KubeObject[] | undefined> {
  const selector = at(workload, "spec.selector");
  const pods = await podsLabelled(labelsAt(selector, "matchLabels"), workload.metadata.namespace, reader);
  return pods?.filter(({ metadata }) => selects(selector, metadata.labels));
}

export async function podsLabelled(
  matchLabels: Record<string, string>,
  namespace: string | undefined,
  reader: ClusterReader,
): Promise<KubeObject[] | undefined> {
  const labelSelector = Object.entries(matchLabels)
    .map((pair) => pair.join("="))
    .join();
  const pods = found(
    await reader.list({ group: "", kind: "Pod" }, { namespace, ...(labelSelector && { labelSelector }) }),
  );
  return pods?.filter(({ metadata }) => !metadata.deletionTimestamp && selects({ matchLabels }, metadata.labels));
}

/** Without their registries, which many products share. */
export function imagesOf(workload: KubeObject): string[] {
  return containersOf(workload).flatMap(
    (container) => textAt(container, "image")?.replace(/^[^/]*[.:][^/]*\//, "") ?? [],
  );
}

/** Whether a field manager has the name of this workload or of its program, perhaps with a suffix on either side. */
export function writesAs(workload: KubeObject, manager: string): boolean {
  const lastPart = (path = ""): string => path.split("/").at(-1)?.split(/[:@]/)[0] ?? "";
  const programs = [...imagesOf(workload), ...containersOf(workload).map((container) => argumentsOf(container)[0])];
  const { name } = workload.metadata;
  if (ANY_PROGRAM.test(manager)) return false;
  return (
    `-${name}-`.includes(`-${manager}-`) ||
    (manager.startsWith(`${name}-`) && !ANY_PROGRAM.test(name)) ||
    programs.map(lastPart).includes(manager)
  );
}
