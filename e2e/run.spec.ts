import { createHash, randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { incidentLinks, test, visit } from "./support/dashboard";
import { freePort } from "./support/free-port";
import { denial, reconcilerError } from "./support/log-lines";
import { BIN, launch, runRetrace, temporaryFolder } from "./support/retrace";
import { launchRun, runToEnd } from "./support/run";

const DENIED = `${reconcilerError(denial("create", "pods"))}\n`;
const TITLE = "ServiceAccount ops/widget-manager may not create pods.";

function project(files: Record<string, string | Buffer>): string {
  const folder = temporaryFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/** Retrace, with its standard output in the file `out`. */
const INTO_FILE = ["sh", "-c", 'exec "$0" "$@" > out', process.execPath, BIN];
const digest = (path: string) => createHash("sha256").update(readFileSync(path)).digest("hex");

function isAlive(pid: string): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

test("input, output, environment and exit status are the command's own", async () => {
  const script = 'cat; echo "env=$NODE_ENV" > /dev/stdout; printf "no newline"; echo aside > /dev/stderr; exit 7';
  const { status, stdout, stderr, said } = await runToEnd(["sh", "-c", script], {
    input: DENIED,
    env: { NODE_ENV: undefined },
    flags: ["--fail-on", "warning"],
  });
  expect({ status, stdout }).toEqual({ status: 7, stdout: `${DENIED}env=\nno newline` });
  expect(stderr.replace(/^retrace: .*\n/gm, "")).toBe("aside\n");
  expect(said.filter((line) => line.includes("/incidents/"))).toEqual([
    expect.stringMatching(`^new warning: ${TITLE} http://127.0.0.1:\\d+/incidents/\\w{16}$`),
  ]);
  expect(said.join("\n")).toMatch(
    /output alone.*No kubeconfig.*exited with 7 after .* Read 4 lines\.\nIncidents: 1 new\./s,
  );
});

test("what cannot start gets one sentence and a shell's status, and a taken port starts nothing", async () => {
  const cwd = project({ "plain.txt": "" });
  const port = await freePort();
  const taken = createServer().listen(port, "127.0.0.1");
  const results = await Promise.all([
    runToEnd(["no-such-program"]),
    runToEnd(["./plain.txt"], { cwd }),
    runToEnd(["touch", "started"], { cwd, port }),
    runToEnd(["touch", "started"], { cwd, flags: ["--baseline", "absent.json"] }),
  ]).finally(() => taken.close());
  expect(results.map(({ status, said }) => [status, said.at(-1)])).toEqual([
    [127, "Cannot run no-such-program: there is no such command on the PATH."],
    [126, "Cannot run ./plain.txt: it is not executable."],
    [2, expect.stringMatching(`Port ${port} is already in use.*--port`)],
    [2, expect.stringMatching(/baseline absent.json: there is no such file/)],
  ]);
  expect(existsSync(join(cwd, "started"))).toBe(false);
});

test("binary output passes byte for byte, and hides no failure", async () => {
  const endless = Buffer.alloc(3_000_000, "x");
  const cwd = project({
    in: Buffer.concat([randomBytes(500_000), endless, Buffer.from(`\n${DENIED}`), randomBytes(99)]),
  });
  const { status, said } = await runToEnd(["cat", "in"], { cwd, command: INTO_FILE });
  expect(status).toBe(0);
  expect(digest(join(cwd, "out"))).toBe(digest(join(cwd, "in")));
  expect(said.join("\n")).toMatch(/passed over [\d,]+ lines of binary data/);
  expect(said).toContain(`- new: ${TITLE}`);
});

test.describe("a flood", () => {
  const routine = JSON.stringify({ level: "info", msg: "Serving a request", path: "/healthz".padEnd(150, "z") });
  /** Once `go` exists, it writes as fast as it can. */
  const flood = (lines: number, line: string) => [
    "sh",
    "-c",
    'touch waiting; until [ -e go ]; do sleep 0.05; done; yes "$0" | head -n $1; cat failure; touch done',
    line,
    String(lines),
  ];

  /** With Retrace stopped outright, the command can finish only if it never waits for it. */
  async function floodWhileStopped(words: string[]) {
    const cwd = project({ failure: DENIED });
    const run = launchRun(words, { cwd, command: INTO_FILE, flags: ["--fail-on", "critical"] });
    await expect.poll(() => existsSync(join(cwd, "waiting"))).toBe(true);
    run.child.kill("SIGSTOP");
    writeFileSync(join(cwd, "go"), "");
    await expect.poll(() => existsSync(join(cwd, "done")), { timeout: 60_000 }).toBe(true);
    run.child.kill("SIGCONT");
    return { status: await run.closed, said: run.said().join("\n"), out: readFileSync(join(cwd, "out")) };
  }

  test("of 300,000 lines at once never holds the command up, and is read in full", async () => {
    const { status, said, out } = await floodWhileStopped(flood(300_000, routine));
    expect({ status, bytes: out.length }).toEqual({ status: 0, bytes: 300_000 * (routine.length + 1) + DENIED.length });
    expect(said).toContain("Read 300,001 lines.");
    expect(said).toContain(`- new: ${TITLE}`);
  });

  test("past the backlog's limit is still passed on, is counted, and passes no gate", async () => {
    const { status, said, out } = await floodWhileStopped(flood(3000, "z".repeat(49_999)));
    expect({ status, bytes: out.length }).toEqual({ status: 2, bytes: 150_000_000 + DENIED.length });
    const [, read, skipped] = /Read ([\d,]+) lines\. (\d+) lines came too fast/.exec(said) ?? [];
    expect(Number(read?.replace(",", "")) + Number(skipped)).toBe(3001);
    expect(said).toContain("The output was not read in full, so the run cannot pass.");
  });
});

test("a signal reaches the whole tree once, and nothing outlives Retrace, even if that is killed", async () => {
  test.skip(process.platform !== "linux", "Only Linux shows the processes that leave their group.");
  const cwd = project({
    "child.cjs": `for (const signal of ["SIGINT", "SIGTERM"])
      process.on(signal, () => { console.log("got", signal); setTimeout(process.exit, 300); });
    console.log("pid", process.pid);
    setInterval(() => {}, 1000);`,
  });
  const tree = 'node child.cjs & setsid node child.cjs & (node child.cjs &); echo "pid $$"; read line';
  const end = async (how: NodeJS.Signals | "exit") => {
    const run = launchRun(["sh", "-c", tree], { cwd, input: null });
    const pids = () => [...run.output.stdout.matchAll(/pid (\d+)/g)].map(([, pid]) => pid);
    await expect.poll(pids, { timeout: 60_000 }).toHaveLength(4);
    if (how === "exit") run.child.stdin.end("\n");
    const status = await (how === "exit" ? run.closed : run.stop(how));
    return { status, got: run.output.stdout.match(/(?<=got )\w+/g), left: pids().filter(isAlive) };
  };
  const all = (signal: string) => [signal, signal, signal];
  expect(await Promise.all([end("SIGINT"), end("SIGTERM"), end("SIGKILL"), end("exit")])).toEqual([
    { status: 130, got: all("SIGINT"), left: [] },
    { status: 143, got: all("SIGTERM"), left: [] },
    { status: null, got: all("SIGTERM"), left: [] },
    { status: 0, got: all("SIGTERM"), left: [] },
  ]);
});

test("a command that ignores signals is killed at the third request to stop, and no other signal is one", async () => {
  const signals = ["SIGHUP", "SIGQUIT", "SIGHUP", "SIGINT", "SIGTERM"] as const;
  const script = `for (const signal of new Set(process.argv.slice(1))) process.on(signal, () => console.log(signal));
    setInterval(() => {}, 1000); console.log("up")`;
  const run = launchRun(["node", "-e", script, ...signals]);
  await expect.poll(() => run.output.stdout, { timeout: 60_000 }).toBe("up\n");
  for (const signal of signals) {
    const before = run.output.stdout;
    run.child.kill(signal);
    await expect.poll(() => run.output.stdout).toBe(`${before}${signal}\n`);
  }
  expect(await run.stop()).toBe(137);
});

test("after Ctrl-C, a shell's background job, which ignores that, is asked to end", async () => {
  test.skip(process.platform !== "linux", "Only Linux shows which signals a process ignores.");
  const run = launchRun(["sh", "-c", '(trap "echo cleaned up; exit" TERM; sleep 600 & echo up; wait) & wait']);
  await expect.poll(() => run.output.stdout, { timeout: 60_000 }).toBe("up\n");
  expect(await run.stop()).toBe(130);
  expect(run.output.stdout).toBe("up\ncleaned up\n");
});

test("a run whose output nobody reads can still be stopped", async () => {
  const run = launchRun(["sh", "-c", "echo up >&2; exec yes a-line-of-output"]);
  run.child.stdout.pause();
  await expect.poll(() => run.output.stderr, { timeout: 60_000 }).toContain("up\n");
  await expect
    .poll(() => run.child.kill("SIGTERM") && run.child.exitCode === null && run.child.signalCode === null)
    .toBe(false);
  run.child.stdout.resume();
  await run.closed;
});

test("--fail-on and --baseline judge this run alone, with the same baselines as analyze", async () => {
  const cwd = project({
    known: DENIED,
    more: `${DENIED}${reconcilerError(denial("delete", "pods"))}\n`,
    none: "fine\n",
  });
  await runRetrace(["analyze", "known", "--write-baseline", "analyzed.json"], { cwd });
  const dataDir = temporaryFolder();
  const gate = async (file: string, flags: string[], more = {}) =>
    (await runToEnd(["cat", file], { cwd, flags: ["--fail-on", "warning", ...flags], ...more })).status;

  const statuses = await Promise.all([
    gate("known", ["--write-baseline", "run.json"], { dataDir }),
    gate("known", ["--baseline", "analyzed.json"]),
    gate("more", ["--baseline", "analyzed.json"]),
  ]);
  expect(statuses).toEqual([1, 0, 1]);
  expect(readFileSync(join(cwd, "run.json"), "utf8")).toBe(readFileSync(join(cwd, "analyzed.json"), "utf8"));
  writeFileSync(join(cwd, "known"), "fine\n");
  expect(await gate("known", [], { dataDir })).toBe(0);
});

test("a crash shows its source, which is never shared, and a restart shows what is fixed and new", async ({ page }) => {
  const operator = (body: string) => `const widget = { controller: "widget", namespace: "shop", name: "a" };
const log = (level, msg, more) => console.log(JSON.stringify({ level, msg, ...widget, reconcileID: "1", ...more }));
function reconcile(spec) {
  ${body}
}
try {
  reconcile({});
  log("info", "Successfully reconciled");
} catch (error) {
  log("error", "Reconciler error", { error: String(error), stacktrace: error.stack });
}
process.stdin.pipe(process.stdout);`;
  const cwd = project({ "operator.cjs": operator("return spec.size.unmistakable; // <b>private</b> remark") });
  const options = { cwd, input: null, dataDir: temporaryFolder(), port: await freePort() };

  const first = launchRun(["node", "operator.cjs"], options);
  const url = await first.url();
  await visit(page, url);
  await incidentLinks(page).click();
  const source = page.getByRole("region", { name: "Source", exact: true });
  await expect(source.locator("mark").first()).toContainText("return spec.size.unmistakable; // <b>private</b> remark");
  await expect(source.getByRole("link", { name: "Open in editor" }).first()).toHaveAttribute(
    "href",
    `vscode://file${cwd}/operator.cjs:4`,
  );
  await expect(
    page.getByRole("region", { name: "Timeline" }).getByRole("button", { name: /node-operator.cjs started/ }),
  ).toBeVisible();

  const api = `${url}/api/v1${new URL(page.url()).pathname}`;
  const snapshot = await (await fetch(`${api}/snapshots`, { method: "POST", body: '{"mask":false}' })).json();
  const shared = ["html", "markdown", "json"].map((format) => `${api}/export?format=${format}`);
  for (const address of [...shared, `${url}/api/v1/snapshots/${snapshot.id}`, `${url}/snapshots/${snapshot.id}`]) {
    const text = await (await fetch(address)).text();
    expect(text).toContain("operator.cjs");
    expect(text).not.toContain("private");
  }
  expect((await fetch(`${api}/source`, { headers: { "x-forwarded-for": "192.0.2.7" } })).status).toBe(403);
  await page.goto("about:blank");
  await first.stop();
  expect(first.said().at(-1)).toMatch(/^- new: .*crashed.* \(operator\.cjs:4\)$/);

  writeFileSync(join(cwd, "operator.cjs"), operator("return spec.size?.unmistakable;"));
  const second = launchRun(["node", "operator.cjs"], options);
  await visit(page, await second.url());
  await expect(page.getByRole("list", { name: "Fixed" })).toContainText("crashed");
  second.child.stdin.write(`${reconcilerError(denial("create", "pods"), { name: "b" })}\n`);
  await expect(page.getByRole("list", { name: "New" })).toHaveText(TITLE);
  await page.getByRole("link", { name: "Logs", exact: true }).click();
  await expect(page.getByRole("log")).toContainText("Successfully reconciled");
  await page.close();
  await second.stop();
  expect(second.said()).toContain("Incidents since the last run: 1 new, 1 fixed.");
});

test("open - shows a pipe while it is written, and goes on serving after its end", async ({ page }) => {
  const args = ["open", "-", "--no-open", "--port", "0", "--data-dir", temporaryFolder()];
  const { child, output, closed } = launch(args, { input: null });
  child.stdin.write("starting\n");
  await expect.poll(() => output.stdout).toMatch(/Retrace is at .*\n/);
  await visit(page, /http\S+/.exec(output.stdout)?.[0] ?? "");
  child.stdin.write(DENIED.replace(/"ts":"[^"]+"/, `"ts":"${new Date().toISOString()}"`));
  await expect(incidentLinks(page)).toContainText([TITLE]);

  child.stdin.end();
  await expect.poll(() => output.stderr).toContain("Standard input has ended. Read 2 lines.");
  await page.reload();
  await expect(incidentLinks(page)).toContainText([TITLE]);
  await expect(page.getByRole("status", { name: "Connection" })).toHaveText("No cluster");
  await page.close();
  child.kill();
  expect(await closed).toBe(0);
});

test("analyze - reports what it has read on Ctrl-C, and that passes no gate", async () => {
  const interrupt = async (...flags: string[]) => {
    const { child, output, closed } = launch(["analyze", "-", "--json", ...flags], { input: null });
    // More than a pipe holds, so that it has been reading by the time that this is written.
    await new Promise((written) => child.stdin.write(`${"fine\n".repeat(200_000)}${DENIED}`, written));
    child.kill("SIGINT");
    return { status: await closed, ...JSON.parse(output.stdout) };
  };
  const report = { incidents: [{ title: TITLE }], unread: [expect.stringContaining("interrupt")] };
  expect(await Promise.all([interrupt(), interrupt("--fail-on", "critical")])).toMatchObject([
    { status: 0, ...report },
    { status: 2, ...report },
  ]);
});
