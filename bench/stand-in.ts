/** An API server for a larger cluster than the lab can run. Its objects never change, and its containers say little. */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { temporaryFolder } from "../e2e/support/retrace";

const LINE_EVERY = 60_000;
const PATH = /^\/(?:api|apis\/[^/]+)\/[^/]+(?:\/namespaces\/([^/]+))?\/([^/]+)(?:\/([^/]+))?(\/log)?$/;

export interface Kind {
  group: string;
  kind: string;
  plural: string;
  objects: { metadata: { namespace: string; name: string } }[];
}

export interface StandIn {
  kubeconfig: string;
  requests(): number;
  close(): void;
}

function discovery(kinds: Kind[]): object {
  const items = kinds.map(({ group, kind, plural }) => {
    const resource = { resource: plural, responseKind: { kind }, scope: "Namespaced", verbs: ["get", "list", "watch"] };
    return { metadata: { name: group }, versions: [{ version: "v1", resources: [resource] }] };
  });
  return { items };
}

function page(objects: Kind["objects"], query: URLSearchParams): object {
  const name = /^metadata\.name=(.+)/.exec(query.get("fieldSelector") ?? "")?.[1];
  const selected = name ? objects.filter(({ metadata }) => metadata.name === name) : objects;
  const start = Number(query.get("continue"));
  const end = start + Number(query.get("limit") ?? selected.length);
  const metadata = { resourceVersion: "1", ...(end < selected.length && { continue: String(end) }) };
  return { metadata, items: selected.slice(start, end) };
}

/** Each container prints at its own second of the minute. */
function serveLog(response: ServerResponse, query: URLSearchParams, phase: number): void {
  const latest = (): string => {
    const time = Date.now() - ((Date.now() - phase) % LINE_EVERY);
    return `${new Date(time).toISOString().replace("Z", "000000Z")} {"level":"info","msg":"Nothing to do"}\n`;
  };
  if (query.has("previous")) return void response.writeHead(400).end("{}");
  response.write(latest());
  if (!query.has("follow")) return void response.end();
  const later = (): NodeJS.Timeout =>
    setTimeout(
      () => {
        response.write(latest());
        timer = later();
      },
      LINE_EVERY - ((Date.now() - phase) % LINE_EVERY) + 5,
    );
  let timer = later();
  response.on("close", () => clearTimeout(timer));
}

export async function startStandIn(kinds: Kind[]): Promise<StandIn> {
  const folder = temporaryFolder();
  const [key, cert, kubeconfig] = [join(folder, "key"), join(folder, "cert"), join(folder, "kubeconfig")];
  const certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=stand-in -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...certificate.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });

  let requests = 0;
  const phases = new Map<string, number>();
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (request, response) => {
    requests += 1;
    const { pathname, searchParams: query } = new URL(request.url ?? "", "https://localhost");
    const reply = (body: object): void => void response.end(JSON.stringify(body));
    if (/^\/apis?$/.test(pathname))
      return reply(discovery(kinds.filter(({ group }) => !group === (pathname === "/api"))));
    const [, , plural, name, isLog] = PATH.exec(pathname) ?? [];
    const objects = kinds.find((kind) => kind.plural === plural)?.objects ?? [];
    if (isLog) {
      const container = `${name}/${query.get("container")}`;
      if (!phases.has(container)) phases.set(container, (phases.size * 7919) % LINE_EVERY);
      return serveLog(response, query, phases.get(container) ?? 0);
    }
    if (query.has("watch")) {
      response.flushHeaders();
      return void setTimeout(() => response.end(), 1000 * Number(query.get("timeoutSeconds")));
    }
    const object = name ? objects.find(({ metadata }) => metadata.name === name) : page(objects, query);
    if (!object) response.statusCode = 404;
    reply(object ?? {});
  });
  server.keepAliveTimeout = 90_000;
  await once(server.listen(0, "127.0.0.1"), "listening");

  const cluster = {
    server: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    "certificate-authority": cert,
  };
  const config = {
    "current-context": "stand-in",
    contexts: [{ name: "stand-in", context: { cluster: "stand-in", user: "reader" } }],
    clusters: [{ name: "stand-in", cluster }],
    users: [{ name: "reader", user: { token: "none" } }],
  };
  writeFileSync(kubeconfig, JSON.stringify(config));
  return { kubeconfig, requests: () => requests, close: () => server.close().closeAllConnections() };
}
