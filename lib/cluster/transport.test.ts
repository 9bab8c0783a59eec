import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { builtInResource } from "@/lib/kube/kinds";
import { reply, scriptedServer } from "./fixtures/scripted-server";
import { discoveryPath, logPath, resourcePath } from "./paths";

const PATH = discoveryPath("api");
const ignore = { data() {} };

function scratch(name) {
  const dir = mkdtempSync(join(tmpdir(), "retrace-transport-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return join(dir, name);
}

const accepting = (token) => (_url, response, request) =>
  reply(response, {}, request.headers.authorization === `Bearer ${token()}` ? 200 : 401);

describe("Secrets", () => {
  test("no names make a path that a server would read as one", () => {
    const part = fc.constantFrom(
      "secrets",
      "SECRETS",
      "..",
      ".",
      "/",
      "%2F",
      "%2e%2e",
      "?",
      "#",
      "\\",
      "watch",
      "x",
      "",
    );
    const name = fc.array(part, { maxLength: 4 }).map((parts) => parts.join(""));
    fc.assert(
      fc.property(name, name, name, fc.boolean(), (plural, namespace, object, namespaced) => {
        const makers = [
          () => resourcePath({ group: "", version: "v1", plural, namespaced }, { namespace, name: object }),
          () => resourcePath(builtInResource("Namespace"), { name: object }),
          () => logPath({ namespace, pod: object }, {}),
        ];
        for (const make of makers) {
          let path: string;
          try {
            path = make();
          } catch {
            continue;
          }
          const served = posix.normalize(decodeURIComponent(new URL(path, "http://localhost").pathname));
          expect(served).not.toMatch(/^\/api\/v1\/(watch\/)?(namespaces\/[^/]+\/)?secrets(\/|$)/i);
        }
      }),
      { seed: 2, numRuns: 5000 },
    );
  });

  test("a pod may still be called secrets", () => {
    expect(resourcePath(builtInResource("Pod"), { namespace: "secrets", name: "secrets" })).toBe(
      "/api/v1/namespaces/secrets/pods/secrets",
    );
  });

  test("the reader refuses without a request", async () => {
    const { connection, requests } = await scriptedServer((_url, response) => reply(response, {}));
    const { reader } = connection;
    const answers = await Promise.all([
      reader.get({ kind: "Secret", namespace: "shop", name: "db" }),
      reader.list({ group: "", kind: "secrets" }),
      reader.resolve({ kind: "SECRET" }),
    ]);
    expect(answers).toEqual(Array(3).fill({ state: "unreadable", reason: "Retrace never requests a Secret." }));
    expect(requests).toEqual([]);
  });
});

describe("requests", () => {
  test("share a socket, and may be compressed", async () => {
    const { connection, requests } = await scriptedServer((_url, response) =>
      response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync('{"a":1}')),
    );
    expect([await connection.transport.json(PATH), await connection.transport.json(PATH)]).toEqual([
      { a: 1 },
      { a: 1 },
    ]);
    expect(requests[1].socket).toBe(requests[0].socket);
  });

  test("wait as long as a 429 asks", async () => {
    const times = [];
    const { connection } = await scriptedServer((_url, response) => {
      if (times.push(performance.now()) > 1) return reply(response, {});
      response.writeHead(429, { "retry-after": "2" }).end();
    });
    await connection.transport.json(PATH);
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(2000);
  });

  test("give up on a server that never answers, or stops in mid-answer", async () => {
    const mute = await scriptedServer(() => {});
    await expect(mute.connection.transport.json(PATH, { answerTimeout: 50 })).rejects.toThrow(/did not answer in time/);
    const stuck = await scriptedServer((_url, response) => response.write("{"));
    await expect(stuck.connection.transport.json(PATH, { idleTimeout: 50 })).rejects.toThrow(/did not answer in time/);
  });

  test("wait for a busy server that is heard elsewhere, and do not ask it again", async () => {
    vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout"] });
    onTestFinished(() => vi.useRealTimers());
    const held = [];
    const { connection } = await scriptedServer((url, response) =>
      url.pathname === "/apis" ? held.push(response) : reply(response, {}),
    );
    const { transport } = connection;
    await transport.json(PATH);
    const answer = transport.json(discoveryPath("apis"));
    // 15 s in the queue, and 40 s of work.
    for (let second = 0; second < 55; second += 5) {
      await transport.json(PATH);
      await vi.advanceTimersByTimeAsync(5000);
    }
    reply(held[0], { late: true });
    expect([await answer, held.length]).toEqual([{ late: true }, 1]);
  });

  test("tell a cut stream from one that ended", async () => {
    const { connection } = await scriptedServer((_url, response) => response.write("a", () => response.destroy()));
    await expect(connection.transport.stream(PATH, ignore, {})).rejects.toThrow(/dropped the connection/);
  });

  test("leave a half-open pooled socket, and take silent watches with it", async () => {
    const { connection, requests } = await scriptedServer((_url, response, { socket }) => {
      if (requests.length === 1) response.flushHeaders();
      else if (requests.length === 2 || socket !== requests[1].socket) reply(response, {});
    });
    const { transport } = connection;
    const opened = vi.fn();
    const stream = transport.stream(PATH, { ...ignore, opened }, { isWatch: true }).catch((error) => error.message);
    await vi.waitUntil(() => opened.mock.calls.length > 0, 10_000);
    await transport.json(PATH);
    expect(await transport.json(PATH, { answerTimeout: 1000 })).toEqual({});
    expect(await stream).toMatch(/did not answer in time/);
  });

  test("end when the connection is closed", async () => {
    const { connection, requests } = await scriptedServer(() => {});
    const failure = connection.identify().catch((error) => error);
    await vi.waitUntil(() => requests.length > 0, 10_000);
    const closed = once(requests[0].socket, "close");
    connection.close();
    expect(await failure).toBeInstanceOf(Error);
    await closed;
  });

  test("say so when the address is some other web server", async () => {
    const { connection } = await scriptedServer((_url, response) => response.end("<html>Sign in to Wi-Fi</html>"));
    await expect(connection.identify()).rejects.toThrow(/does not answer as a Kubernetes API server does; check/);
  });
});

describe("credentials", () => {
  test("a token file is read again after a 401", async () => {
    const tokenFile = scratch("token");
    let valid = "one";
    const { connection } = await scriptedServer(
      accepting(() => valid),
      { user: { tokenFile } },
    );
    for (valid of ["one", "two"]) {
      writeFileSync(tokenFile, `${valid}\n`);
      expect(await connection.transport.json(PATH)).toEqual({});
    }
  });

  test("so is the kubeconfig, unless it now names another server", async () => {
    const file = scratch("config");
    const { connection } = await scriptedServer(
      accepting(() => "new"),
      { user: { token: "old" }, files: [file] },
    );
    const point = (server) =>
      writeFileSync(
        file,
        `{clusters: [{name: c, cluster: {server: "${server}"}}], users: [{name: u, user: {token: new}}],
          contexts: [{name: test, context: {cluster: c, user: u}}]}`,
      );
    point("https://elsewhere.test");
    await expect(connection.transport.json(PATH)).rejects.toThrow(/were rejected/);
    point(connection.target.server);
    expect(await connection.transport.json(PATH)).toEqual({});
  });

  test("an expired token is reported with its date", async () => {
    const token = `e30.${Buffer.from('{"exp":1700000000}').toString("base64url")}.x`;
    const { connection } = await scriptedServer(
      accepting(() => "other"),
      { user: { token } },
    );
    await expect(connection.identify()).rejects.toThrow(
      'The credentials for "test" expired at 2023-11-14T22:13:20Z; sign in again or renew the kubeconfig.',
    );
  });

  test.each([
    [401, "the server has asked for the client to provide credentials ( pods/log web)", "pods/log", 502],
    [403, "Forbidden (user=api, verb=get, resource=nodes, subresource(s)=[proxy])\n ( pods/log web)", "pods/log", 502],
    [403, 'pods "web" is forbidden: User "ana" cannot get resource "pods/log" in API group ""', "pods", 403],
  ])("a %i for a log is blamed on whoever was refused: %s", async (code, message, kind, status) => {
    const { connection, requests } = await scriptedServer((_url, response) =>
      reply(response, { kind: "Status", message, details: { name: "web", kind }, code }, code),
    );
    const path = logPath({ namespace: "shop", pod: "web" }, {});
    const error = await connection.transport.stream(path, ignore, {}).catch((thrown) => thrown);
    expect([error.status, /kubelet refused the API server/.test(error.message)]).toEqual([status, status === 502]);
    expect(requests).toHaveLength(1);
  });

  test("impersonation is passed on", async () => {
    const user = { as: "ana", "as-groups": ["a", "b"], "as-user-extra": { "example.com/team": ["shop"] } };
    const { connection, requests } = await scriptedServer((_url, response) => reply(response, {}), { user });
    await connection.transport.json(PATH);
    expect(requests[0].headersDistinct).toMatchObject({
      "impersonate-user": ["ana"],
      "impersonate-group": ["a", "b"],
      "impersonate-extra-example.com%2fteam": ["shop"],
    });
  });

  const plugin = (script, env = []) => ({ command: process.execPath, args: ["-e", script], env });

  test("requests share one run of a plugin, which runs again after a 401", async () => {
    const runs = scratch("runs");
    const exec = plugin(
      `const fs = require("fs"), { RUNS, KUBERNETES_EXEC_INFO } = process.env;
       fs.appendFileSync(RUNS, KUBERNETES_EXEC_INFO + "\\n");
       console.log(JSON.stringify({ status: { token: "run" + fs.readFileSync(RUNS, "utf8").match(/\\n/g).length } }));`,
      [{ name: "RUNS", value: runs }],
    );
    let valid = "run1";
    const { connection } = await scriptedServer(
      accepting(() => valid),
      { user: { exec } },
    );
    const burst = () => Promise.all(Array.from({ length: 5 }, () => connection.transport.json(PATH)));
    await burst();
    await burst();
    expect(JSON.parse(readFileSync(runs, "utf8"))).toMatchObject({
      kind: "ExecCredential",
      spec: { interactive: false },
    });

    valid = "run2";
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
    onTestFinished(() => vi.useRealTimers());
    await burst();
    expect(readFileSync(runs, "utf8").trim().split("\n")).toHaveLength(2);
  });
});
