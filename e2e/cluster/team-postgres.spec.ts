import { expect, test } from "@playwright/test";
import pg from "pg";
import { lab, labSkipReason } from "../support/lab";
import { startNumberedPods } from "../support/numbered-pods";
import { findPostgres, startPostgres } from "../support/postgres";
import { type Retrace, startRetrace } from "../support/retrace";
import { clientOf } from "../support/tenants";

const skipReason = labSkipReason() ?? findPostgres().skipReason;
test.skip(skipReason !== undefined, skipReason);

const TAKEOVER = { timeout: 15_000, intervals: [100] };
const PATIENCE = { timeout: 90_000, intervals: [250] };

const cleanUps: (() => Promise<unknown>)[] = [];
test.afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

/** How often it has become the active collector. */
function turnsOf(replica: Retrace): number {
  return replica.output().split("Collecting from lab.").length - 1;
}

test("replicas share one collector, which survives a kill, a freeze and an outage with each line counted once", async () => {
  const [postgres, scene] = await Promise.all([
    startPostgres(findPostgres().path as string),
    startNumberedPods("team-postgres", ["steady"]),
  ]);
  const admin = new pg.Client(postgres.url);
  await admin.connect();
  cleanUps.push(postgres.stop, scene.remove, () => admin.end());
  const url = await postgres.createDatabase();
  const database = new URL(url).pathname.slice(1);
  const pod = scene.pods.steady;

  // All three start on an empty database at once.
  const flags = ["--kubeconfig", lab.kubeconfig, "-n", scene.namespace];
  const start = async (): Promise<Retrace> => {
    const replica = await startRetrace(flags, { env: { RETRACE_DATABASE_URL: url } });
    cleanUps.push(() => replica.stop("SIGKILL"));
    return replica;
  };
  const replicas = await Promise.all([start(), start(), start()]);
  await Promise.all(replicas.map(scene.followedBy));
  expect(replicas.map(turnsOf).sort()).toEqual([0, 0, 1]);

  const [first, ...standbys] = replicas.toSorted((a, b) => turnsOf(b) - turnsOf(a));
  const [{ id }] = await first.incidents(`cause=forbidden&namespace=${scene.namespace}`);
  for (const standby of standbys) {
    const stream = await clientOf(standby.url, {}).listen();
    await expect.poll(stream.text, PATIENCE).toContain(id);
    stream.close();
    const { lines } = await standby.get(`/api/v1/logs?namespace=${scene.namespace}&name=steady`);
    expect(lines.at(-1)).toMatchObject({ message: "Reconciler error", incidentId: id });
  }

  const takeOver = async (from: Retrace, signal: NodeJS.Signals, candidates: Retrace[]) => {
    const signalledAt = Date.now();
    process.kill(from.pid, signal);
    await expect.poll(() => candidates.filter(turnsOf).length, TAKEOVER).toBe(1);
    console.log(`After ${signal}, a standby was collecting in ${(Date.now() - signalledAt) / 1000} s.`);
    return candidates.toSorted((a, b) => turnsOf(b) - turnsOf(a));
  };
  const catchUp = async (replica: Retrace) => {
    const written = pod.written().length;
    await expect.poll(async () => (await pod.counts(replica)).size, PATIENCE).toBeGreaterThan(written);
  };
  const [second, third] = await takeOver(first, "SIGKILL", standbys);
  await catchUp(second);
  await takeOver(second, "SIGSTOP", [third]);
  // It wakes with lines in hand that its successor reads too.
  process.kill(second.pid, "SIGCONT");
  await expect.poll(second.output, PATIENCE).toContain("Collection of lab is paused");
  await catchUp(third);
  expect(turnsOf(second)).toBe(1);

  const problems = async () => (await third.get("/api/v1/status")).problems;
  await admin.query(`alter database ${database} allow_connections false`);
  await admin.query("select pg_terminate_backend(pid) from pg_stat_activity where datname = $1", [database]);
  await expect.poll(problems, PATIENCE).toContainEqual(expect.stringContaining("Collection of lab is paused"));
  await pod.writeMore();
  await admin.query(`alter database ${database} allow_connections true`);

  await expect.poll(() => turnsOf(second) + turnsOf(third), PATIENCE).toBe(3);
  await catchUp(second);
  expect(await pod.tally(third)).toMatchObject({ lost: 0, doubled: 0 });
});

test("a process that only collects shows nothing, and on one connection stores and answers for another", async () => {
  const postgres = await startPostgres(findPostgres().path as string);
  cleanUps.push(postgres.stop);
  const env = { RETRACE_DATABASE_URL: await postgres.createDatabase() };
  const named = `${env.RETRACE_DATABASE_URL}?application_name=collector`;
  const [collector, web] = await Promise.all([
    startRetrace(["--kubeconfig", lab.kubeconfig, "-n", "default", "--collect-only", "--database-url", named]),
    startRetrace(["--no-collect"], { env }),
  ]);
  cleanUps.push(collector.stop, web.stop);

  await expect.poll(async () => (await web.get("/api/v1/status")).clusters, PATIENCE).toMatchObject([{ name: "lab" }]);
  const paths = ["/api/health", "/", "/api/v1/status", "/api/v1/incidents", "/metrics"];
  const statuses = await Promise.all(paths.map(async (path) => (await fetch(collector.url + path)).status));
  expect(statuses).toEqual([200, 403, 403, 403, 403]);

  await expect.poll(async () => (await web.get("/api/v1/events")).unavailable, PATIENCE).toBeUndefined();
  const admin = new pg.Client(postgres.url);
  await admin.connect();
  const held = await admin.query("select from pg_stat_activity where application_name = 'collector'");
  await admin.end();
  expect(held.rowCount).toBe(1);
});
