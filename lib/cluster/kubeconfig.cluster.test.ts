import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer as createPlainServer } from "node:http";
import { createServer, request } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { stringify } from "yaml";
import { startHttpProxy, startSocksProxy } from "@/e2e/support/forward-proxy";
import { lab, labSkipReason } from "@/e2e/support/lab";
import { connect } from "./connection";
import { loadTargets } from "./kubeconfig";
import { discoveryPath } from "./paths";

const skipReason = labSkipReason();
const namespace = `kubeconfig-${Date.now().toString(36)}`;
const dir = mkdtempSync(join(tmpdir(), "retrace-kubeconfigs-"));
const read = (name) => readFileSync(join(dir, name), "utf8");
const inline = (text) => Buffer.from(text).toString("base64");
const NO_PROXIES = { HTTPS_PROXY: "", https_proxy: "", HTTP_PROXY: "", http_proxy: "", NO_PROXY: "", no_proxy: "" };

/** A company's chain: a root, an intermediate, and a gateway's certificate. */
const CERTIFICATES = `
  cd ${dir}; cp "$RETRACE_LAB_DIR"/{ca.crt,admin.crt,admin.key} .
  issue() { openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -keyout $1.key -out $1.crt -subj /CN=$1 "\${@:2}"; }
  issue root
  issue intermediate -CA root.crt -CAkey root.key
  issue gateway -CA intermediate.crt -CAkey intermediate.key -addext basicConstraints=CA:false \
    -addext subjectAltName=IP:127.0.0.1,IP:fd00::7,DNS:localhost,DNS:api.corp.test
  mkdir trusted; cp root.crt trusted; touch empty
  cat admin.crt admin.key >both.pem`;

/** Records what it is told, and issues the credential in the file that is its argument. */
const PLUGIN = `#!/bin/sh
echo "$KUBERNETES_EXEC_INFO" >>${dir}/told
printf %s '{"kind":"ExecCredential","apiVersion":"client.authentication.k8s.io/'"\${VERSION:-v1}"'","status":'"$(cat ${dir}/$1)}"`;

let token: string;
let direct: string;
let gateway: string;
let plain: string;
let issuer: string;
let proxies: Record<string, { url: string }>;
const closers = [];

/** Passes requests on to the lab, without the path that a gateway puts before them. */
async function front(server, headers = {}) {
  server.on("request", (incoming, outgoing) => {
    const path = incoming.url.replace(/^\/k8s\/clusters\/c-1/, "");
    const options = { host: "127.0.0.1", port: lab.port, path, ca: read("ca.crt"), servername: "localhost" };
    request({ ...options, headers: { ...incoming.headers, ...headers } }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    ).end();
  });
  return listen(server);
}

/** Renews a token for the refresh token `good`. */
async function identityProvider(incoming, outgoing) {
  const isRefused = incoming.method === "POST" && !(await text(incoming)).includes("refresh_token=good");
  outgoing.writeHead(isRefused ? 400 : 200, { "content-type": "application/json" });
  outgoing.end(JSON.stringify({ token_endpoint: `${issuer}/token`, access_token: "unused", id_token: token }));
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  closers.push(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

const exec = (credential, more = {}) => ({
  exec: {
    apiVersion: "client.authentication.k8s.io/v1",
    command: "./bin/login",
    args: [credential],
    interactiveMode: "IfAvailable",
    ...more,
  },
});
const provider = (config) => ({
  "auth-provider": { name: "oidc", config: { "idp-issuer-url": issuer, "client-id": "kubernetes", ...config } },
});
const EXPIRED = `e30.${Buffer.from('{"exp":1700000000}').toString("base64url")}.x`;
const admin = { "client-certificate": "admin.crt", "client-key": "admin.key" };
const viaGateway = (ca, more = {}) => ({ server: `https://${gateway}`, "certificate-authority": ca, ...more });
const privately = (more = {}) =>
  viaGateway("root.crt", { server: `https://${gateway.replace("127.0.0.1", "api.corp.test")}`, ...more });
const secureProxy = () => proxies.https.url.replace("127.0.0.1", "localhost");
const inlineCa = (data) => ({ server: direct, "certificate-authority-data": data });

function kubeconfig({ cluster = { server: direct, "certificate-authority": "ca.crt" }, user = { token }, edit }) {
  const config = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": "it",
    clusters: [{ name: "it", cluster }],
    users: [{ name: "it", user }],
    contexts: [{ name: "it", context: { cluster: "it", user: "it" } }],
  };
  writeFileSync(join(dir, "config"), edit ? edit(stringify(config), config) : stringify(config));
  return join(dir, "config");
}

/** Whether each of the two gets past authentication, as the user that the form names. */
async function tryBoth(form) {
  const file = kubeconfig(form);
  for (const [name, value] of Object.entries({ ...NO_PROXIES, PATH: lab.env.PATH, ...form.env }))
    vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const works = (attempt) =>
    attempt.then(
      () => "works",
      (error) => `fails: ${error.message}`,
    );
  const args = ["--kubeconfig", file, "get", "--raw", "/api"];
  const running = promisify(execFile)("kubectl", args, { env: { ...process.env, ...lab.env } });
  running.child.stdin.end();
  const kubectl = await works(running);
  // Written afresh, since kubectl may have renewed a token in it.
  const ask = async () => {
    const connection = connect(loadTargets({ kubeconfig: kubeconfig(form) }).targets[0]);
    await connection.transport.json(discoveryPath("api")).finally(connection.close);
  };
  return { kubectl, retrace: await works(ask()) };
}

const WORKING = {
  "a token": () => ({}),
  "a token file": () => ({ user: { tokenFile: "token" } }),
  "a token file beside a stale token": () => ({ user: { token: "stale", tokenFile: "token" } }),
  "a token beside a missing token file": () => ({ user: { token, tokenFile: "missing" } }),
  "a token beside an empty token file": () => ({ user: { token, tokenFile: "empty" } }),
  "a client certificate": () => ({ user: admin }),
  "a certificate and its key in one file": () => ({
    user: { "client-certificate": "both.pem", "client-key": "both.pem" },
  }),
  "inline data, wrapped": () => ({ cluster: inlineCa(inline(read("ca.crt")).replace(/.{64}/g, "$&\n")) }),
  "an authority with CRLF and a preamble": () => ({
    cluster: inlineCa(inline(`Subject: lab\n${read("ca.crt")}`.replaceAll("\n", "\r\n"))),
  }),
  "an authority after a damaged one": () => ({
    cluster: inlineCa(inline(`-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n${read("ca.crt")}`)),
  }),
  "a root authority": () => ({ cluster: viaGateway("root.crt") }),
  "an intermediate authority": () => ({ cluster: viaGateway("intermediate.crt") }),
  "the server's own certificate as the authority": () => ({ cluster: viaGateway("gateway.crt") }),
  "an authority that the machine trusts": () => ({
    cluster: viaGateway(undefined),
    env: { SSL_CERT_FILE: join(dir, "root.crt") },
  }),
  "an empty authority, and one in the machine's folder": () => ({
    cluster: viaGateway("empty"),
    env: { SSL_CERT_DIR: join(dir, "trusted") },
  }),
  "no verification, written as yes": () => ({
    cluster: { server: direct, "insecure-skip-tls-verify": true },
    edit: (text) => text.replace("verify: true", "verify: yes"),
  }),
  "a server name": () => ({ cluster: viaGateway("root.crt", { "tls-server-name": "api.corp.test" }) }),
  "a server with a path": () => ({
    cluster: viaGateway("root.crt", { server: `https://${gateway}/k8s/clusters/c-1/` }),
  }),
  "a plain server, as kubectl proxy is": () => ({ cluster: { server: `http://${plain}` }, user: {} }),
  "the same with no scheme": () => ({ cluster: { server: plain }, user: {} }),
  "an HTTP proxy with a password": () => ({ cluster: privately({ "proxy-url": proxies.http.url }) }),
  "an HTTPS proxy under the cluster's authority": () => ({ cluster: privately({ "proxy-url": secureProxy() }) }),
  "an IPv6 address behind a proxy": () => ({
    cluster: privately({
      server: `https://${gateway.replace("127.0.0.1", "[fd00::7]")}`,
      "proxy-url": proxies.http.url,
    }),
  }),
  "a SOCKS proxy that alone knows the name": () => ({ cluster: privately({ "proxy-url": proxies.socks.url }) }),
  "a client certificate through a SOCKS proxy": () => ({
    cluster: { server: direct, "certificate-authority": "ca.crt", "proxy-url": proxies.socks.url },
    user: admin,
  }),
  HTTPS_PROXY: () => ({ cluster: privately(), env: { HTTPS_PROXY: proxies.http.url } }),
  "impersonation beyond Latin-1": () => ({ user: { ...admin, as: "łucja", "as-groups": ["開発"] } }),
  "a plugin's token": () => ({ user: exec("token.json") }),
  "a plugin's certificate": () => ({ user: exec("certificate.json") }),
  "a plugin that prints YAML, and is given a PATH that it is not on": () => ({
    user: exec("", {
      command: "sh",
      args: [
        "-c",
        `printf 'apiVersion: client.authentication.k8s.io/v1\\nkind: ExecCredential\\nstatus:\\n  token: ${token}'`,
      ],
      env: [{ name: "PATH", value: "/opt/cloud/bin" }],
    }),
  }),
  "a beta plugin, with an empty variable": () => ({
    user: exec("token.json", {
      apiVersion: "client.authentication.k8s.io/v1beta1",
      interactiveMode: undefined,
      env: [{ name: "VERSION", value: "v1beta1" }, { name: "PROFILE" }],
    }),
  }),
  "an auth-provider's token": () => ({ user: provider({ "id-token": token }) }),
  "an auth-provider's expired token": () => ({ user: provider({ "id-token": EXPIRED, "refresh-token": "good" }) }),
  "a token beside a broken plugin": () => ({ user: { token, ...exec("", { command: "no-such-plugin" }) } }),
  "a certificate beside a broken plugin": () => ({ user: { ...admin, ...exec("", { command: "no-such-plugin" }) } }),
  "JSON with tabs": () => ({ edit: (_text, config) => JSON.stringify(config, null, "\t") }),
  "a second document": () => ({ edit: (text) => `---\n${text}---\nnote: left over\n` }),
  "half-written entries beside it": () => ({
    edit: (text) => text.replace("users:\n", "users:\n  - name: a\n    user: { exec: {} }\n  - user: {}\n"),
  }),
  "an anchor that 150 contexts share": () => ({
    edit: (text) =>
      text.replace("    context:", "    context: &shared") +
      Array.from({ length: 150 }, (_, index) => `  - { name: c${index}, context: *shared }\n`).join(""),
  }),
};

const FAILING = {
  "another authority": [() => ({ cluster: viaGateway("ca.crt") }), /certificate authority did not sign/],
  "no authority": [() => ({ cluster: viaGateway(undefined) }), /unknown authority; name that in/],
  "an intermediate authority and another name": [
    () => ({ cluster: viaGateway("intermediate.crt", { "tls-server-name": "other.test" }) }),
    /for another name/,
  ],
  "a key in place of an authority": [() => ({ cluster: viaGateway("root.key") }), /not a PEM certificate/],
  "a wrong token": [() => ({ user: { token: "wrong" } }), /were rejected/],
  "a refresh token that was revoked": [
    () => ({ user: provider({ "id-token": EXPIRED, "refresh-token": "revoked" }) }),
    /expired at 2023-.*; sign in again/,
  ],
  "a missing token file": [() => ({ user: { tokenFile: "missing" } }), /does not exist/],
  "a plugin that needs a terminal": [
    () => ({ user: exec("token.json", { interactiveMode: "Always" }) }),
    /needs a terminal/,
  ],
  "an HTTPS proxy under another authority": [
    () => ({ cluster: { server: direct, "certificate-authority": "ca.crt", "proxy-url": secureProxy() } }),
    /certificate/,
  ],
  "a proxy's wrong password": [
    () => ({ cluster: privately({ "proxy-url": proxies.http.url.replace("staff", "guest") }) }),
    /proxy.* 407/,
  ],
};

describe.skipIf(skipReason)(skipReason ?? "beside kubectl", () => {
  beforeAll(async () => {
    await lab.apply([
      { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } },
      { apiVersion: "v1", kind: "ServiceAccount", metadata: { namespace, name: "reader" } },
    ]);
    token = (await lab.kubectl(["-n", namespace, "create", "token", "reader"])).trim();
    await lab.shell(CERTIFICATES);
    mkdirSync(join(dir, "bin"));
    writeFileSync(join(dir, "bin/login"), PLUGIN, { mode: 0o755 });
    writeFileSync(join(dir, "token"), `${token}\n`);
    writeFileSync(join(dir, "token.json"), JSON.stringify({ token }));
    const pair = { clientCertificateData: read("admin.crt"), clientKeyData: read("admin.key") };
    writeFileSync(join(dir, "certificate.json"), JSON.stringify(pair));
    direct = `https://127.0.0.1:${lab.port}`;
    const tls = { cert: read("gateway.crt") + read("intermediate.crt"), key: read("gateway.key") };
    gateway = await front(createServer(tls));
    plain = await front(createPlainServer(), { authorization: `Bearer ${token}` });
    issuer = `http://${await listen(createPlainServer(identityProvider))}`;
    proxies = { http: await startHttpProxy(), https: await startHttpProxy({ tls }), socks: await startSocksProxy() };
    closers.push(...Object.values(proxies).map(({ close }) => close));
  });

  afterAll(async () => {
    for (const close of closers) close();
    await lab.kubectl(["delete", "namespace", namespace, "--wait=false"]);
  });

  test.each(Object.entries(WORKING))("%s works for both", async (_name, form) => {
    expect(await tryBoth(form())).toEqual({ kubectl: "works", retrace: "works" });
  });

  test.each(Object.entries(FAILING))("%s fails for both", async (_name, [form, reason]) => {
    expect(await tryBoth(form())).toEqual({
      kubectl: expect.stringMatching(/^fails/),
      retrace: expect.stringMatching(reason),
    });
  });

  test("a plugin is told the same by both, with its cluster's config", async () => {
    const config = { shootRef: { namespace: "garden-shop", name: "prod" }, weight: 3 };
    const extensions = [
      { name: "other", extension: { a: 1 } },
      { name: "client.authentication.k8s.io/exec", extension: config },
    ];
    for (const more of [{ extensions, "disable-compression": true, "tls-server-name": "api.corp.test" }, {}]) {
      rmSync(join(dir, "told"), { force: true });
      await tryBoth({ cluster: viaGateway("root.crt", more), user: exec("token.json", { provideClusterInfo: true }) });
      const [byKubectl, byRetrace] = read("told")
        .trim()
        .split(/\n+/)
        .map((line) => JSON.parse(line));
      expect(byRetrace).toEqual(byKubectl);
      expect(byRetrace.spec.cluster.config).toEqual(more.extensions ? config : null);
    }
  });
});

afterAll(() => rmSync(dir, { recursive: true }));
