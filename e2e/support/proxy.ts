import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { Agent, createServer, request } from "node:https";
import type { AddressInfo, Socket } from "node:net";
import { join } from "node:path";
import { lab } from "./lab";
import { temporaryFolder } from "./retrace";

const GONE = {
  type: "ERROR",
  object: { kind: "Status", code: 410, reason: "Expired", message: "too old resource version" },
};

/** A loopback proxy before the lab's API server, which breaks in the ways that networks and gateways do. */
export async function startProxy() {
  const pem = (name: string) => readFileSync(join(lab.dir, name));
  const upstream = {
    port: lab.port,
    agent: new Agent({ ca: pem("ca.crt"), cert: pem("admin.crt"), key: pem("admin.key") }),
  };
  const folder = temporaryFolder();
  const credential = join(folder, "credential.json");
  const requests: { url: string; at: number; status: number }[] = [];
  const sockets = new Set<Socket>();
  const frozen = new WeakSet<Socket>();
  /** The paths of watches that have had their 410. */
  let expired: Set<string> | undefined;
  let retryAfter: number | undefined;
  let token = "";
  let dropping = false;

  function handle(incoming: IncomingMessage, outgoing: ServerResponse) {
    const { url = "", method, socket } = incoming;
    if (dropping) frozen.add(socket);
    if (frozen.has(socket)) return;
    const { authorization, ...headers } = incoming.headers;
    const [path = ""] = url.split("?");
    const answer = (status: number, body: object, extra = {}) => {
      requests.push({ url, at: Date.now(), status });
      outgoing.writeHead(status, { "content-type": "application/json", ...extra }).end(`${JSON.stringify(body)}\n`);
    };
    if (authorization !== `Bearer ${token}`) return answer(401, { message: "Unauthorized" });
    if (retryAfter) return answer(429, { message: "Too many requests" }, { "retry-after": retryAfter });
    if (url.includes("watch=true") && expired && !expired.has(path)) {
      expired.add(path);
      return answer(200, GONE);
    }
    const forwarded = request({ ...upstream, host: "127.0.0.1", path: url, method, headers }, (response) => {
      if (frozen.has(socket)) return;
      requests.push({ url, at: Date.now(), status: response.statusCode ?? 0 });
      const { connection: _hopByHop, ...passed } = response.headers;
      outgoing.writeHead(response.statusCode ?? 502, passed).flushHeaders();
      response.on("data", (chunk) => frozen.has(socket) || outgoing.write(chunk));
      response.on("end", () => frozen.has(socket) || outgoing.end());
      response.on("error", () => frozen.has(socket) || outgoing.destroy());
    });
    forwarded.on("error", () => frozen.has(socket) || outgoing.destroy());
    outgoing.on("close", () => forwarded.destroy());
    incoming.pipe(forwarded);
  }

  function cut() {
    for (const socket of sockets) socket.destroy();
  }

  function issueToken() {
    token = crypto.randomUUID();
    writeFileSync(credential, JSON.stringify({ kind: "ExecCredential", status: { token } }));
  }

  const server = createServer({ cert: pem("server.crt"), key: pem("server.key"), keepAliveTimeout: 0 }, handle);
  server.on("secureConnection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  issueToken();

  const kubeconfig = join(folder, "kubeconfig");
  const address = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const config = {
    "current-context": "proxied",
    contexts: [{ name: "proxied", context: { cluster: "proxy", user: "plugin" } }],
    clusters: [{ name: "proxy", cluster: { server: address, "certificate-authority": join(lab.dir, "ca.crt") } }],
    users: [{ name: "plugin", user: { exec: { command: "cat", args: [credential] } } }],
  };
  writeFileSync(kubeconfig, JSON.stringify(config));

  return {
    /** Its user gets a token from an exec plugin. */
    kubeconfig,
    requests,
    /** Every connection stays open and carries nothing more, as after a laptop's sleep. New ones work. */
    freeze() {
      for (const socket of sockets) frozen.add(socket);
    },
    /** No connection carries anything, and none is closed, as when a VPN drops. The returned function lets new ones work. */
    dropTraffic() {
      dropping = true;
      this.freeze();
      return () => {
        dropping = false;
      };
    },
    /** Cuts every connection, and answers 429 until the returned function is called. */
    throttle(seconds: number) {
      retryAfter = seconds;
      cut();
      return () => {
        retryAfter = undefined;
      };
    },
    /** Cuts every connection, and tells each watch once that its version is too old. */
    expireWatches() {
      expired = new Set();
      cut();
    },
    /** Cuts every connection and refuses the token. The plugin has a good one once the returned function is called. */
    expireToken() {
      token = "";
      cut();
      return issueToken;
    },
    close() {
      server.close();
      cut();
    },
  };
}

export type FaultyProxy = Awaited<ReturnType<typeof startProxy>>;
