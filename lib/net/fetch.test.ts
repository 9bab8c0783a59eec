import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer as createSecureServer } from "node:https";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startHttpProxy, startSocksProxy } from "@/e2e/support/forward-proxy";
import { startReceiver } from "@/e2e/support/receivers";
import { temporaryFolder } from "@/e2e/support/retrace";
import { proxiedFetch, whyUnreachable } from "./fetch";

function setEnvironment(variables) {
  const none = { HTTP_PROXY: "", http_proxy: "", HTTPS_PROXY: "", https_proxy: "", NO_PROXY: "", no_proxy: "" };
  for (const [name, value] of Object.entries({ ...none, ...variables })) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

async function started(start) {
  const server = await start();
  onTestFinished(server.close ?? server.stop);
  return server;
}

test.each([
  ["an HTTP proxy, which forwards it", startHttpProxy, ""],
  ["an HTTP proxy that takes a name alone", () => startHttpProxy({ login: "token" }), ""],
  ["a SOCKS proxy", startSocksProxy, "CONNECT "],
  ["a SOCKS proxy with a password", () => startSocksProxy("p@ss word"), "CONNECT "],
])("a plain request goes through %s", async (_name, start, verb) => {
  const [proxy, target] = [await started(start), await started(startReceiver)];
  setEnvironment({ HTTP_PROXY: proxy.url });
  const url = new URL(`${target.url.replace("127.0.0.1", "hooks.corp.test")}/a?b`);
  expect((await proxiedFetch(url, { method: "POST", body: "news" })).status).toBe(200);
  expect(target.requests).toMatchObject([{ path: "/a?b", body: "news", headers: { host: url.host } }]);
  expect(target.requests[0].headers).not.toHaveProperty("proxy-authorization");
  await proxiedFetch(target.url);
  expect(proxy.asked).toEqual([verb + url.host]);
});

test("HTTPS is tunnelled, so the proxy sees only the host", async () => {
  const proxy = await started(startHttpProxy);
  const greetings = [];
  const target = createServer((socket) =>
    socket.once("data", (hello) => greetings.push(hello) && socket.end("no TLS")),
  );
  await once(target.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void target.close());
  setEnvironment({ HTTPS_PROXY: proxy.url });
  const host = `hooks.corp.test:${target.address().port}`;
  await expect(proxiedFetch(`https://${host}/hunter2`)).rejects.toThrow();
  expect(proxy.asked).toEqual([`CONNECT ${host}`]);
  expect(greetings[0].includes("hooks.corp.test")).toBe(true);
});

test.each([
  [(url) => url.replace("staff", "guest"), "the proxy answered HTTP 407"],
  [(url) => url.replace("http", "gopher"), "HTTPS_PROXY or HTTP_PROXY is not an http, https or socks5 URL"],
])("a proxy's fault is told without its password (%#)", async (spoil, reason) => {
  setEnvironment({ HTTPS_PROXY: spoil((await started(startHttpProxy)).url) });
  const url = "https://hooks.corp.test/hunter2";
  expect(await proxiedFetch(url).catch((error) => whyUnreachable(url, error))).toBe(reason);
});

test("a proxy's refusal of a plain request is told as such", async () => {
  setEnvironment({ HTTP_PROXY: (await started(startHttpProxy)).url.replace("staff", "guest") });
  const url = "http://hooks.corp.test/hunter2";
  expect(await proxiedFetch(url).catch((error) => whyUnreachable(url, error))).toBe("the proxy answered HTTP 407");
});

test("a company's authority is trusted once the machine does, for a server and for its proxy", async () => {
  const cwd = temporaryFolder();
  const issue = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=corp";
  const names = "subjectAltName=IP:127.0.0.1,DNS:localhost,DNS:hooks.corp.test";
  execFileSync("openssl", [...issue.split(" "), "-addext", names], { cwd, stdio: "ignore" });
  const tls = { cert: readFileSync(join(cwd, "cert")), key: readFileSync(join(cwd, "key")) };
  const target = createSecureServer(tls, (_request, response) => response.end("heard"));
  await once(target.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => target.close().closeAllConnections());
  const [plain, secure] = [await started(startHttpProxy), await started(() => startHttpProxy({ tls }))];

  async function ask(host, variables) {
    setEnvironment({ SSL_CERT_FILE: "", SSL_CERT_DIR: "", ...variables });
    // The authorities are read once.
    vi.resetModules();
    const url = `https://${host}:${target.address().port}`;
    return (await import("./fetch")).proxiedFetch(url).then(
      (response) => response.text(),
      (error) => whyUnreachable(url, error),
    );
  }
  expect(await ask("127.0.0.1", {})).toMatch(/name the certificate's authority in SSL_CERT_FILE$/);
  expect(await ask("127.0.0.1", { SSL_CERT_FILE: join(cwd, "cert") })).toBe("heard");
  for (const HTTPS_PROXY of [plain.url, secure.url.replace("127.0.0.1", "localhost")]) {
    expect(await ask("hooks.corp.test", { SSL_CERT_DIR: cwd, HTTPS_PROXY })).toBe("heard");
    expect(await ask("other.corp.test", { SSL_CERT_DIR: cwd, HTTPS_PROXY })).toMatch(/ALTNAME_INVALID/);
  }
});
