import { sql } from "kysely";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { startPgBouncer } from "@/e2e/support/pgbouncer";
import { findPostgres, startPostgres } from "@/e2e/support/postgres";
import { findProgram } from "@/e2e/support/programs";
import { openStore } from "@/e2e/support/stores";
import { openAndMigrate, openDatabase } from "./open";

const [initdb, pgbouncer] = [findPostgres(), findProgram("pgbouncer")];
const skipReason = initdb.skipReason ?? pgbouncer.skipReason;
const postgres = skipReason ? undefined : await startPostgres(initdb.path);
const PATIENCE = { timeout: 20_000 };

afterAll(() => postgres?.stop());

async function pooled(...settings) {
  const direct = await postgres.createDatabase();
  const { url, stop } = await startPgBouncer(pgbouncer.path, direct, settings);
  onTestFinished(stop);
  return { url, direct };
}

const setting = async (db, name) => (await sql`select current_setting(${name}) as value`.execute(db)).rows[0].value;

describe.skipIf(skipReason)(skipReason ?? "behind PgBouncer", () => {
  test("in session mode, a frozen process still loses its transaction and its claim", async () => {
    const { database } = await openStore(await pooled("pool_mode=session"));
    const claim = await database.claim("lab");
    onTestFinished(claim.release);
    expect(await setting(database.sql, "idle_in_transaction_session_timeout")).toBe("8s");
    expect(await setting(claim.sql, "idle_in_transaction_session_timeout")).toBe("8s");
    expect(await setting(claim.sql, "idle_session_timeout")).toBe("8s");
  });

  test("in session mode, a claim has one holder, and passes on when it is released or its session ends", async () => {
    const { url } = await pooled("pool_mode=session");
    const [{ database }, { database: other }] = [await openStore({ url }), await openStore({ url })];
    const succeed = (standby) => vi.waitUntil(() => standby.claim("lab"), PATIENCE);
    const first = await database.claim("lab");
    expect(await other.claim("lab")).toBeNull();
    await first.release();

    const second = await succeed(other);
    onTestFinished(second.release);
    await sql`select pg_terminate_backend(pid) from pg_locks where locktype = 'advisory'`.execute(database.sql);
    onTestFinished((await succeed(database)).release);
    await expect(sql`select 1`.execute(second.sql)).rejects.toThrow();
  });

  test.each([
    ["pool_mode=transaction"],
    ["pool_mode=transaction", "default_pool_size=1"],
    ["pool_mode=transaction", "server_round_robin=1", "min_pool_size=4"],
    ["pool_mode=statement"],
  ])("%s (%#) is refused before anything is written", async (...settings) => {
    const { url, direct } = await pooled(...settings);
    await expect(openAndMigrate({ url })).rejects.toThrow(/behind a pooler in transaction mode.*pool_mode=session/);
    const untouched = await openDatabase({ url: direct });
    onTestFinished(untouched.close);
    expect(await untouched.sql.introspection.getTables()).toEqual([]);
  });
});
