import { expect, it } from "vitest";
import { mask } from "@/lib/reports/mask";
import { make, START, writtenBy } from "./fixtures/objects";
import { ScriptedCluster } from "./fixtures/scripted-cluster";

const settings = (data, metadata = {}) => make("v1", "ConfigMap", "shop/ledgerconf", { data, metadata });
const user = (path, spec, metadata = {}) =>
  make("apps/v1", "Deployment", path, { metadata, spec: { template: { spec } } });
const source = { name: "ledgerconf" };
const MOUNTS = { volumes: [{ configMap: source }] };

async function started(objects, options = {}) {
  const cluster = await new ScriptedCluster(...objects).start(options);
  await cluster.pass(2);
  return cluster;
}

it("names the keys of an edit on each workload that uses the ConfigMap, and never a value", async () => {
  const cluster = await started([
    settings({ kept: "1", acmemode: "old-value", dropped: "x" }),
    user("shop/mounts", MOUNTS),
    user("shop/projects", { volumes: [{ projected: { sources: [{ configMap: source }] } }] }),
    user("shop/reads", { initContainers: [{ env: [{ valueFrom: { configMapKeyRef: source } }] }] }),
    user("shop/other", { containers: [{ envFrom: [{ configMapRef: { name: "theme" } }] }] }),
    user("bank/mounts", MOUNTS),
  ]);
  const data = { kept: "1", acmemode: "new-value", added: "y" };
  cluster.put(settings(data));
  cluster.put(settings(data, { labels: { only: "metadata" } }));
  const { marks } = cluster.intake;
  expect(marks.map(({ object }) => `${object.namespace}/${object.name}`)).toEqual([
    "shop/mounts",
    "shop/projects",
    "shop/reads",
  ]);
  expect(marks[0]).toMatchObject({
    title: "ConfigMap ledgerconf was edited",
    detail: "Changed: acmemode\nAdded: added\nRemoved: dropped",
  });
  expect(JSON.stringify(marks)).not.toContain("-value");
  expect(JSON.stringify(mask(marks.map(({ id: _, uid: _uid, ...mark }) => mark)))).not.toMatch(/ledgerconf|acmemode/);
});

it("marks an edit from before it started, and a deletion", async () => {
  const edited = settings({ a: "1" }, { managedFields: [writtenBy("editor", "data", -60)] });
  const cluster = await started([edited, user("shop/web", MOUNTS)]);
  cluster.delete(edited);
  expect(cluster.intake.marks).toMatchObject([
    { title: "ConfigMap ledgerconf was edited", time: START - 60_000, by: "editor" },
    { title: "ConfigMap ledgerconf was deleted" },
  ]);
});

it("does not watch ConfigMaps while nothing uses one, or while it may not read them", async () => {
  const cluster = await started([settings({})]);
  cluster.outage = true;
  cluster.put(user("shop/web", MOUNTS), { unheard: false });
  await cluster.pass(10);
  expect(cluster.watches.has("ConfigMap")).toBe(false);
  const sources = () => JSON.stringify([...cluster.intake.sources.values()]);
  expect(sources()).toContain("ConfigMaps cannot be read");
  cluster.outage = false;
  await cluster.pass(300);
  expect(sources()).not.toContain("ConfigMaps");
  expect(cluster.watches.has("ConfigMap")).toBe(true);
});

it("says so past its limit of keys", async () => {
  const cluster = await started([settings({ a: "1", b: "2" }), user("shop/web", MOUNTS)], {
    limits: { configKeys: 1 },
  });
  expect(JSON.stringify([...cluster.intake.sources.values()])).toContain("limit of 1 ConfigMap keys");
});

it("marks a Helm release whose chart changes, and not one whose other labels do", async () => {
  const release = (chart, more) =>
    user(
      "shop/web",
      {},
      { labels: { "helm.sh/chart": chart, ...more }, annotations: { "meta.helm.sh/release-name": "acmesite" } },
    );
  const cluster = await started([release("acmeweb-1.0.0")]);
  cluster.put(release("acmeweb-1.0.0", { team: "a" }));
  cluster.put(release("acmeweb-1.1.0"));
  const { marks } = cluster.intake;
  expect(marks).toMatchObject([
    { type: "release", changes: [{ before: '"acmeweb-1.0.0"', after: '"acmeweb-1.1.0"' }] },
  ]);
  expect(JSON.stringify(mask(marks))).not.toContain("acme");
});
