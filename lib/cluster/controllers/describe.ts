import type { ControllerInfo } from "@/lib/model/inventory";
import type { Container, Pod } from "./pod";
import { isProxyContainer } from "./well-known";
import type { DeclaredController } from "./workloads";

/** The names that operator frameworks and charts give to the main container. */
const MAIN_CONTAINER = /(^|-)(manager|controller|operator)$/;

/** A controller as the pages list it. */
export function describeController({ workload, pods, foundBy, holding, declared }: DeclaredController): ControllerInfo {
  const lease = holding?.lease;
  const newestFirst = [...(declared ? [declared.template] : []), ...pods.toReversed()];
  const containers = newestFirst.map(ownFirst);
  const images = [...containers.flatMap((own) => own.slice(0, 1)), ...containers.flat()].map(({ image }) => image);
  return {
    namespace: workload.namespace,
    name: workload.name,
    kind: workload.kind,
    serviceAccount: newestFirst[0]?.serviceAccount,
    foundBy,
    ...(lease && {
      lease: { group: "coordination.k8s.io", kind: "Lease", namespace: lease.namespace, name: lease.name },
    }),
    ready: declared?.ready,
    desired: declared?.desired,
    images: [...new Set(images)],
    replicas: pods.map((pod) => {
      const own = ownFirst(pod);
      return {
        pod: pod.name,
        containers: own.map(({ name }) => name),
        image: own[0]?.image ?? "",
        ready: pod.ready,
        restarts: pod.containers.reduce((sum, { restarts }) => sum + restarts, 0),
        leader: pod === holding?.leader,
      };
    }),
  };
}

/** The containers that keep running, with the controller's own before its sidecars. */
function ownFirst({ containers, defaultContainer, workload }: Pod): Container[] {
  const rank = ({ name, init }: Container): number => {
    if (name === defaultContainer) return 0;
    if (init || isProxyContainer(name)) return 5;
    if (name === workload.name) return 1;
    if (MAIN_CONTAINER.test(name)) return 2;
    return `-${workload.name}-`.includes(`-${name}-`) ? 3 : 4;
  };
  return containers.filter(({ init, sidecar }) => !init || sidecar).sort((a, b) => rank(a) - rank(b));
}
