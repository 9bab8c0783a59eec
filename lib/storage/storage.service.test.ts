import { join } from "node:path";
import { Readable } from "node:stream";
import { sql as raw } from "kysely";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { CONFLICT, denial, reconcilerError, T0 } from "@/e2e/support/log-lines";
import { findPostgres, startPostgres } from "@/e2e/support/postgres";
import { temporaryFolder } from "@/e2e/support/retrace";
import { createClassifier } from "@/lib/causes/classifier";
import { DAY } from "@/lib/model/time";
import { parseLine } from "@/lib/parsing/parse-line";
import { Ledger } from "@/lib/pipeline/ledger";
import { IncidentIndex } from "@/lib/queries/incident-index";
import { storeFiles } from "@/lib/server/store-files";
import { commitBatch } from "./commit";
import { readFailures } from "./failures";
import { readCheckpoint } from "./incidents";
import { readChildren, readObject, readSources, removeScope } from "./inventory";
import { readMarks } from "./marks";
import { openAndMigrate, openDatabase } from "./open";
import { expire, thin } from "./retention";
import { putRows } from "./rows";
import { readSnapshot, revokeSnapshot, saveSnapshot } from "./snapshots";
import { withClaim } from "./with-claim";

const SCOPE = { key: "k", name: "lab", type: "cluster", context: "lab" };
const DENIED = denial("create", "pods");
const initdb = findPostgres();
let postgres;

beforeAll(async () => {
  if (initdb.path) postgres = await startPostgres(initdb.path);
});
afterAll(() => postgres?.stop());

describe.for(["sqlite", "postgres"])("%s", (engine) => {
  let location;
  let database;
  let ledger;
  const openLedger = (checkpoint?) =>
    new Ledger({ scope: SCOPE, classifier: createClassifier(), now: () => T0 }, checkpoint);
  const log = (error, fields?) => ledger.add(parseLine(reconcilerError(error, fields)));
  const commit = (sql = database.sql) => commitBatch(sql, SCOPE, ledger.takeBatch(), T0);
  const evidenceOf = ({ id }, query = {}) => readFailures(database.sql, { incidentId: id, limit: 10_000, ...query });
  const indexed = async () => {
    const index = new IncidentIndex(database.sql);
    await index.refresh();
    return index;
  };

  beforeEach(async ({ skip }) => {
    skip(engine === "postgres" && !postgres, initdb.skipReason);
    location =
      engine === "sqlite" ? { file: join(temporaryFolder(), "retrace.db") } : { url: await postgres.createDatabase() };
    database = await openAndMigrate(location);
    ledger = openLedger();
  });
  afterEach(() => database?.close());

  test("a reopened store carries on from its checkpoint", async () => {
    const event = {
      witness: "event",
      format: "event",
      time: T0,
      level: "warning",
      message: DENIED,
      raw: DENIED,
      fields: {},
    };
    const record = log(DENIED);
    ledger.add({ ...event, series: { id: "e", count: 1 } });
    await commit();
    await database.close();

    database = await openAndMigrate(location);
    const checkpoint = await readCheckpoint(database.sql, SCOPE.key);
    expect(checkpoint.incidents).toEqual([record]);
    ledger = openLedger(checkpoint);
    expect(ledger.add({ ...event, series: { id: "e", count: 1 } })).toBeUndefined();
    expect(log(DENIED, { at: 5 })).toMatchObject({ id: record.id, count: 2, resources: [{ count: 2 }] });
  });

  test("a commit that fails stores neither its failures nor its cursors", async () => {
    const record = log(DENIED);
    ledger.setCursor("log/x", () => 1);
    await raw`drop table incident_resources`.execute(database.sql);
    await expect(commit()).rejects.toThrow(/incident_resources/);
    expect(await evidenceOf(record)).toEqual([]);
    expect(await database.sql.selectFrom("cursors").selectAll().execute()).toEqual([]);
  });

  test("any text comes back as it went in", async () => {
    const text = `${DENIED} \u0000 '); drop table failures; -- \ud800 % _ 🙂`;
    const record = ledger.add({ ...parseLine(reconcilerError(DENIED, { name: "a\u0000b" })), raw: text });
    await commit();
    expect((await evidenceOf(record))[0].raw).toBe(text);
    expect((await indexed()).records).toEqual([record]);
  });

  test("the index follows changes and removals through the sequence", async () => {
    const index = await indexed();
    const changes = [];
    index.subscribe(({ incidents }) => changes.push(incidents.map(({ count }) => count)));
    for (const name of ["a", "b"]) {
      log(DENIED, { name });
      await commit();
      await index.refresh();
    }
    await commit();
    await index.refresh();
    expect(changes).toEqual([[1], [2]]);
    expect(index.records[0].resources.map(({ ref }) => ref.name)).toEqual(["a", "b"]);

    await removeScope(database.sql, SCOPE.key, T0);
    await index.refresh();
    expect(index.records).toEqual([]);
  });

  test("evidence pages latest first, by time and by resource, with equal times kept apart", async () => {
    const [record] = [0, 1, 1, 1, 2].map((at, index) => log(DENIED, { at, name: index % 2 ? "odd" : "even" }));
    await commit();
    const all = await evidenceOf(record);
    const firstPage = await evidenceOf(record, { limit: 2 });
    expect([...firstPage, ...(await evidenceOf(record, { before: firstPage[1].position }))]).toEqual(all);
    expect(all.map(({ time }) => (time - T0) / 1000)).toEqual([2, 1, 1, 1, 0]);
    expect(await evidenceOf(record, { from: T0 + 1000, to: T0 + 1000, resourceKeys: [1] })).toHaveLength(2);
  });

  test("marks are stored once, and objects and sources are replaced", async () => {
    const ref = { kind: "Pod", namespace: "shop", name: "p" };
    const owner = { kind: "Job", namespace: "shop", name: "j" };
    for (const title of ["first", "again"]) {
      ledger.addMark({ id: "m", type: "spec", time: T0 + 0.5, title, object: ref });
      ledger.addObject({ ref, uid: "stale", conditions: [] });
      ledger.addObject({ ref, uid: title, owner, conditions: [] });
      ledger.setSource("s", title === "first" ? { id: "s" } : null);
      await commit();
    }
    expect(await readMarks(database.sql, { scope: "k", objects: ["shop/p"] })).toMatchObject([{ title: "first" }]);
    expect(await readMarks(database.sql, { scope: "other", objects: ["shop/p"] })).toEqual([]);
    expect(await readObject(database.sql, "k", ref)).toMatchObject({ uid: "again" });
    expect(await readChildren(database.sql, "k", owner)).toMatchObject([{ ref }]);
    expect(await readSources(database.sql)).toEqual([]);
  });

  test("an object is found however many other clusters have one of its name", async () => {
    const ref = { kind: "Pod", namespace: "shop", name: "p" };
    ledger.addObject({ ref, uid: "own", conditions: [] });
    await commit();
    const row = { key: "p", name: "shop/p", owner_name: null, stored_at: T0 + 1, body: "{}" };
    await putRows(
      database.sql,
      "objects",
      Array.from({ length: 2500 }, (_, index) => ({ ...row, scope: `c${index}` })),
    );
    expect(await readObject(database.sql, "k", ref)).toMatchObject({ uid: "own" });
  });

  test("over the size limit the oldest evidence goes first, and counts stay exact", async () => {
    const [record] = Array.from({ length: 5000 }, (_, at) => log(DENIED, { at }));
    await commit();
    const limit = (await database.usedBytes()) / 2;
    expect(await thin(database, limit)).toBe(true);
    expect(await database.usedBytes()).toBeLessThanOrEqual(limit);

    const seconds = (await evidenceOf(record)).map(({ time }) => (time - T0) / 1000);
    expect(seconds.length).toBeGreaterThan(1000);
    expect([seconds.at(0), seconds.at(-1)]).toEqual([4999, 0]);
    expect(seconds.at(-2)).toBeGreaterThan(2000);
    expect((await indexed()).records[0].count).toBe(5000);
    expect(await thin(database, 1)).toBe(false);
  });

  test("age removes an incident but not its snapshot, and spares what is being collected", async () => {
    const record = log(DENIED);
    await commit();
    const info = {
      id: "s",
      incidentId: record.id,
      createdAt: new Date(T0).toISOString(),
      createdBy: null,
      masked: false,
    };
    await saveSnapshot(database.sql, info, { subject: record, report: { failures: [] } });

    await expire(database, T0 - 1, T0, new Set());
    await expire(database, T0 + DAY, T0 + DAY, new Set([SCOPE.key]));
    expect((await indexed()).records).toHaveLength(1);
    await expire(database, T0 + DAY, T0 + DAY, new Set());
    expect((await indexed()).records).toEqual([]);
    expect(await evidenceOf(record)).toEqual([]);

    expect(await readSnapshot(database.sql, "s")).toMatchObject({ info, content: { subject: { id: record.id } } });
    await revokeSnapshot(database.sql, "s");
    expect(await readSnapshot(database.sql, "s")).toEqual({ info, content: null });
  });

  test("a store from a newer version is refused and left whole", async () => {
    log(DENIED);
    await commit();
    await raw`insert into migrations (name, timestamp) values ('9999-future', '2099-01-01')`.execute(database.sql);
    await expect(openAndMigrate(location)).rejects.toThrow(/newer version of Retrace/);
    expect((await indexed()).records).toHaveLength(1);
  });

  test("an incident that fails again just as it expires starts afresh, with its evidence", async () => {
    log(DENIED);
    await commit();
    ledger.expire(T0 + 1);
    const record = log(DENIED, { at: 5 });
    await commit();
    expect((await indexed()).records).toMatchObject([{ count: 1 }]);
    expect(await evidenceOf(record)).toMatchObject([{ time: T0 + 5000 }]);
  });

  test("a file that comes again counts nothing while its incident lasts, and everything once that has expired", async () => {
    const [denied, deniedAgain, conflict] = [DENIED, DENIED, CONFLICT].map((error) => reconcilerError(error));
    const importOn = async (day, line) => {
      vi.setSystemTime(T0 + day * DAY);
      const stream = Readable.from([Buffer.from(`${line}\n`)]);
      await expire(database, Date.now() - 14 * DAY, Date.now(), new Set());
      const { failures } = await storeFiles(database, [{ name: "a.log", stream }], [], () => {});
      return failures;
    };
    onTestFinished(() => void vi.useRealTimers());
    expect([await importOn(0, denied), await importOn(0, conflict), await importOn(10, deniedAgain)]).toEqual([
      1, 1, 1,
    ]);
    expect(await importOn(14.5, conflict)).toBe(1);
    expect(await importOn(20, denied)).toBe(0);
    // That import started its retention again.
    expect(await importOn(30, deniedAgain)).toBe(0);
  });

  test("retention leaves a scope alone while an import holds it", async () => {
    log(DENIED);
    await commit();
    const other = await openDatabase(location);
    await withClaim(other, SCOPE.key, () => expire(database, T0 + DAY, T0 + DAY, new Set()));
    await other.close();
    expect((await indexed()).records).toHaveLength(1);
  });

  test.runIf(engine === "postgres")("a scope has one writer, whose commits fail once its claim is lost", async () => {
    const claim = await database.claim(SCOPE.key);
    expect(await database.claim(SCOPE.key)).toBeNull();
    log(DENIED);
    await commit(claim.sql);

    await raw`select pg_terminate_backend(pid, 5000) from pg_locks where locktype = 'advisory'`.execute(database.sql);
    const successor = await database.claim(SCOPE.key);
    log(DENIED);
    await expect(commit(claim.sql)).rejects.toThrow();
    expect((await readCheckpoint(successor.sql, SCOPE.key)).incidents[0].count).toBe(1);
    await Promise.all([claim.release(), successor.release()]);
  });
});
