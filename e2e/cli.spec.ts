import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { CONFLICT, denial, reconcilerError } from "./support/log-lines";
import { ROOT, runRetrace, startRetrace, temporaryFolder } from "./support/retrace";

const WARNING = `${reconcilerError(denial("create", "pods"))}\n`;

async function story(file: string) {
  const { status, stdout } = await runRetrace(["analyze", join(ROOT, "lib/rules/fixtures/stories", file), "--json"]);
  expect(status).toBe(0);
  return JSON.parse(stdout).incidents;
}

const adviceOf = ({ fixes }) => fixes.map(({ title, detail }) => `${title} ${detail}`).join("\n");

test.describe("the five stories", () => {
  test("the lease that was not the cause", async () => {
    const [notFound, lease, ...rest] = await story("1-lease-and-404.log");
    expect(rest).toEqual([]);
    expect(lease).toMatchObject({ cause: "lease-held", status: "quiet", culprit: { name: "c0ffee5q7d0m3kq1n2ag" } });
    expect(lease.checks).toMatchObject([{ result: "ruled-out" }]);
    expect(notFound).toMatchObject({ cause: "not-found-on-update", status: "failing", count: 3, resourceCount: 2 });
    expect(notFound.summary).toMatch(/^[^<]*\/v1beta1\/projects\/demo[^<]*$/);
    expect(notFound.checks.map(({ title }) => title).join()).toContain("fail alike");
    for (const { commands } of [...notFound.fixes, ...lease.fixes]) {
      expect(
        commands.join("\n").split(" delete ")[0].includes("=abandon") || !commands.join().includes(" delete "),
      ).toBe(true);
    }
    expect(notFound.fixes[0].commands[0]).toContain("deletion-policy=abandon");
  });

  test("two denials, one fix", async () => {
    const incidents = await story("2-two-denials.log");
    expect(incidents).toMatchObject([
      { cause: "forbidden", culprit: { name: "node-scaler" }, permissions: { length: 2 } },
    ]);
    expect(incidents[0].fixes[0].manifest).toMatch(/events.*patch.*pods\/status.*update/s);
  });

  test("a 500 that is a 404", async () => {
    const incidents = await story("3-500-wraps-404.log");
    const pod = { kind: "Pod", namespace: "storefront", name: "warm-cache-3e91c2aa-77b0d1e4" };
    expect(incidents).toMatchObject([{ cause: "not-found-on-update", severity: "noise", count: 1, resources: [pod] }]);
    expect(adviceOf(incidents[0])).toMatch(/unless it persists/);
  });

  test("409 on PUT", async () => {
    const incidents = await story("4-conflict-on-put.log");
    expect(incidents.map(({ cause }) => cause)).toEqual(["conflict", "conflict"]);
    expect(incidents.find(({ resources }) => resources[0].name === "blog").severity).toBe("noise");
    expect(incidents.map(adviceOf).join()).toContain("resourceVersion");
  });

  test("the wrong patch type", async () => {
    const incidents = await story("5-wrong-patch-type.log");
    expect(incidents).toMatchObject([
      { cause: "bad-patch", resources: [{ kind: "Deployment", namespace: "edge", name: "proxy" }] },
    ]);
    expect(adviceOf(incidents[0])).toMatch(/application\/json-patch\+json.*changes nothing.*drops/s);
    expect(JSON.stringify(incidents)).not.toContain("not-a-real-token");
  });
});

test("analyze --json has the public shape, with noise last", async () => {
  const { stdout } = await runRetrace(["analyze", "-", "--json"], {
    input: `${reconcilerError(CONFLICT)}\n${WARNING}fine\n`,
  });
  expect(JSON.parse(stdout)).toMatchObject({
    version: 1,
    stats: { lines: 3, failures: 2 },
    incidents: [
      {
        cluster: null,
        cause: "forbidden",
        culprit: { type: "ServiceAccount", namespace: "ops", name: "widget-manager" },
        status: "failing",
        severity: "warning",
        firstSeen: "2026-05-04T10:00:00.000Z",
        controllers: ["widget"],
        resources: [{ group: "example.io", kind: "Widget", namespace: "shop", name: "a", count: 1 }],
        permissions: [
          { subject: "system:serviceaccount:ops:widget-manager", verb: "create", group: "", resource: "pods" },
        ],
      },
      { cause: "conflict", severity: "noise" },
    ],
  });
});

test("--fail-on exits with 1 only when its severity is met", async () => {
  const statusFor = async (severity) =>
    (await runRetrace(["analyze", "-", "--fail-on", severity], { input: WARNING })).status;
  expect([await statusFor("warning"), await statusFor("critical")]).toEqual([1, 0]);
});

test("bad usage and unreadable input get one sentence and exit with 2", async () => {
  const folder = temporaryFolder();
  const file = (name, text) => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const kubeconfig = file(
    "config",
    "clusters: [{name: a, cluster: {server: 'https://127.0.0.1:1'}}]\ncontexts: [{name: known, context: {cluster: a}}]",
  );
  const serve = ["--no-open", "--port", "0", "--data-dir", join(folder, "data")];
  const cases: [string[], RegExp][] = [
    [["analyze", join(folder, "absent.log")], /absent\.log/],
    [["analyze", "-", "--fail-on", "often"], /warning, critical/],
    [["analyse"], /not a command/],
    [["-n", "shop", "why", "deployment/web"], /command before its flags/],
    [["-l", "app: web"], /label selector/],
    [["--no-open", "--port", "0", "--data-dir", kubeconfig], /is a file, not a folder/],
    [["--since", "soon"], /duration such as/],
    [["why", "web"], /KIND\/NAME/],
    [["open", join(folder, "absent.log"), ...serve], /absent\.log/],
    [["--kubeconfig", file("broken", "clusters: [{"), ...serve], /broken/],
    [["--kubeconfig", kubeconfig, "--context", "typo", ...serve], /typo.*known/],
    [["--database-url", "mysql://x", ...serve], /postgres:\/\//],
  ];
  for (const [args, sentence] of cases) {
    const { status, stderr } = await runRetrace(args);
    expect({ args, status, lines: stderr.trimEnd().split("\n") }).toEqual({
      args,
      status: 2,
      lines: [expect.stringMatching(sentence)],
    });
  }
});

test("with no kubeconfig it serves and says why, and a second one cannot take its port or its data", async () => {
  const first = await startRetrace();
  await expect
    .poll(async () => (await first.get("/api/v1/status")).problems)
    .toEqual([expect.stringMatching(/kubeconfig/i)]);
  await expect(startRetrace([], { port: first.port })).rejects.toThrow(/exited with 2: .*already in use.*--port/);
  await expect(startRetrace([], { dataDir: first.dataDir })).rejects.toThrow(
    /exited with 2: .*Another Retrace.*--data-dir/,
  );
  expect(await first.stop()).toBe(0);
});

test("opening a file again, or after it has grown, counts nothing twice, and its link outlives SIGKILL", async () => {
  const [dataDir, log] = [temporaryFolder(), join(temporaryFolder(), "operator.log")];
  writeFileSync(log, WARNING);
  const first = await startRetrace(["open", log], { dataDir });
  const [{ id }] = await first.incidents();
  await first.stop("SIGKILL");

  writeFileSync(log, `${WARNING}${reconcilerError(denial("create", "pods"), { at: 9 })}\n`);
  const second = await startRetrace(["open", log], { dataDir });
  expect(await second.get(`/api/v1/incidents/${id}`)).toMatchObject({ id, count: 2 });
  expect(JSON.parse((await runRetrace(["analyze", log, "--json"])).stdout).incidents).toMatchObject([{ id, count: 2 }]);
  await second.stop();
});

test("a damaged database is named and left as it is", async () => {
  const dataDir = temporaryFolder();
  const garbage = "this was never a database\n".repeat(500);
  writeFileSync(join(dataDir, "retrace.db"), garbage);
  await expect(startRetrace([], { dataDir })).rejects.toThrow(/exited with 2: .*retrace\.db is damaged/);
  expect(readFileSync(join(dataDir, "retrace.db"), "utf8")).toBe(garbage);
});
