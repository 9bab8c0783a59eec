import { setMaxListeners } from "node:events";
import { sql } from "kysely";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { collectLog } from "@/e2e/support/fleet";
import { denial, reconcilerError } from "@/e2e/support/log-lines";
import { startPgBouncer } from "@/e2e/support/pgbouncer";
import { findPostgres, startPostgres } from "@/e2e/support/postgres";
import { findProgram } from "@/e2e/support/programs";
import { startRetrace } from "@/e2e/support/retrace";
import { openStore } from "@/e2e/support/stores";
import { FILES_SCOPE } from "@/lib/model/incident";
import { DAY } from "@/lib/model/time";
import { books } from "@/lib/pipeline/fixtures/books";
import { commitBatch } from "@/lib/storage/commit";
import { openDatabase } from "@/lib/storage/open";
import { keepBounded } from "./housekeeping";

const [initdb, pgbouncer] = [findPostgres(), findProgram("pgbouncer")];
const skipReason = initdb.skipReason ?? pgbouncer.skipReason;
const postgres = skipReason ? undefined : await startPostgres(initdb.path);
const PATIENCE = { timeout: 40_000 };

afterAll(() => postgres?.stop());

const cluster = (key) => ({ key, name: key, type: "cluster" });
const rowsOf = async ({ sql: db }, query) => (await query.execute(db)).rows;

/** With one connection of its own, which is closed after the test. */
async function identity(url) {
  const database = await openDatabase({ url });
  onTestFinished(database.close);
  return database;
}

/** Those of Retrace, apart from the asker's own. */
async function connections(database) {
  const others = sql`select pid from pg_stat_activity
    where datname = current_database() and application_name = 'retrace' and pid != pg_backend_pid()`;
  return (await rowsOf(database, others)).map(({ pid }) => pid);
}

async function evidenceByScope(database) {
  const rows = await rowsOf(database, sql`select scope, count(*) from failures group by scope`);
  return Object.fromEntries(rows.map(({ scope, count }) => [scope, count]));
}

async function store(database, scope, failures, daysAgo = 0) {
  const now = Date.now() - daysAgo * DAY;
  const { ledger, log } = books({ scope, now: () => now });
  for (let at = 0; at < failures; at += 1) log(denial("create", "pods"), { at });
  await commitBatch(database.sql, scope, ledger.takeBatch(), now);
}

/** One round of housekeeping, which gives its problem. */
async function tidy(database, limits, own, collectOnly) {
  const stop = new AbortController();
  let reported;
  const onProblem = (problem) => {
    reported = problem;
    stop.abort();
  };
  const housekeeper = { collecting: new Set(own), collected: new Map(own.map((key) => [key, {}])), collectOnly };
  await keepBounded(
    database,
    { maxAge: 14 * DAY, maxBytes: 2 ** 30, ...limits },
    { ...housekeeper, onProblem },
    stop.signal,
  );
  return reported;
}

describe.skipIf(skipReason)(skipReason ?? "a fleet on one database", () => {
  test("a process that only collects holds one connection, and reads no other cluster's incidents", async () => {
    const url = await postgres.createDatabase();
    const { database } = await openStore({ url });
    await store(database, cluster("west"), 1);
    await database.sql.updateTable("incidents").set({ body: "whoever reads this fails" }).execute();
    await database.close();

    const collector = await startRetrace(["--collect-only", "--database-url", url]);
    onTestFinished(() => collector.stop());
    const observer = await identity(url);
    await expect.poll(() => connections(observer), PATIENCE).toHaveLength(1);
    expect(collector.output()).not.toContain("database");
  });

  test("claims that share a connection have one holder each, and end one by one", async () => {
    const url = await postgres.createDatabase();
    const [one, other] = [await identity(url), await identity(url)];
    const [east, again, west] = await Promise.all(["east", "east", "west"].map((key) => one.claim(key)));
    expect([again, await other.claim("east"), (await connections(other)).length]).toEqual([null, null, 1]);

    await east.release();
    await expect(sql`select 1`.execute(east.sql)).rejects.toThrow("released");
    expect([await other.claim("west"), await other.claim("east")]).toEqual([null, expect.anything()]);

    await rowsOf(other, sql`select pg_terminate_backend(${(await connections(other))[0]}, 5000)`);
    await vi.waitFor(() => sql`select 1`.execute(one.sql), PATIENCE);
    await expect(sql`select 1`.execute(west.sql)).rejects.toThrow();
  });

  test("each process applies its limits to its own clusters, and one that serves pages to what has no collector", async () => {
    const { database } = await openStore({ url: await postgres.createDatabase() });
    await store(database, cluster("east"), 100);
    await store(database, cluster("west"), 300, 2);
    await store(database, cluster("retired"), 5, 20);
    await store(database, FILES_SCOPE, 7, 2);
    const all = await evidenceByScope(database);
    const eastBytes = await database.usedBytes(["east"]);

    expect(await tidy(database, { maxAge: DAY, maxBytes: eastBytes }, ["east"], true)).toBeUndefined();
    expect(await tidy(database, { maxAge: DAY, maxBytes: 1 }, [], true)).toBeUndefined();
    expect(await evidenceByScope(database)).toEqual(all);

    await tidy(database, { maxAge: DAY, maxBytes: eastBytes / 2 }, ["east"], true);
    const { east, ...others } = await evidenceByScope(database);
    expect(east).toBeLessThan(50);
    expect(others).toEqual({ west: 300, retired: 5, files: 7 });

    await tidy(database, { maxBytes: 1 }, [], false);
    expect(await evidenceByScope(database)).toEqual({ east, west: 300 });
    expect((await rowsOf(database, sql`select key from scopes order by key`)).map(({ key }) => key)).toEqual([
      "east",
      "files",
      "west",
    ]);
  });

  test("50 collectors behind PgBouncer hold 50 connections, and no crash of theirs or the database's loses or doubles a line", async () => {
    const direct = await postgres.createDatabase();
    const { database, indexed } = await openStore({ url: direct });
    const settings = ["pool_mode=session", "default_pool_size=70", "server_login_retry=0"];
    const pooler = await startPgBouncer(pgbouncer.path, direct, settings);
    onTestFinished(pooler.stop);
    const clusters = Array.from({ length: 50 }, (_, n) => ({ scope: cluster(`c${n}`), log: [], pace: 200, stored: 0 }));
    const stop = new AbortController();
    setMaxListeners(0, stop.signal);
    const databases = await Promise.all(clusters.map(() => identity(pooler.url)));
    const running = clusters.map((one, n) =>
      collectLog(databases[n], one, (lines) => (one.stored = lines), stop.signal),
    );
    onTestFinished(() => Promise.all([stop.abort(), ...running]));
    const write = () => {
      for (const { log } of clusters) log.push(reconcilerError(denial("create", "pods"), { at: log.length }));
    };
    const caughtUp = () => vi.waitUntil(() => clusters.every(({ log, stored }) => stored === log.length), PATIENCE);

    write();
    await caughtUp();
    const holders = await rowsOf(database, sql`select pid from pg_locks where locktype = 'advisory'`);
    expect((await connections(database)).sort()).toEqual(holders.map(({ pid }) => pid).sort());
    expect(holders).toHaveLength(50);

    // Each blow falls while commits have written their evidence and cursors, and wait for the change sequence.
    const waiting = sql`select pid from pg_locks where not granted`;
    const strike = async (blow) => {
      const blocker = await identity(direct);
      await rowsOf(blocker, sql`begin; select from counters for update`);
      write();
      await blow(
        await vi.waitUntil(() => rowsOf(database, waiting).then((rows) => rows.length >= 25 && rows), PATIENCE),
      );
      await blocker.close();
      write();
      await caughtUp();
    };
    await strike(() => rowsOf(database, sql`select pg_terminate_backend(pid) from (${waiting}) as waiting`));
    // PostgreSQL answers the death of one of its processes by ending all, and recovering from its log.
    await strike(([{ pid }]) => process.kill(pid, "SIGKILL"));

    const { records } = await vi.waitFor(indexed, PATIENCE);
    expect(records.map(({ count }) => count)).toEqual(clusters.map(() => 5));
    expect(Object.values(await evidenceByScope(database))).toEqual(clusters.map(() => 5));
  });
});
