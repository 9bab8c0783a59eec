import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import fc from "fast-check";
import { sql as raw } from "kysely";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { CONFLICT, denial, reconcilerError, T0 } from "@/e2e/support/log-lines";
import { ENGINES, setUpStores } from "@/e2e/support/stores";
import { boundJournals } from "@/lib/collector/bound-journals";
import { ago, listOf, node, object } from "@/lib/dump/fixtures/objects";
import { tarOf } from "@/lib/files/fixtures/read";
import { DAY } from "@/lib/model/time";
import { FORMS, leaksIn } from "@/lib/parsing/fixtures/credentials";
import { unpack } from "@/lib/pipeline/journal";
import { discardScope } from "@/lib/storage/discard-scope";
import { readFailures } from "@/lib/storage/failures";
import { incidentsByImport, journalBytes, readImports } from "@/lib/storage/imports";
import { imports as migration } from "@/lib/storage/migrations/0005-imports";
import { expire, thin } from "@/lib/storage/retention";
import { saveTriage } from "@/lib/storage/triage";
import { removeImport } from "./remove-import";
import { storeFiles } from "./store-files";

const emptyStore = setUpStores();
const DENIED = denial("create", "pods");
const NO_SETTINGS = 'configmaps "settings" not found';

/** One operator's log: three faults that take turns, on five objects. */
const LOG = Array.from({ length: 60 }, (_, at) =>
  reconcilerError([DENIED, CONFLICT, NO_SETTINGS, DENIED][at % 4], { at: at * 20, name: `w${at % 5}` }),
);
const part = (from, to, prefix = "") =>
  LOG.slice(from, to)
    .map((line) => `${prefix}${line}\n`)
    .join("");

const store = ({ database }, name, content) =>
  storeFiles(database, [{ name, stream: Readable.from([Buffer.from(content)]) }], [], () => {});

/** All that a page could show, without the keys and times that depend on the order of storing. */
async function contentsOf({ database, indexed }) {
  const { sql } = database;
  const names = new Map((await readImports(sql)).map(({ id, name }) => [id, name]));
  const incidents = [];
  for (const { storedAt, resources, diagnosis, ...record } of (await indexed()).records) {
    const evidence = await readFailures(sql, { incidentId: record.id, limit: 100_000 });
    incidents.push({
      ...record,
      resources,
      verdict: diagnosis?.verdict,
      evidence: evidence.map(({ raw, resourceKey }) => [raw, resources[resourceKey]?.ref.name]).sort(),
      imports: [...(await incidentsByImport(sql, record.id)).keys()].map((id) => names.get(id)).sort(),
    });
  }
  const rows = async (columns, table) =>
    (await raw`select ${raw.raw(columns)} from ${raw.table(table)} order by 1`.execute(sql)).rows;
  return {
    incidents: incidents.sort((a, b) => a.id.localeCompare(b.id)),
    cursors: await rows("key, body", "cursors"),
    objects: await rows("key, body", "objects"),
    marks: await rows("id", "marks"),
    sources: (await rows("key", "sources")).length,
  };
}

/** Imports all of the files, removes some, and compares that with a store which never had those. */
async function expectNoTrace(target, files, removed) {
  const ids = {};
  for (const [name, content] of Object.entries(files)) ids[name] = (await store(target, name, content)).id;
  for (const name of removed) await removeImport(target.database, ids[name]);
  const afterRemoval = await contentsOf(target);
  await discardScope(target.database, "files");
  for (const [name, content] of Object.entries(files)) if (!removed.includes(name)) await store(target, name, content);
  expect(afterRemoval).toEqual(await contentsOf(target));
  await discardScope(target.database, "files");
  return afterRemoval.incidents;
}

const ready = (status, minutes, more) => ({
  conditions: [{ type: "Ready", status, lastTransitionTime: ago(minutes), ...more }],
});
const dumpWith = (status, maps) =>
  tarOf({
    "nodes.yaml": stringify(listOf("v1", "Node", [node("a", 0)])),
    "site.yaml": stringify(object("example.com/v1", "Site", "blog", { status })),
    "maps.yaml": stringify(
      listOf(
        "v1",
        "ConfigMap",
        maps.map((name) => object("v1", "ConfigMap", name)),
      ),
    ),
  });

describe.for(ENGINES)("on %s", (engine) => {
  test("removing imports leaves what the others alone would have given, however they overlap", async (context) => {
    const target = await emptyStore(engine, context);
    const excerpt = fc.tuple(fc.nat(50), fc.integer({ min: 1, max: 45 }), fc.constantFrom("", "[pod/w-0/manager] "));
    const excerpts = fc.uniqueArray(excerpt, { minLength: 2, maxLength: 4, selector: ([from]) => from });
    await fc.assert(
      fc.asyncProperty(excerpts, fc.shuffledSubarray([0, 1, 2, 3], { minLength: 1 }), async (cuts, order) => {
        const files = Object.fromEntries(
          cuts.map(([from, length, prefix], n) => [`${n}.log`, part(from, from + length, prefix)]),
        );
        await expectNoTrace(
          target,
          files,
          order.map((n) => `${n}.log`).filter((name) => name in files),
        );
      }),
      { seed: 15, numRuns: 15 },
    );
  });

  test("a dump's proof goes with the dump, and stays without the log", async (context) => {
    const target = await emptyStore(engine, context);
    const site = { controller: "site", controllerGroup: "example.com", controllerKind: "Site" };
    const log = ["docs", "blog"].map((name) => reconcilerError(NO_SETTINGS, { ...site, name, ts: ago(30) })).join("\n");
    const files = {
      "a.log": log,
      "dump.tar": await dumpWith(ready("False", 60, { reason: "Failed", message: NO_SETTINGS }), ["other"]),
    };
    expect(await expectNoTrace(target, files, ["a.log"])).toMatchObject([{ verdict: "present", count: 1 }]);
    expect(await expectNoTrace(target, files, ["dump.tar"])).toMatchObject([{ verdict: undefined, count: 2 }]);
  });

  test("an undated file that has grown keeps all of its failures when its first state is removed", async (context) => {
    const target = await emptyStore(engine, context);
    const line = `Error: ${DENIED}\n`;
    const { id } = await store(target, "a.log", line.repeat(2));
    expect(await store(target, "a.log", line.repeat(5))).toMatchObject({ failures: 3, known: 2 });
    await removeImport(target.database, id);
    expect((await target.indexed()).records).toMatchObject([{ count: 5 }]);
    expect(await store(target, "a.log", line.repeat(6))).toMatchObject({ failures: 1 });
  });

  test("a log counts once however it was saved, and an import says that it was there", async (context) => {
    const target = await emptyStore(engine, context);
    const stamped = part(0, 6).replace(/^.*"ts":"([^"]+)Z"/gm, "$1123456Z $&");
    const first = await store(target, "a.log", part(0, 6));
    expect(first).toMatchObject({ outcome: "read", failures: 6, known: 0 });
    const again = { outcome: "already-imported", failures: 0, known: 6 };
    expect(await store(target, "b.tar", await tarOf({ "b.log": part(0, 6) }))).toMatchObject({
      ...again,
      id: first.id,
      sameAs: "a.log",
    });
    expect(await store(target, "stamped.log", stamped)).toMatchObject(again);
    expect(await store(target, "prefixed.log", part(0, 6, "[pod/w-0/manager] "))).toMatchObject(again);
    expect(await store(target, "empty.log", "")).toMatchObject({ outcome: "skipped", id: null });
    expect(await readImports(target.database.sql)).toMatchObject([
      { name: "a.log" },
      { name: "stamped.log" },
      { name: "prefixed.log" },
    ]);
  });

  test("what an earlier version imported is one import, which stays whole or goes by itself", async (context) => {
    const target = await emptyStore(engine, context);
    const { sql } = target.database;
    async function storeAsEarlierVersion() {
      for (const [name, from] of [
        ["a.log", 0],
        ["b.log", 10],
      ])
        await store(target, name, part(from, from + 10));
      for (const table of ["imports", "import_journals"]) await sql.schema.dropTable(table).execute();
      await sql.transaction().execute(migration.up);
    }
    await storeAsEarlierVersion();
    expect(await readImports(sql)).toMatchObject([{ id: "earlier", name: "a.log, b.log" }]);
    const before = await contentsOf(target);
    const later = await store(target, "c.log", part(15, 40));
    expect(later).toMatchObject({ failures: 20, known: 5 });
    await removeImport(target.database, later.id);
    expect(await contentsOf(target)).toEqual(before);

    await store(target, "c.log", part(15, 40));
    await removeImport(target.database, "earlier");
    const alone = await emptyStore(engine, context);
    await store(alone, "c.log", part(15, 40));
    expect((await contentsOf(target)).incidents).toEqual((await contentsOf(alone)).incidents);
  });

  test("journals count towards the size limit, and give way to it without changing an incident", async (context) => {
    const target = await emptyStore(engine, context);
    const { database } = target;
    await store(target, "a.log", part(0, 10));
    const long = Array.from({ length: 1000 }, (_, at) => {
      const reconcileID = createHash("sha512").update(`${at}`).digest("hex");
      return reconcilerError(DENIED, { at: 5000 + at, reconcileID });
    });
    const { id } = await store(target, "long.log", long.join("\n"));
    await boundJournals(database, await database.usedBytes());
    expect(await readImports(database.sql)).toHaveLength(2);

    await thin(database, 1);
    const limit = (await database.usedBytes()) - (await journalBytes(database.sql)) / 2;
    const before = (await contentsOf(target)).incidents.map(({ imports, ...incident }) => incident);
    await boundJournals(database, limit);
    expect(await thin(database, limit)).toBe(true);
    const [merged, ...others] = await readImports(database.sql);
    expect([merged.name, others]).toEqual(["a.log, long.log", []]);
    await expect(removeImport(database, id)).rejects.toMatchObject({ code: "not-found" });
    const after = await contentsOf(target);
    expect(after.incidents).toMatchObject(before);

    const later = await store(target, "c.log", part(5, 40));
    expect(later).toMatchObject({ failures: 30, known: 5 });
    await removeImport(database, later.id);
    expect(await contentsOf(target)).toEqual(after);
    await store(target, "c.log", part(5, 40));
    await removeImport(database, merged.id);
    expect((await target.indexed()).records.reduce((total, { count }) => total + count, 0)).toBe(35);
  });

  test("an import expires with its last incident, and notes outlast a removal", async (context) => {
    const target = await emptyStore(engine, context);
    const { database } = target;
    const noted = await store(target, "noted.log", reconcilerError(DENIED));
    await store(target, "plain.log", reconcilerError(CONFLICT));
    const note = { id: "n", type: "note", time: T0, title: "Note", incidentId: noted.incidentIds[0] };
    await saveTriage(database.sql, "files", note);
    await expire(database, Date.now() + DAY, Date.now(), new Set());
    expect(await readImports(database.sql)).toMatchObject([{ name: "noted.log" }]);
    await removeImport(database, noted.id);
    expect(await contentsOf(target)).toMatchObject({ incidents: [], marks: [{ id: "n" }], sources: 0 });
    await expect(removeImport(database, noted.id)).rejects.toMatchObject({ code: "not-found" });
  });
});

test("a journal that does not fit in memory is counted anew whole", async (context) => {
  const target = await emptyStore("sqlite", context);
  const long = Array.from({ length: 11_000 }, (_, at) => `${reconcilerError(DENIED, { at })}\n`);
  const { id } = await store(target, "start.log", long.slice(0, 10).join(""));
  await store(target, "long.log", long.slice(5).join(""));
  await removeImport(target.database, id);
  expect((await target.indexed()).records).toMatchObject([{ count: 10_995 }]);
});

test("a journal holds no credential", async (context) => {
  const target = await emptyStore("sqlite", context);
  await store(target, "a.log", FORMS.map(({ name, text }) => reconcilerError(text, { controller: name })).join("\n"));
  const pages = await target.database.sql.selectFrom("import_journals").select("body").execute();
  const contents = pages.map(({ body }) => unpack(body));
  expect(contents.flatMap(({ entries }) => entries)).toHaveLength(FORMS.length);
  expect(leaksIn(JSON.stringify(contents))).toEqual([]);
});
