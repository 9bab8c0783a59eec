import { randomBytes } from "node:crypto";
import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import { findPostgres, startPostgres } from "@/e2e/support/postgres";
import { Relay } from "./relay";

const { path, skipReason } = findPostgres();

it.skipIf(skipReason)("carries long answers to many askers at once, and reconnects", async () => {
  const postgres = await startPostgres(path);
  const stop = new AbortController();
  const texts = Array.from({ length: 4 }, () => `ü\0${randomBytes(50_000).toString("hex")}`);
  const relays = [
    new Relay(postgres.url, (index) => texts[index]),
    ...[1, 2].map(() => new Relay(postgres.url, () => undefined)),
  ];
  const running = relays.map((relay) => relay.run(stop.signal));
  onTestFinished(async () => {
    stop.abort();
    await Promise.all(running);
    await postgres.stop();
  });
  const askAll = () =>
    Promise.all(texts.map(async (text, index) => (await relays[1 + (index % 2)].ask(index)) === text));

  await expect.poll(askAll, { timeout: 30_000 }).not.toContain(false);
  const admin = new pg.Client(postgres.url);
  await admin.connect();
  const { rowCount } = await admin.query(
    "select pg_terminate_backend(pid, 5000) from pg_stat_activity where application_name = 'retrace'",
  );
  await admin.end();
  expect(rowCount).toBe(3);
  await expect.poll(askAll, { timeout: 30_000 }).not.toContain(false);
});
