import { RequestError } from "@/lib/model/errors";
import type { Ref } from "@/lib/model/ref";
import { existsIn } from "@/lib/model/trace-nodes";
import type { Tracers } from "@/lib/model/tracing";
import type { ResourceHistory } from "@/lib/model/views";
import { panelOf } from "./lists";
import { readResourceHistory } from "./resource";
import { readTrace } from "./trace";
import type { ViewerStore } from "./viewer-store";

/** What is stored of an object. One of a kind that is not watched has no history, and has its page all the same. */
export async function readResource(
  viewerStore: ViewerStore,
  cluster: string | undefined,
  ref: Ref,
  tracers: Tracers,
): Promise<ResourceHistory> {
  try {
    return await readResourceHistory(viewerStore, cluster, ref);
  } catch (error) {
    const { kind } = ref;
    if (!kind || !(error instanceof RequestError && error.code === "not-found")) throw error;
    const live = await readTrace(viewerStore, cluster, { ...ref, kind }, tracers).catch(() => undefined);
    if (!live || !existsIn(live.trace)) throw error;
    const { root, owners } = live.trace;
    return {
      cluster: live.cluster,
      ref: root.ref,
      owners,
      conditions: [],
      deletedAt: null,
      children: [],
      marks: [],
      ...panelOf(viewerStore, []),
    };
  }
}
