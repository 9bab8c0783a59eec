import { expect, test } from "vitest";
import { CONFLICT, denial, T0 } from "@/e2e/support/log-lines";
import { setUpStores } from "@/e2e/support/stores";
import { FULL_ACCESS } from "@/lib/model/access";
import { HOUR, MINUTE } from "@/lib/model/time";
import { books, ODD } from "@/lib/pipeline/fixtures/books";
import { commitBatch } from "@/lib/storage/commit";
import { FOLDED_AT_ONCE } from "./folded-scope";
import { readDetail } from "./incident";
import { listIncidents } from "./lists";
import { readOverview } from "./overview";
import { muteIncident } from "./triage";

const emptyStore = setUpStores();
const FILTERS = [{}, { muted: false, severity: ["critical", "warning"] }, { status: ["failing"], namespace: ["n1"] }];

function clusterOf({ sql }, key) {
  const scope = { key, name: key, type: "cluster" };
  const cluster = books({ scope });
  return { ...cluster, commit: () => commitBatch(sql, scope, cluster.ledger.takeBatch(), cluster.clock.now) };
}

async function answersOf(viewerStore) {
  const answers = [];
  for (const filter of FILTERS) {
    const { incidents } = await listIncidents(viewerStore, filter, { limit: 30 });
    const record = incidents[0] && viewerStore.index.get(incidents[0].id);
    const { related = [] } = record ? await readDetail(viewerStore, record) : {};
    answers.push(incidents, await readOverview(viewerStore, filter), related.map(({ id }) => id).sort());
  }
  return answers;
}

test("an index that has followed every change answers as a new one does", async (context) => {
  const { database, indexed } = await emptyStore("sqlite", context);
  const clusters = ["east", "west"].map((key) => clusterOf(database, key));
  const index = await indexed();
  let seed = 7;
  const random = (below) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  const errors = [
    (n) => denial("create", "pods", `n${n % 3}`, `account-${n}`),
    (n) => `Widget.example.io "w${n + 1}" not found`,
    (n) => [CONFLICT, ODD][n % 2],
  ];
  let [now, symptoms] = [T0, 0];
  for (let step = 0; step < 30; step += 1) {
    now += [MINUTE, 4 * MINUTE, 20 * MINUTE][random(3)];
    const viewerStore = { sql: database.sql, index, access: FULL_ACCESS, now };
    const { ledger, clock, log, diagnose, commit } = clusters[step % 2];
    clock.now = now;
    for (let line = step < 2 ? 300 : random(3); line > 0; line -= 1) {
      const n = random(150);
      log(errors[random(3)](n), { at: (now - T0) / 1000, name: `w${n}`, namespace: `n${Math.floor(n / 50)}` });
    }
    const record = ledger.records()[random(ledger.records().length)];
    if (step % 3 === 0) diagnose(record, ["present", "recovered"][random(2)], now);
    if (step % 5 === 4) await muteIncident(viewerStore, record, 30 * MINUTE);
    if (step === 27) ledger.expire(now - 2 * HOUR);
    await commit();
    await index.refresh();
    expect(await answersOf(viewerStore)).toEqual(await answersOf({ ...viewerStore, index: await indexed() }));
    symptoms += (await readOverview(viewerStore, {})).facets.severity.some(({ value }) => value === "noise");
  }
  expect(symptoms).toBeGreaterThan(20);
});

test("in a large store, a new incident is folded at once, and what only timing decides follows", async (context) => {
  const { database, indexed } = await emptyStore("sqlite", context);
  const [large, small] = ["large", "small"].map((key) => clusterOf(database, key));
  for (let n = 0; n < FOLDED_AT_ONCE; n += 1) large.log(denial("create", "pods", "shop", `a${n}`), { name: `w${n}` });
  await large.commit();
  const index = await indexed();
  const viewerStore = { sql: database.sql, index, access: FULL_ACCESS, now: T0 };
  const waits = (at) => small.log('Widget.example.io "root" not found', { at, name: "waiting" });
  const detailOf = async ({ id }) => {
    await small.commit();
    await index.refresh();
    return readDetail(viewerStore, index.get(id));
  };

  const symptom = waits(0);
  expect(await detailOf(symptom)).toMatchObject({ related: [] });
  const root = small.log(denial("create", "pods"), { name: "root" });
  expect(await detailOf(symptom)).toMatchObject({ related: [{ id: root.id, relation: "caused-by" }] });
  waits(3600);
  expect(await detailOf(symptom)).toMatchObject({ count: 2 });
  await expect.poll(() => detailOf(symptom), { timeout: 30_000 }).toMatchObject({ related: [] });
});
