import { resourceAddress } from "@/components/api/addresses";
import type { ControllerSummary } from "@/lib/model/views";

/** For a controller that lacks a ready pod, the page that says why. What stops it from running is not in its own log. */
export function unreadyAddress({
  cluster,
  kind,
  namespace,
  name,
  ready,
  desired,
  replicas,
}: ControllerSummary): string | undefined {
  const unready = replicas.find((replica) => !replica.ready);
  if (!unready && ready >= desired) return undefined;
  // A static pod's workload is no object in the API.
  return resourceAddress(cluster, { kind, namespace, name: kind === "Pod" ? (unready?.pod ?? name) : name });
}
