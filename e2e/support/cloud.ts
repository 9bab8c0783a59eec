import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface Repository {
  description?: string;
  labels: Record<string, string>;
  /** What people have pushed. It goes with the repository, for good. */
  contents: string[];
}

export interface Cloud {
  url: string;
  /** By the last part of each name. */
  repositories: Map<string, Repository>;
  close(): void;
}

const notFoundPage = (url: string): string => `<!DOCTYPE html>
<html lang=en>
  <meta charset=utf-8>
  <title>Error 404 (Not Found)</title>
  <style>body{margin:7% auto 0;max-width:390px;font:15px/22px sans-serif}</style>
  <p><b>404.</b>
  <p>The requested URL <code>${url}</code> was not found on this server.
`;

/** Stands in for a cloud's repository API, on loopback. It serves `v1` only, and a delete really loses the contents. */
export async function startCloud(): Promise<Cloud> {
  const repositories = new Map<string, Repository>();
  const server = createServer(async (request, response) => {
    const { method, url = "" } = request;
    const [, name] = /^\/v1\/projects\/demo\/locations\/[\w-]+\/repositories\/([\w-]+)/.exec(url) ?? [];
    const existing = name ? repositories.get(name) : undefined;
    if (!name || (!existing && method !== "POST")) {
      response.writeHead(404, { "content-type": "text/html" }).end(notFoundPage(url));
      return;
    }
    if (method === "DELETE") repositories.delete(name);
    else if (method !== "GET")
      repositories.set(name, {
        labels: {},
        contents: [],
        ...existing,
        ...((await json(request)) as Partial<Repository>),
      });
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(repositories.get(name) ?? {}));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    repositories,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
