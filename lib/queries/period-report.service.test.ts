import { describe, expect, test } from "vitest";
import { ENGINES, setUpStores } from "@/e2e/support/stores";
import { createClassifier } from "@/lib/causes/classifier";
import { absenceUntil } from "@/lib/collector/absence";
import { FULL_ACCESS } from "@/lib/model/access";
import { DAY, HOUR, MINUTE } from "@/lib/model/time";
import { ClusterIntake } from "@/lib/pipeline/cluster-intake";
import { Pending } from "@/lib/pipeline/pending";
import { renderPeriodHtml } from "@/lib/reports/period/html";
import { renderPeriodMarkdown } from "@/lib/reports/period/markdown";
import { renderPeriodText } from "@/lib/reports/period/terminal";
import { commitBatch } from "@/lib/storage/commit";
import { listAttempts, readAttempt } from "./attempts";
import { readPeriodReport } from "./period-report";
import { addNote } from "./triage";

const SCOPE = { key: "k", name: "harbour", type: "cluster", context: "harbour" };
const WORKLOAD = { namespace: "tooling", name: "kilns" };
const kiln = (namespace) => ({ group: "example.com", kind: "Kiln", namespace, name: "raku" });
const newStore = setUpStores();

const isIn = (namespace) => (record) => record.resources.every(({ ref }) => ref.namespace === namespace);

/** Someone who may read one namespace, and no controller's log. */
const tenantOf = (namespace) => ({
  ...FULL_ACCESS,
  viewer: { name: "tenant", groups: [] },
  narrow: async (record) => (isIn(namespace)(record) ? record : null),
  narrowAll: async (_, records) => records.filter(isIn(namespace)),
  canRead: async (_, objects) => objects.namespace === namespace,
  canReadLogs: async () => false,
});

/** Three days of a cluster, in which each namespace's kiln has a fault of its own. */
async function history({ database, indexed }) {
  const end = Date.now();
  let now = end - 3 * DAY;
  const intake = new ClusterIntake({ scope: SCOPE, classifier: createClassifier(), now: () => now });
  const feed = intake.openLog("kilns-0", { namespace: "tooling", workload: "kilns", pod: "kilns-0" });
  const recordIn = (namespace) =>
    intake.ledger.records().find(({ resources }) => resources[0].ref.namespace === namespace);
  const at = (ago, step) => {
    now = end - ago;
    step();
    return commitBatch(database.sql, SCOPE, intake.ledger.takeBatch(), now);
  };
  const judge = (namespace, verdict) =>
    intake.ledger.applyDiagnosis(recordIn(namespace).id, {
      at: now,
      verdict,
      checks: [],
      proof: {},
      resources: [],
      waitsFor: [],
      provides: [],
    });
  const fail = (namespace) => {
    const about = {
      controller: "kiln",
      controllerKind: "Kiln",
      namespace,
      name: "raku",
      reconcileID: `${namespace}-${now}`,
    };
    const text = JSON.stringify({
      level: "error",
      msg: "Reconciler error",
      ...about,
      error: 'configmaps "glazes" not found',
    });
    feed.push([{ text, time: now }], () => null);
    intake.finish();
    judge(namespace, "present");
  };
  const edit = (namespace, after) =>
    intake.mark({
      id: `${namespace}/${now}`,
      type: "spec",
      time: now,
      title: "Spec changed",
      object: kiln(namespace),
      changes: [{ path: "spec.heat", after }],
    });

  intake.reportSource({ id: "watch/kilns", type: "watch", name: "Kiln", state: "streaming", gaps: [] });
  await at(3 * DAY, () => ["ancient", "lasting", "relapsing"].map(fail));
  await at(2 * DAY, () => ["ancient", "relapsing"].map((namespace) => judge(namespace, "recovered")));
  await at(5 * HOUR + 100, () => edit("mended", "1"));
  await at(5 * HOUR, () => fail("mended"));
  await at(5 * HOUR - MINUTE, () => edit("mended", "2"));
  await at(5 * HOUR - 2 * MINUTE, () => judge("mended", "recovered"));
  await at(3 * HOUR, () =>
    intake.mark({ id: "gap", type: "gap", time: now - MINUTE, until: now, title: "Rotated.", workload: WORKLOAD }),
  );
  await at(HOUR, () => fail("relapsing"));
  await at(0, () => ["lasting", "relapsing"].map((namespace) => judge(namespace, "present")));

  const viewerStore = { sql: database.sql, index: await indexed(), access: FULL_ACCESS, now: end };
  await addNote(viewerStore, recordIn("lasting"), "Asked the studio <img src=x> @everyone");
  return { viewerStore, ask: async (_, wanted) => intake.live.attempts.read(wanted) };
}

const namespacesIn = ({ entries }) => entries.map(({ title }) => /(\S+)\/glazes/.exec(title)[1]).sort();
const formsOf = (report) => [
  JSON.stringify(report),
  renderPeriodText(report, { color: false, width: 110 }),
  renderPeriodMarkdown(report),
  renderPeriodHtml(report),
];

describe.for(ENGINES)("%s", (engine) => {
  test("a report tells each turn of its period, with the change before it", async (context) => {
    const { viewerStore } = await history(await newStore(engine, context));
    const report = await readPeriodReport(viewerStore, { since: DAY });
    const { open, broke, recovered, regressed, unseen } = report;
    expect([open, broke, recovered, regressed].map(namespacesIn)).toEqual([
      ["lasting", "relapsing"],
      ["mended"],
      ["mended"],
      ["relapsing"],
    ]);
    expect(broke.entries[0].changes).toMatchObject([{ changes: [{ after: "1" }] }]);
    expect(recovered.entries[0].changes).toMatchObject([{ changes: [{ after: "2" }] }]);
    expect(unseen).toContainEqual(
      expect.stringContaining("harbour: The log of tooling/kilns was not read for 1m until"),
    );
    for (const form of formsOf(report)) expect(form).toContain("Asked the studio");
    expect(renderPeriodHtml(report)).not.toContain("<img");
    expect(renderPeriodMarkdown(report)).toContain("`@everyone`");

    const absence = await absenceUntil(viewerStore.now + HOUR, viewerStore.sql, "k");
    await commitBatch(viewerStore.sql, SCOPE, { ...new Pending(true).toBatch(), marks: [absence] }, viewerStore.now);
    const longer = await readPeriodReport(viewerStore, { since: 4 * DAY });
    expect([longer.broke.total, longer.recovered.total]).toEqual([4, 3]);
    expect(longer.unseen[0]).toContain("first stored at");
    expect(longer.unseen).toContainEqual(expect.stringContaining("Nothing was collected for 1h"));
    await expect(readPeriodReport(viewerStore, { since: DAY, cluster: ["other"] })).rejects.toThrow("no cluster other");
  });

  test("masked it names nothing, and a tenant gets only their own", async (context) => {
    const { viewerStore } = await history(await newStore(engine, context));
    const masked = await readPeriodReport(viewerStore, { since: DAY, mask: true });
    expect(masked.open.total).toBe(2);
    for (const form of formsOf(masked)) {
      expect(form).toContain("namespace-1");
      expect(form).not.toMatch(/harbour|lasting|relapsing|mended|raku|glazes|tooling|kilns|studio/);
    }
    const narrowed = await readPeriodReport({ ...viewerStore, access: tenantOf("mended") }, { since: DAY });
    expect(namespacesIn(narrowed.recovered)).toEqual(["mended"]);
    expect(JSON.stringify(narrowed)).not.toMatch(/lasting|relapsing|tooling/);
    expect(narrowed.unseen.join()).toContain("tenant may not read");
  });

  test("a change in the server's whole seconds goes to the attempt after it, though one before is nearer", async (context) => {
    const { database, indexed } = await newStore(engine, context);
    const second = Date.parse("2026-03-02T10:00:00Z");
    const marks = [{ id: "edit", type: "spec", time: second, title: "Spec changed", object: kiln("shop") }];
    await commitBatch(database.sql, SCOPE, { ...new Pending(true).toBatch(), marks }, second);
    const attempts = [900, -200].map((offset) => ({
      startedAt: new Date(second + offset).toISOString(),
      notKeptBefore: 0,
      precededBy: [],
    }));
    const series = [{ origin: {}, object: kiln("shop"), attempts, notKept: { failed: 0, good: 0 } }];
    const viewerStore = { sql: database.sql, index: await indexed(), access: FULL_ACCESS, now: second };
    const list = await listAttempts(viewerStore, async () => ({ series, since: second }), "k", kiln("shop"));
    expect(list.attempts.map(({ precededBy }) => precededBy.length)).toEqual([1, 0]);
  });

  test("an attempt has the change before it, and takes the rights to its object and its log", async (context) => {
    const { viewerStore, ask } = await history(await newStore(engine, context));
    const object = kiln("mended");
    const { attempts } = await listAttempts(viewerStore, ask, "k", object);
    expect(attempts).toMatchObject([{ outcome: "failed", precededBy: [{ changes: [{ after: "1" }] }] }]);

    const tenant = { ...viewerStore, access: tenantOf("mended") };
    const wanted = { object, open: attempts[0].key };
    expect((await listAttempts(tenant, ask, "k", object)).attempts).toEqual([]);
    await expect(readAttempt(tenant, ask, "k", wanted)).rejects.toThrow("not kept");
    const logReader = { ...tenant, access: { ...tenant.access, canReadLogs: async () => true } };
    expect((await readAttempt(logReader, ask, "k", wanted)).lines).toHaveLength(1);
    await expect(listAttempts(logReader, ask, "k", kiln("lasting"))).rejects.toThrow("that you may see");
  });
});
