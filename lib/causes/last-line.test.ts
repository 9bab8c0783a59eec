import { describe, expect, test } from "vitest";
import { lastLineOf } from "./last-line";

const START = Date.parse("2026-03-02T10:00:00Z");
const exit = (exitCode, reason = "Error") => ({ terminated: { exitCode, reason } });
const BACKING_OFF = { state: { waiting: { reason: "CrashLoopBackOff" } }, lastState: exit(1) };
const RUNNING = { state: { running: {} }, ready: false };

function podWith(status, list = "containerStatuses", spec = {}) {
  const metadata = { namespace: "shop", name: "web-0" };
  return { apiVersion: "v1", kind: "Pod", metadata, spec, status: { [list]: [{ name: "main", ...status }] } };
}

/** A line that starts with `+N ` comes that many seconds after the first. */
function readerOf(logs) {
  return {
    async logTail({ previous, lines = 300 }) {
      const log = logs[previous ? "previous" : "current"];
      if (log === undefined) return { state: "absent" };
      const value = log
        .split("\n")
        .slice(-lines)
        .map((line) => {
          const [, seconds = 0, text] = /^(?:\+(\d+) )?(.*)$/.exec(line);
          return { text, time: START + 1000 * seconds };
        });
      return { state: "found", value };
    },
  };
}

async function lineOf(log, status = BACKING_OFF, list = undefined) {
  return (await lastLineOf(podWith(status, list), undefined, readerOf({ current: log }))).value;
}

describe("the decisive line of a crash", () => {
  test.each([
    ["a script's own words", "starting up\nDATABASE_URL is required", "DATABASE_URL is required"],
    [
      "a script's own words, after an error that it survived",
      `{"level":"warn","msg":"could not load the cache"}\nno licence key given`,
      "no licence key given",
    ],
    [
      "an error that a clean shutdown follows",
      `level=error msg="cannot open store" err="dial tcp 10.0.0.7:5432: connect: connection refused"\nlevel=info msg="stopping server"\nlevel=error msg="watcher ended" err="context canceled"\nlevel=info msg="bye"`,
      "connection refused",
    ],
    [
      "a flag, above the usage",
      `flag provided but not defined: -shard\nUsage of /manager:\n${"  -retries int\n    \tgive up when this many have failed\n".repeat(30)}`,
      "flag provided but not defined: -shard",
    ],
    [
      "a flag, below the usage",
      "usage: sync [-h] --bucket BUCKET\nsync: error: the following arguments are required: --bucket",
      "required: --bucket",
    ],
    [
      "a Go panic",
      "panic: assignment to entry in nil map\n\ngoroutine 1 [running]:\nmain.load()\n\t/src/main.go:31 +0x2c\nexit status 2",
      "assignment to entry in nil map",
    ],
    [
      "a Python traceback",
      `Traceback (most recent call last):\n  File "/app/main.py", line 3, in <module>\n    import yaml\nModuleNotFoundError: No module named 'yaml'`,
      "No module named 'yaml'",
    ],
    [
      "an uncaught error in Node.js",
      `node:fs:441\n    return binding.readFileUtf8(path);\n                   ^\n\nError: ENOENT: no such file or directory, open '/etc/app.json'\n    at readFileSync (node:fs:441:20)\n    at main (/app/main.js:2:4) {\n  errno: -2,\n  code: 'ENOENT',\n  syscall: 'open',\n  path: '/etc/app.json'\n}\n\nNode.js v22.1.0`,
      "open '/etc/app.json'",
    ],
    [
      "the refusal that a wait gave up on",
      `E0302 10:00:00.000000       1 reflector.go:150] failed to list *v1.Pod: pods is forbidden: User "system:serviceaccount:shop:web" cannot list resource "pods" in API group "" at the cluster scope\nF0302 10:00:01.000000       1 main.go:9] timed out waiting for the condition`,
      "cannot list resource",
    ],
    [
      "the last error, and not an earlier one of a known cause",
      `level=error msg="telemetry is off" err="dial tcp 10.0.0.9:4317: connect: connection refused"\nlevel=error msg="shard count must be a power of two"`,
      "power of two",
    ],
    [
      "a child's error, and not its parent's report of the exit",
      "ERROR: relation orders is locked by another migration\nerror: command exited with code 3",
      "relation orders",
    ],
    [
      "a worker's exception, and not its master's farewells",
      `[7] [ERROR] Exception in worker process\nTraceback (most recent call last):\n  File "/app/wsgi.py", line 2, in <module>\n    import kiln\nModuleNotFoundError: No module named 'kiln'\n[7] [INFO] Worker exiting (pid: 7)\n[1] [ERROR] Shutting down: Master\n[1] [ERROR] Reason: Worker failed to boot.`,
      "No module named 'kiln'",
    ],
    [
      "an error under a tag of the program's own",
      "0 [ERROR] [Server] unknown variable 'glaze=0'.\n0 [ERROR] [Server] Aborting\n0 [System] /usr/sbin/kilnd: Shutdown complete (kilnd 8.0)",
      "unknown variable",
    ],
    ["a script's own words, above its farewell", "no licence key given\nExiting.", "no licence key given"],
    [
      "an exception in Elixir",
      "** (RuntimeError) KILN_KEY is missing\nCrash dump is being written to: erl_crash.dump...done",
      "KILN_KEY",
    ],
    [
      "an exception in C++",
      "terminate called after throwing an instance of 'std::runtime_error'\n  what():  the model is truncated\nAborted (core dumped)",
      "truncated",
    ],
    ["a farewell, where nothing else is said", "loading plugins\nERROR: startup failed", "startup failed"],
    ["a reason in brackets", "ERROR: the cache is cold\nERROR: startup failed (bad licence)", "bad licence"],
    [
      "the first of several alerts, where the rest sum up",
      "[ALERT] (1) : line 12 has the unknown keyword 'bnid'\n[ALERT] (1) : config : Error(s) found in configuration file : /etc/a.cfg",
      "bnid",
    ],
    [
      "a fatal error above the stacks of many goroutines",
      `fatal error: concurrent map writes\n\n${"goroutine 7 [select]:\nmain.work(0xc000)\n\t/src/main.go:10 +0x1d\n\n".repeat(200)}`,
      "concurrent map writes",
    ],
  ])("is %s", async (_, log, expected) => {
    expect((await lineOf(log)).text).toContain(expected);
  });

  test("is not an error that the program outlived", async () => {
    const line = await lineOf(
      `level=error msg="dial tcp 10.0.0.7:80: i/o timeout"\n+90 level=info msg="served 10 requests"`,
    );
    expect(line.text).toBe("served 10 requests");
    expect(line.failure).toBeUndefined();
  });

  test("has the cause that the rules give it, and no credential", async () => {
    const line = await lineOf(
      "FATAL: postgres://app:s3cr3tPassw0rd@db:5432/shop: dial tcp 10.0.0.7:5432: connection refused",
    );
    expect(line.failure.cause).toBe("unreachable");
    expect(JSON.stringify(line)).not.toContain("s3cr3t");
  });

  test("is bounded, and holds no control character", async () => {
    const { text } = await lineOf(`bad \u202e value ${"very ".repeat(1000)}long`);
    expect(text).toMatch(/^bad value very .{380,400}long$/);
  });
});

describe("which container and run", () => {
  test("one that was killed for memory only says what it was doing", async () => {
    const line = await lineOf(`level=error msg="failed to ping"\nlevel=info msg="loading index"`, {
      state: exit(137, "OOMKilled"),
    });
    expect(line).toMatchObject({ state: "out-of-memory", text: "loading index" });
  });

  test("an init container that waits says for what", async () => {
    const line = await lineOf("waiting for db\nwaiting for db", RUNNING, "initContainerStatuses");
    expect(line).toMatchObject({ state: "initializing", text: "waiting for db", isPrevious: false });
  });

  test("one that fails its probe gives its latest error, among routine lines", async () => {
    const line = await lineOf(`level=error msg="failed to join the ring"\nlevel=info msg="GET /ready 503"`, RUNNING);
    expect(line).toMatchObject({ state: "unready", text: "failed to join the ring" });
  });

  test("one that backs off is read from its previous run, since the next may have begun", async () => {
    const lookup = await lastLineOf(podWith(BACKING_OFF), "main", readerOf({ previous: "no disk", current: "hello" }));
    expect(lookup.value).toMatchObject({ text: "no disk", isPrevious: true });
  });

  test.each([
    ["is ready", podWith({ ...RUNNING, ready: true })],
    ["has finished its work", podWith({ state: exit(0, "Completed") }, "initContainerStatuses")],
    ["belongs to a Job that is done", podWith({ state: exit(0, "Completed") }, undefined, { restartPolicy: "Never" })],
    ["never ran", podWith({ state: exit(128, "StartError") })],
  ])("one that %s is not read", async (_, pod) => {
    expect(await lastLineOf(pod, undefined, {})).toEqual({ state: "absent" });
  });

  test("a log that may not be read is not taken for an empty one", async () => {
    const refused = { state: "unreadable", reason: "No." };
    expect(await lastLineOf(podWith(BACKING_OFF), undefined, { logTail: async () => refused })).toEqual(refused);
  });
});
