import { rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { sql as raw } from "kysely";
import { describe, expect, test, vi } from "vitest";
import { denial, reconcilerError, T0 } from "@/e2e/support/log-lines";
import { ENGINES, openStore, setUpStores, smallDisk } from "@/e2e/support/stores";
import { errorResponse } from "@/lib/api/errors";
import { createClassifier } from "@/lib/causes/classifier";
import { LimitError } from "@/lib/model/errors";
import { analyzeFiles } from "@/lib/pipeline/read-files";
import { incidentView } from "@/lib/queries/incident-view";
import { rateIncidents } from "@/lib/queries/rated-incident";
import { discardScope } from "@/lib/storage/discard-scope";
import { explained } from "@/lib/storage/open";
import { storeFiles } from "./store-files";

const MIB = 2 ** 20;
const DENIED = denial("create", "pods");
const UNDATED = `${JSON.stringify({ level: "error", msg: "Reconciler error", error: DENIED })}\n`;
/** More failures than an import holds in memory. */
const MANY = 11_000;
const FULL = { code: "unavailable", message: expect.stringContaining("is on a full disk") };

const emptyStore = setUpStores();
const failures = (count, from = 0) =>
  Array.from({ length: count }, (_, at) => `${reconcilerError(DENIED, { at: from + at })}\n`).join("");

function store({ database }, name, content) {
  const stream = Readable.from(typeof content === "string" ? [Buffer.from(content)] : content);
  return storeFiles(database, [{ name, stream, size: content.length }], [], () => {});
}

async function rowCounts({ database }) {
  const counts = {};
  for (const table of ["incidents", "incident_resources", "failures", "cursors", "sources", "marks", "scopes"]) {
    counts[table] = (await raw`select count(*) as n from ${raw.table(table)}`.execute(database.sql)).rows[0].n;
  }
  return counts;
}

const total = async ({ indexed }) => (await indexed()).records.reduce((sum, { count }) => sum + count, 0);

describe.for(ENGINES)("on %s", (engine) => {
  test("a large import stores nothing until it has ended, and then all of it", async (context) => {
    const target = await emptyStore(engine, context);
    const before = await rowCounts(target);
    const log = [failures(MANY), failures(1, MANY), failures(1, MANY + 1)];
    async function* watched() {
      for (const part of log) {
        yield part;
        expect(await rowCounts(target)).toEqual(before);
      }
    }
    expect(await store(target, "a.log", watched())).toMatchObject({ failures: MANY + 2, warnings: [] });
    expect(await rowCounts(target)).toMatchObject({ failures: MANY + 2, sources: 1 });
    expect(await store(target, "a.log", log.join(""))).toMatchObject({ failures: 0 });
  });

  test("an import reads the stored counts of its own lines, and of no others", async (context) => {
    const opened = await emptyStore(engine, context);
    const [known, fresh] = [failures(2), failures(1, 2)];
    await store(opened, "other.log", failures(3, 10));
    await opened.database.sql.updateTable("cursors").set({ body: "whoever reads this fails" }).execute();
    expect(await store(opened, "a.log", known)).toMatchObject({ failures: 2, known: 0 });
    expect(await store(opened, "b.log", known + fresh)).toMatchObject({ failures: 1, known: 2 });
  });

  test("an import that is refused near its end leaves the store as it was", async (context) => {
    const target = await emptyStore(engine, context);
    await store(target, "earlier.log", failures(2));
    const before = await rowCounts(target);
    const endless = Array(70).fill(Buffer.alloc(MIB, "x"));
    await expect(store(target, "a.log", [failures(MANY, 2), ...endless])).rejects.toThrow(LimitError);
    expect([await rowCounts(target), await total(target)]).toEqual([before, 2]);
  });

  test("undated copies of an error add up across files, and a file that comes again adds what is new", async (context) => {
    const target = await emptyStore(engine, context);
    const added = async (name, content) => (await store(target, name, content)).failures;
    expect(await added("a.log", UNDATED.repeat(3))).toBe(3);
    expect(await added("b.log", UNDATED.repeat(2))).toBe(2);
    expect(await added("a.log", UNDATED.repeat(3))).toBe(0);
    expect(await added("a (1).log", UNDATED.repeat(3))).toBe(0);
    expect(await added("logs/a.log", UNDATED.repeat(4))).toBe(1);
    expect(await added("a.log", `starting again\n${UNDATED}`)).toBe(1);
    expect(await added("long.log", UNDATED.repeat(300))).toBe(300);
    expect(await added("shorter.log", UNDATED.repeat(200))).toBe(200);
    expect(await total(target)).toBe(507);
  });

  test("6,000 failing objects count 6,000, as in an analysis, and later evidence of them counts once", async (context) => {
    const target = await emptyStore(engine, context);
    const names = Array.from({ length: 6000 }, (_, index) => `w${index}`);
    const dump = (lastTransitionTime) => {
      const status = {
        conditions: [{ type: "Ready", status: "False", reason: "Failed", message: DENIED, lastTransitionTime }],
      };
      const widget = (name) => ({
        apiVersion: "example.io/v1",
        kind: "Widget",
        metadata: { namespace: "shop", name },
        status,
      });
      return JSON.stringify({ apiVersion: "v1", kind: "List", items: names.map(widget) });
    };
    const shown = async () => {
      const index = await target.indexed();
      return rateIncidents(index.records, T0).map((rated) => incidentView(rated, { scopes: index.scopes, now: T0 }));
    };
    const first = dump("2026-05-04T10:00:00Z");
    const { records } = await analyzeFiles([{ name: "a.json", stream: Readable.from([first]) }], {
      classifier: createClassifier(),
    });
    expect(await store(target, "a.json", first)).toMatchObject({ failures: 6000 });
    expect(await shown()).toMatchObject([{ count: 6000, resourceCount: 6000, title: records[0].title }]);

    await store(target, "b.json", dump("2026-05-04T11:00:00Z"));
    const attempts = ["w5999", "w5999", "new"].map((name) => reconcilerError(DENIED, { name }));
    await store(target, "c.log", attempts.join("\n"));
    expect(await shown()).toMatchObject([{ count: 6002, resourceCount: 6001 }]);
    expect(await rowCounts(target)).toMatchObject({ incident_resources: 5000 });
  });

  test("an import that another process keeps waiting is answered with 409, and works afterwards", async (context) => {
    const target = await emptyStore(engine, context);
    const claim = await target.database.claim("files");
    vi.useFakeTimers({ toFake: ["Date"] });
    context.onTestFinished(() => vi.useRealTimers());
    const refused = store(target, "a.log", failures(2)).catch((error) => errorResponse(error));
    vi.setSystemTime(Date.now() + 60_000);
    expect(await refused).toMatchObject({ status: 409 });
    await claim.release();
    expect(await store(target, "a.log", failures(2))).toMatchObject({ failures: 2 });
  });

  test.for([
    ["klog", (at) => `E0504 10:00:0${at}.000000       1 sync.go:9] "Sync failed" err=${JSON.stringify(DENIED)}`],
    ["undated JSON", () => UNDATED.trim()],
    ["undated text", () => `Error: ${DENIED}`],
    ["text among dated lines", (at) => `I0504 10:00:0${at}.000000       1 sync.go:9] Syncing\nError: ${DENIED}`],
  ])("%s counts once with --timestamps, with --prefix and without, in any order", async ([, entryAt], context) => {
    const target = await emptyStore(engine, context);
    const saved = (...added) =>
      [1, 2, 3].map((at) => `${entryAt(at).replace(/^/gm, added.map((add) => add(at)).join(""))}\n`).join("");
    const [prefix, stamp] = [() => "[pod/widget-0/manager] ", (at) => `2026-05-04T10:00:0${at}.000412907Z `];
    const copies = [saved(), saved(stamp), saved(prefix), saved(prefix, stamp)];
    for (const first of copies.keys()) {
      const added = [];
      for (const [n, copy] of [...copies.slice(first), ...copies].entries())
        added.push((await store(target, `${n}.log`, copy)).failures);
      expect(added, `starting with copy ${first}`).toEqual([3, ...added.slice(1).fill(0)]);
      await discardScope(target.database, "files");
    }
  });

  test("the same panic at another time is another failure", async (context) => {
    const target = await emptyStore(engine, context);
    const crash = (day) => `2026-05-0${day}T10:00:00Z\tINFO\tsetup\tstarting manager\npanic: the gears are stuck\n`;
    for (const day of [1, 2, 2]) await store(target, "manager.log", crash(day));
    expect(await total(target)).toBe(2);
  });
});

test("an import that PostgreSQL has no room for leaves nothing, and is not blamed on the request", async (context) => {
  const target = await emptyStore("postgres", context);
  const before = await rowCounts(target);
  await raw`
    create function refuse() returns trigger language plpgsql as 'begin raise disk_full; end';
    create trigger refuse before insert on incident_resources execute function refuse()`.execute(target.database.sql);
  await expect(store(target, "a.log", failures(MANY))).rejects.toMatchObject(FULL);
  expect(await rowCounts(target)).toEqual(before);
});

describe("on a small disk", () => {
  const freeIn = (folder) => statfsSync(folder).bavail * statfsSync(folder).bsize;

  test("an import that does not fit leaves nothing, and gives the room back", async (context) => {
    const disk = smallDisk(16, context);
    const target = await openStore({ file: join(disk, "retrace.db") });
    await store(target, "earlier.log", failures(2));
    const before = await rowCounts(target);
    await expect(store(target, "a.log", failures(MANY, 2))).rejects.toMatchObject(FULL);
    expect(await rowCounts(target)).toEqual(before);
    expect(freeIn(disk)).toBeGreaterThan(15 * MIB);
    expect(await store(target, "small.log", failures(3, 2))).toMatchObject({ failures: 3 });
  });

  test("removing an import frees a disk that is full", async (context) => {
    const disk = smallDisk(32, context);
    const target = await openStore({ file: join(disk, "retrace.db") });
    await store(target, "a.log", failures(5000));
    writeFileSync(join(disk, "other"), Buffer.alloc(freeIn(disk)));
    await discardScope(target.database, "files");
    expect(Object.values(await rowCounts(target))).toEqual(Array(7).fill(0));
    expect(freeIn(disk)).toBeGreaterThan(3 * MIB);
  });

  test("a removal that finds no room at all names the disk, and works once there is some", async (context) => {
    const disk = smallDisk(32, context);
    const target = await openStore({ file: join(disk, "retrace.db") });
    const remove = () => explained(target.database, discardScope(target.database, "files"));
    await store(target, "a.log", failures(500));
    await target.database.checkpoint("truncate");
    writeFileSync(join(disk, "other"), Buffer.alloc(freeIn(disk)));
    await expect(remove()).rejects.toMatchObject(FULL);
    expect(await total(target)).toBe(500);
    rmSync(join(disk, "other"));
    await remove();
    expect(await total(target)).toBe(0);
  });
});
