import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { FULL_ACCESS } from "@/lib/model/access";
import { commitBatch } from "@/lib/storage/commit";
import { openAndMigrate } from "@/lib/storage/open";
import { IncidentIndex } from "./incident-index";
import { readSight } from "./sources";

const COMMITTED = 1_000_000;
const NOTHING = { incidents: [], removedIncidents: [], aliases: [], failures: [], marks: [], objects: [], cursors: [] };
const source = (id, type, state, more = {}) => ({ id, type, name: id, state, gaps: [], ...more });
const WELL = [
  source("events", "watch", "streaming"),
  source("crashed", "log", "retrying", { namespace: "ops", sight: "reading" }),
];

async function storeWith(sources) {
  const folder = mkdtempSync(join(tmpdir(), "retrace-sight-"));
  const { sql, close } = await openAndMigrate({ file: join(folder, "retrace.db") });
  onTestFinished(() => close().then(() => rmSync(folder, { recursive: true })));
  const batch = { ...NOTHING, controllers: [], sources: sources.map((one) => [one.id, one]) };
  await commitBatch(sql, { key: "uid", name: "east", type: "cluster" }, batch, COMMITTED);
  const index = new IncidentIndex(sql);
  await index.refresh();
  return ({ after = 0, unreached = [], sharesStore = false, access = FULL_ACCESS }) =>
    readSight({ sql, index, access, now: COMMITTED + after, collection: { unreached, sharesStore } });
}

test("no stream is better off than its connection", async () => {
  const read = await storeWith([...WELL, source("connection", "cluster", "retrying", { detail: "Silent." })]);
  const [{ cluster, sources }] = await read({});
  expect(cluster).toMatchObject({ state: "retrying", sight: "not-reading", blindSpots: ["Silent."] });
  expect(sources.map(({ sight }) => sight)).toEqual(Array(3).fill("not-reading"));
});

test("stored states are believed only while some process commits them", async () => {
  const read = await storeWith(WELL);
  const clusterAt = async (circumstances) => (await read(circumstances))[0].cluster;
  const failingSince = (offset) => [{ name: "east", since: COMMITTED + offset, problem: "Refused." }];
  expect(await clusterAt({ after: 5000 })).toMatchObject({ state: "streaming", sight: "reading" });
  expect(await clusterAt({ after: 5000, unreached: failingSince(1000) })).toMatchObject({ detail: "Refused." });
  expect(await clusterAt({ after: 5000, unreached: failingSince(-1000) })).toMatchObject({ sight: "reading" });
  expect(await clusterAt({ after: 60_000 })).toMatchObject({ state: "ended", sight: "not-reading", retired: true });
  expect(await clusterAt({ after: 60_000, sharesStore: true })).not.toHaveProperty("retired");
});

test("a context that never answers is connecting at first, and then not read", async () => {
  const read = await storeWith(WELL);
  const westAt = async (after) => (await read({ after, unreached: [{ name: "west", since: COMMITTED }] }))[1].cluster;
  expect(await westAt(1000)).toMatchObject({ name: "west", state: "connecting", sight: "behind" });
  expect(await westAt(10_000)).toMatchObject({ name: "west", state: "retrying", sight: "not-reading" });
});

test("a viewer is told that the rest is left out, and learns no other namespace", async () => {
  const narrowed = { sight: "partly-hidden", readIn: ["billing"], detail: "Only billing is read." };
  const read = await storeWith([...WELL, source("pods", "watch", "streaming", narrowed)]);
  const canRead = async (_, { namespace }) => namespace === "shop";
  const seen = await read({ access: { ...FULL_ACCESS, viewer: { name: "robot", groups: [] }, canRead } });
  expect(seen[0].cluster.sight).toBe("partly-hidden");
  expect(seen[0].cluster.blindSpots).toContain("Whatever robot may not read in the cluster is left out.");
  expect(JSON.stringify(seen)).not.toMatch(/billing|ops|crashed/);
});
