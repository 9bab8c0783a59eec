import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { collectLog } from "../e2e/support/fleet";
import { startPgBouncer } from "../e2e/support/pgbouncer";
import { findPostgres, startPostgres } from "../e2e/support/postgres";
import { findProgram } from "../e2e/support/programs";
import { type Retrace, startRetrace } from "../e2e/support/retrace";
import { commitBatch } from "../lib/storage/commit";
import { openAndMigrate, openDatabase } from "../lib/storage/open";
import { clusterHistory, failureLine, INCIDENTS_PER_CLUSTER, KINDS } from "./fleet-incidents";
import { cpuOf, type Figures, memoryOf, millisOf, spread, until } from "./measure";
import { type Review, startReviewers } from "./reviewers";

const CLUSTERS = Number(process.env.FLEET_CLUSTERS ?? 50);
const SAMPLES = 40;
/** As often as a collector commits when nothing is urgent. */
const PACE = 3000;
/** What the first page asks for. */
const FILTER = "muted=false&severity=critical,warning";

const VIEWERS: Record<string, (action: Review["resourceAttributes"]) => boolean> = {
  "cluster-admin": () => true,
  "viewer of all namespaces": ({ resource }) => resource !== "*",
  "tenant of 4 namespaces in 40": ({ namespace = "" }) => /^team-[0-3]$/.test(namespace),
};

async function getAs(viewer: string, { url }: Retrace, path: string) {
  const response = await fetch(`${url}/api/v1${path}`, { headers: { "x-forwarded-user": viewer } });
  if (!response.ok) throw new Error(`GET ${path}: ${response.status} ${await response.text()}`);
  return response.json();
}

/** Asks as an open tab does, by turns of each replica. */
async function browse(viewer: string, replicas: Retrace[]): Promise<Figures> {
  const overview = `/overview?${FILTER}`;
  const first: number[] = [];
  for (const replica of replicas) first.push(await millisOf(() => getAs(viewer, replica, overview)));
  const { total } = await getAs(viewer, replicas[0] as Retrace, "/overview");
  const samples = { overview: [] as number[], list: [] as number[], incident: [] as number[] };
  const cpu: number[] = [];
  for (let sample = 0; sample < SAMPLES; sample += 1) {
    const replica = replicas[sample % replicas.length] as Retrace;
    const get = (path: string) => getAs(viewer, replica, path);
    let ids: { id: string }[] = [];
    await sleep(300);
    const cpuBefore = cpuOf(replica);
    samples.overview.push(await millisOf(() => get(overview)));
    cpu.push(1000 * (cpuOf(replica) - cpuBefore));
    samples.list.push(await millisOf(async () => (ids = (await get(`/incidents?limit=50&${FILTER}`)).incidents)));
    samples.incident.push(await millisOf(() => get(`/incidents/${ids[sample % ids.length]?.id}`)));
  }
  return {
    [viewer]: `sees ${total} incidents; the first overview takes ${Math.round(Math.max(...first))} ms`,
    ...Object.fromEntries(Object.entries(samples).map(([name, times]) => [`  ${viewer}: ${name}`, spread(times)])),
    [`  ${viewer}: overview, CPU`]: spread(cpu),
  };
}

/**
 * 50 collectors and two web replicas on a default PostgreSQL behind PgBouncer. The collectors are identities in this
 * process, each with its own connection, and each changes one of its 1,000 incidents with every commit.
 */
export async function fleet(): Promise<Figures> {
  const postgres = await startPostgres(findPostgres().path as string);
  const direct = await postgres.createDatabase();
  const settings = ["pool_mode=session", "default_pool_size=80", "server_login_retry=0"];
  const pooler = await startPgBouncer(findProgram("pgbouncer").path as string, direct, settings);
  const admin = await openAndMigrate({ url: direct });
  const clusters = Array.from({ length: CLUSTERS }, (_, n) => ({
    scope: { key: `c${n}`, name: `c${n}`, type: "cluster" as const },
    log: [] as string[],
    pace: PACE,
    stored: -1,
  }));
  const historyOf = clusterHistory();
  for (const { scope } of clusters) await commitBatch(admin.sql, scope, historyOf(scope), Date.now());
  await sql`analyze`.execute(admin.sql);

  const keys = clusters.map(({ scope }) => scope.key);
  const reviewers = await startReviewers(
    keys,
    KINDS,
    ({ user, resourceAttributes }) => VIEWERS[user]?.(resourceAttributes) ?? false,
  );
  const flags = ["--no-collect", "--database-url", pooler.url, "--trusted-proxy", "127.0.0.1", ...reviewers];
  const replicas = await Promise.all([startRetrace(flags), startRetrace(flags)]);
  const countFailures = async (): Promise<number> =>
    (await getAs("cluster-admin", replicas[0], "/overview")).countInRange;

  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  let isWriting = true;
  const running: Promise<void>[] = [];
  for (const cluster of clusters) {
    const database = await openDatabase({ url: pooler.url });
    const onCommit = (lines: number): void => {
      const { log } = cluster;
      cluster.stored = lines;
      if (isWriting) log.push(failureLine((7 * log.length) % INCIDENTS_PER_CLUSTER, 100 + log.length, Date.now()));
    };
    running.push(collectLog(database, cluster, onCommit, stop.signal).then(database.close));
    await sleep(PACE / CLUSTERS);
  }
  await until("the collectors", async () => clusters.every(({ stored }) => stored >= 0));

  const figures: Figures = {};
  const before = { at: performance.now(), cpu: cpuOf(replicas[0]) };
  for (const viewer of Object.keys(VIEWERS)) Object.assign(figures, await browse(viewer, replicas));
  const share = Math.round((100_000 * (cpuOf(replicas[0]) - before.cpu)) / (performance.now() - before.at));
  figures["a web replica"] = `${share}% of a core, ${memoryOf(replicas[0])} MiB`;
  const { rows } = await sql<{ pid: number }>`select pid from pg_stat_activity
    where datname = current_database() and backend_type = 'client backend' and pid != pg_backend_pid()`.execute(
    admin.sql,
  );
  figures.connections = `${rows.length} of PostgreSQL's 100`;

  // PostgreSQL answers the death of one of its processes by ending all, and recovering from its log.
  process.kill(rows[0]?.pid as number, "SIGKILL");
  await sleep(PACE);
  isWriting = false;
  await until("the last commits", async () => clusters.every(({ log, stored }) => stored === log.length));
  await sleep(PACE);
  const written = clusters.reduce(
    (total, { scope, log }) =>
      total + log.length + historyOf(scope).incidents.reduce((sum, { record }) => sum + record.count, 0),
    0,
  );
  figures["counted, after a crash of the database"] = `${await countFailures()} of ${written} failures`;

  stop.abort();
  await Promise.all([...running, admin.close(), ...replicas.map((replica) => replica.stop())]);
  await pooler.stop();
  await postgres.stop();
  return figures;
}
