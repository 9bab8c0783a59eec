import { randomBytes } from "node:crypto";
import { sql } from "kysely";
import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import { findPostgres, startPostgres } from "@/e2e/support/postgres";
import { openDatabase } from "./open";
import { Relay } from "./relay";

const { path, skipReason } = findPostgres();

it.skipIf(skipReason)("carries long answers to many askers at once, and reconnects", async () => {
  const postgres = await startPostgres(path);
  const texts = Array.from({ length: 4 }, () => `ü\0${randomBytes(50_000).toString("hex")}`);
  const databases = await Promise.all([0, 1, 2].map(() => openDatabase({ url: postgres.url })));
  const relays = databases.map(
    ({ channels }, n) => new Relay(channels, (index) => (n === 0 ? texts[index] : undefined)),
  );
  onTestFinished(async () => {
    await Promise.all(databases.map(({ close }) => close()));
    await postgres.stop();
  });
  const askAll = () =>
    Promise.all(texts.map(async (text, index) => (await relays[1 + (index % 2)].ask(index)) === text));

  const connected = () => Promise.all(databases.map((database) => sql`select 1`.execute(database.sql)));
  await connected();
  expect(await askAll()).not.toContain(false);
  const admin = new pg.Client(postgres.url);
  await admin.connect();
  const { rowCount } = await admin.query(
    "select pg_terminate_backend(pid, 5000) from pg_stat_activity where application_name = 'retrace'",
  );
  expect(rowCount).toBe(3);
  const idle = "select from pg_stat_activity where application_name = 'retrace' and query = 'select 1'";
  await expect.poll(async () => (await admin.query(idle)).rowCount, { timeout: 30_000 }).toBe(3);
  await admin.end();
  expect(await askAll()).not.toContain(false);
});
