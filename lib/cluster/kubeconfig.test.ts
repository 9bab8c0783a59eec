import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { stringify } from "yaml";
import { UserError } from "@/lib/model/errors";
import { loadTargets } from "./kubeconfig";

let dir: string;

beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), "retrace-kubeconfig-"));
  for (const home of ["HOME", "USERPROFILE"]) vi.stubEnv(home, dir);
  for (const name of ["KUBECONFIG", "KUBERNETES_SERVICE_HOST"]) vi.stubEnv(name, "");
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(dir, { recursive: true });
});

function config(name, { server = `https://${name}.test`, user = { token: name }, cluster = {} } = {}) {
  return stringify({
    "current-context": name,
    clusters: [{ name, cluster: { server, ...cluster } }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name, namespace: "shop" } }],
  });
}

function save(name, content) {
  writeFileSync(join(dir, name), content);
  return join(dir, name);
}

test("reads ~/.kube/config by default", () => {
  mkdirSync(join(dir, ".kube"));
  save(".kube/config", config("prod"));
  expect(loadTargets({}).targets).toMatchObject([{ context: "prod", server: "https://prod.test", namespace: "shop" }]);
});

test("merges KUBECONFIG: the first value wins, and missing or empty files are skipped", () => {
  const files = [
    join(dir, "missing"),
    save("empty", ""),
    save("a", config("prod")),
    save("b", config("prod", { server: "https://other.test" })),
    save("c", config("dev")),
  ];
  vi.stubEnv("KUBECONFIG", files.join(delimiter));
  expect(loadTargets({}).targets).toMatchObject([{ server: "https://prod.test" }]);
  expect(loadTargets({ contexts: ["dev", "prod", "dev"] }).targets.map(({ name }) => name)).toEqual(["dev", "prod"]);
});

test("--kubeconfig is not merged with KUBECONFIG", () => {
  vi.stubEnv("KUBECONFIG", save("a", config("prod")));
  expect(() => loadTargets({ kubeconfig: save("b", config("dev")), contexts: ["prod"] })).toThrow(
    /^The context "prod" is not in .*; pass --context with one of: dev\.$/,
  );
});

test("paths are relative to the file that holds them, but a bare command is left to PATH", () => {
  const user = { tokenFile: "token", "client-key": "tls/key", exec: { command: "./login" } };
  const [target] = loadTargets({
    kubeconfig: save("a", config("a", { user, cluster: { "certificate-authority": "ca.crt" } })),
  }).targets;
  expect(target.cluster.caFile).toBe(join(dir, "ca.crt"));
  expect(target.user).toMatchObject({
    tokenFile: join(dir, "token"),
    "client-key": join(dir, "tls/key"),
    exec: { command: join(dir, "login") },
  });
  const bare = save("b", config("b", { user: { exec: { command: "aws", args: null, env: null } } }));
  expect(loadTargets({ kubeconfig: bare }).targets[0].user.exec.command).toBe("aws");
});

test.each([
  ["a byte order mark and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["a broken entry beside the good one", (text) => text.replace("clusters:\n", "clusters:\n  - name: broken\n")],
])("reads a file with %s", (_name, change) => {
  expect(loadTargets({ kubeconfig: save("a", change(config("prod"))) }).targets).toMatchObject([{ name: "prod" }]);
});

test("a name may be all digits", () => {
  expect(loadTargets({ kubeconfig: save("a", config("2024")) }).targets).toMatchObject([{ name: "2024" }]);
});

test.each([
  [{}, "http://10.0.0.1:6443"],
  [{ "certificate-authority": "ca.crt" }, "https://10.0.0.1:6443"],
])("a server with no scheme and %j is %s", (cluster, server) => {
  const kubeconfig = save("a", config("a", { server: "10.0.0.1:6443", cluster }));
  expect(loadTargets({ kubeconfig }).targets).toMatchObject([{ server }]);
});

test.each([
  ["is missing", () => join(dir, "none"), /none does not exist; check the path\.$/],
  ["is a folder", () => dir, /is a folder; name the file inside it\.$/],
  ["is not YAML", () => save("a", "users:\n- token: hunter2\n  a: b: c"), /is not valid YAML at line 3; fix it/],
  ["is something else", () => save("a", "just some words"), /is not a kubeconfig; fix it/],
  ["has a bad field", () => save("a", "users: {token: hunter2}"), /has an invalid value at users; fix it/],
  ["has no current context", () => save("a", config("x").replace(/^.*\n/, "")), /no current context; .* one of: x\.$/],
  ["has no server", () => save("a", config("x", { server: "" })), /gives no server; add one/],
  ["has a bad server", () => save("a", config("x", { server: "ftp://x" })), /not an HTTP or HTTPS address/],
])("a --kubeconfig that %s is refused in one sentence that quotes none of it", (_name, file, message) => {
  const load = () => loadTargets({ kubeconfig: file() });
  expect(load).toThrow(UserError);
  expect(load).toThrow(message);
  expect(load).not.toThrow(/hunter2|\n/);
});

test("without a usable default there is a problem, and no error", () => {
  expect(loadTargets({})).toEqual({ targets: [], problem: expect.stringMatching(/^No kubeconfig was found at /) });
  vi.stubEnv("KUBECONFIG", save("a", "a: b: c"));
  expect(loadTargets({})).toEqual({ targets: [], problem: expect.stringMatching(/not valid YAML/) });
});

test("in a pod with no kubeconfig, the service account is used", () => {
  save("token", "abc");
  save("namespace", "retrace\n");
  vi.stubEnv("KUBERNETES_SERVICE_HOST", "fd00::1");
  vi.stubEnv("KUBERNETES_SERVICE_PORT", "443");
  const [target] = loadTargets({}, dir).targets;
  expect(target).toMatchObject({ server: "https://[fd00::1]:443", namespace: "retrace" });
  expect([target.context, target.user.tokenFile]).toEqual([undefined, join(dir, "token")]);
});

test("the server's address, which pages show, keeps no password", () => {
  const kubeconfig = save("a", config("prod", { server: "https://ann:hunter@2@prod.test/k8s/a@b" }));
  expect(loadTargets({ kubeconfig }).targets[0].server).toBe("https://prod.test/k8s/a@b");
});
