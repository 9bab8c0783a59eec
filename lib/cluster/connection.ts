import { builtInResource } from "@/lib/kube/kinds";
import type { ClusterReader, KubeObject } from "@/lib/model/cluster";
import type { Target } from "./kubeconfig";
import { resourcePath } from "./paths";
import { createReader } from "./reader";
import { statusOf } from "./request-error";
import { Transport } from "./transport";
import { WatchCache } from "./watch-cache";

export interface Connection {
  target: Target;
  reader: ClusterReader;
  transport: Transport;
  /** Is kept by the watches, and spares the reader its requests. */
  cache: WatchCache;
  /** kube-system's UID or, where that is refused, the server's address. Rejects when there is no way in at all. */
  identify(): Promise<string>;
  close(): void;
}

/** Nothing is read or sent until the connection is used. */
export function connect(target: Target): Connection {
  const transport = new Transport(target);
  const cache = new WatchCache(transport);
  return {
    target,
    transport,
    cache,
    reader: { ...createReader(transport, cache), context: target.context },
    async identify(): Promise<string> {
      try {
        const namespace = await transport.json<Partial<KubeObject>>(
          resourcePath(builtInResource("Namespace"), { name: "kube-system" }),
        );
        return namespace.metadata?.uid ?? target.server;
      } catch (error) {
        if (statusOf(error) === 403 || statusOf(error) === 404) return target.server;
        throw error;
      }
    },
    close: () => transport.close(),
  };
}
