import { RequestError } from "@/lib/model/errors";
import type { Ref } from "@/lib/model/ref";
import { existsIn } from "@/lib/model/trace-nodes";
import type { Tracers } from "@/lib/model/tracing";
import type { ResourceHistory } from "@/lib/model/views";
import { type AskCollector, lastAttemptOn } from "./attempts";
import { clusterKeys } from "./filter";
import { labelOf } from "./incident-view";
import { panelOf } from "./lists";
import { readResourceHistory } from "./resource";
import { readTrace } from "./trace";
import type { ViewerStore } from "./viewer-store";

type Found = Pick<ResourceHistory, "cluster" | "ref" | "owners">;

/** What is stored of an object. One that only the cluster or a log knows has no history, and has its page all the same. */
export async function readResource(
  viewerStore: ViewerStore,
  cluster: string | undefined,
  ref: Ref,
  collectors: Tracers & { readAttempts: AskCollector },
): Promise<ResourceHistory> {
  try {
    return await readResourceHistory(viewerStore, cluster, ref);
  } catch (error) {
    if (!(error instanceof RequestError && error.code === "not-found")) throw error;
    const found =
      (await findInCluster(viewerStore, cluster, ref, collectors)) ??
      (await findInLogs(viewerStore, cluster, ref, collectors.readAttempts));
    if (!found) throw error;
    return { ...found, conditions: [], deletedAt: null, children: [], marks: [], ...panelOf(viewerStore, []) };
  }
}

async function findInCluster(
  viewerStore: ViewerStore,
  cluster: string | undefined,
  ref: Ref,
  tracers: Tracers,
): Promise<Found | undefined> {
  const { kind } = ref;
  const live = kind && (await readTrace(viewerStore, cluster, { ...ref, kind }, tracers).catch(() => undefined));
  if (!live || !existsIn(live.trace)) return undefined;
  return { cluster: live.cluster, ref: live.trace.root.ref, owners: live.trace.owners };
}

async function findInLogs(
  viewerStore: ViewerStore,
  cluster: string | undefined,
  ref: Ref,
  ask: AskCollector,
): Promise<Found | undefined> {
  const { scopes } = viewerStore.index;
  for (const key of cluster ? clusterKeys([cluster], scopes.values()) : scopes.keys()) {
    const scope = scopes.get(key);
    if (scope?.type === "cluster" && (await lastAttemptOn(viewerStore, ask, key, ref).catch(() => undefined)))
      return { cluster: labelOf(scope), ref, owners: [] };
  }
  return undefined;
}
