import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";

/** Ends TLS on loopback and passes plain HTTP on, as an ingress does. Its certificate is its own. */
export async function startTlsProxy() {
  const pem = execFileSync(
    "openssl",
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=localhost -keyout -".split(" "),
    { stdio: ["ignore", "pipe", "ignore"] },
  );
  const upstream = { port: 0, keepsHost: true };
  const server = createServer({ key: pem, cert: pem }, (incoming, outgoing) => {
    const { method, url: path, headers } = incoming;
    const host = upstream.keepsHost ? headers.host : `127.0.0.1:${upstream.port}`;
    const forwarded = { ...headers, host, "x-forwarded-proto": "https", "x-forwarded-host": headers.host };
    const passed = request({ host: "127.0.0.1", port: upstream.port, method, path, headers: forwarded }, (answer) => {
      outgoing.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      answer.pipe(outgoing);
    });
    passed.on("error", () => outgoing.destroy());
    outgoing.on("close", () => passed.destroy());
    incoming.pipe(passed);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `https://localhost:${(server.address() as AddressInfo).port}`,
    /** Set its port once the server behind has one. */
    upstream,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
