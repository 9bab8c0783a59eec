import { INIT_UNFINISHED } from "@/lib/kube/health/workloads";
import { builtInResource } from "@/lib/kube/kinds";
import type { KubeObject, Watch } from "@/lib/model/cluster";
import { statusProblemsOf } from "./conditions";
import { follow } from "./follow";
import type { GraceTimer } from "./grace-timer";
import { identityOf } from "./identity";

/**
 * The kubelet reports a pod's other troubles in events, but not an init container that runs on. Only pending pods
 * are watched for it, and nothing is kept of those that are not in init.
 */
export function watchInitWaits(watch: Watch, timer: GraceTimer, signal: AbortSignal): Promise<void> {
  // The pod's own key belongs to the watch of owners, which sees no status.
  const keyOf = (pod: KubeObject): string => `init/${identityOf(pod)}`;
  const upsert = (pod: KubeObject, live: boolean): void => {
    const waits = statusProblemsOf(pod).filter(({ entry }) => entry.reason === INIT_UNFINISHED);
    timer.update(keyOf(pod), pod.metadata.deletionTimestamp ? [] : waits, { live, now: Date.now() });
  };
  return follow(
    watch,
    builtInResource("Pod"),
    { upsert, remove: (pod) => timer.forget(keyOf(pod)) },
    { signal, fieldSelector: "status.phase=Pending", purpose: "init containers" },
  );
}
