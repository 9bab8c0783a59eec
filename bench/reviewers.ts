import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { stringify } from "yaml";
import { temporaryFolder } from "../e2e/support/retrace";

export interface Review {
  user: string;
  resourceAttributes: { verb: string; resource: string; namespace?: string };
}

function discoveryOf(group: string, kinds: string[]): object {
  const resources = kinds.map((kind) => ({
    resource: `${kind.toLowerCase()}s`,
    responseKind: { kind },
    scope: "Namespaced",
  }));
  return { items: [{ metadata: { name: group }, versions: [{ version: "v1", resources }] }] };
}

/** Stands in for as much of each cluster as a web replica asks for, and returns the flags that lead to them. */
export async function startReviewers(
  keys: string[],
  kinds: string[],
  allows: (review: Review) => boolean,
): Promise<string[]> {
  const clusters = await Promise.all(
    keys.map(async (name) => {
      const answers: Record<string, object> = {
        "/api": discoveryOf("", ["Pod", "ConfigMap", "Event"]),
        "/apis": discoveryOf("example.io", kinds),
        "/api/v1/namespaces/kube-system": { metadata: { uid: name } },
      };
      const server = createServer(async (request, response) => {
        const review = request.method === "POST" && ((await json(request)) as { spec: Review }).spec;
        const answer = review ? { status: { allowed: allows(review) } } : answers[request.url?.split("?")[0] ?? ""];
        response.writeHead(answer ? 200 : 404, { "content-type": "application/json" }).end(JSON.stringify(answer));
      });
      await once(server.listen(0, "127.0.0.1"), "listening");
      const address = `http://127.0.0.1:${(server.unref().address() as AddressInfo).port}`;
      return { name, cluster: { server: address, "insecure-skip-tls-verify": true } };
    }),
  );
  const path = join(temporaryFolder(), "kubeconfig");
  const contexts = keys.map((name) => ({ name, context: { cluster: name, user: "retrace" } }));
  const users = [{ name: "retrace", user: {} }];
  writeFileSync(path, stringify({ apiVersion: "v1", kind: "Config", clusters, contexts, users }));
  return ["--kubeconfig", path, ...keys.flatMap((key) => ["--context", key])];
}
