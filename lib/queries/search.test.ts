import { expect, test } from "vitest";
import { denial } from "@/e2e/support/log-lines";
import { books, ODD, seconds } from "@/lib/pipeline/fixtures/books";
import { storeOf } from "./fixtures/store";
import { listIncidents } from "./lists";

const WEB = { group: "apps", kind: "Deployment", namespace: "shop", name: "web" };
const REPLICAS = { ...WEB, kind: "ReplicaSet", name: "web-5d4ccfd68d" };
const FAULTS = {
  web: ["pods is forbidden: exceeded quota: compute, requested: pods=1, used: pods=2, limited: pods=2", REPLICAS],
  namesake: [denial("create", "secrets", "mill"), { ...WEB, namespace: "mill" }],
  release: [ODD, { group: "helm.toolkit.fluxcd.io", kind: "HelmRelease", namespace: "billing", name: "ledger" }],
  node: ["the belt slipped off its wheel", { kind: "Node", name: "worker-7" }],
  kindless: ["the kiln has gone cold", { namespace: "pots", name: "daily" }],
};

const { ledger, event } = books();
ledger.addObject({ ref: REPLICAS, uid: "1", owner: WEB, conditions: [] });
const names = new Map(
  Object.entries(FAULTS).map(([name, [error, object]]) => [
    event(error, 9, { object, series: { id: name, count: 9 } }).id,
    name,
  ]),
);
const store = storeOf(ledger.records(), seconds(1));
const list = async (filter) => (await listIncidents(store, filter, { limit: 10 })).incidents;

test.each(
  [
    [
      ["web"],
      "shop/web",
      "Deployment shop/web",
      "Deployment/shop/web",
      "deploy/web -n shop",
      "-n shop deployments.apps/web",
      "deployment.v1.apps/web --namespace=shop",
      "deploy web -n shop",
      "deploy web -n shop pending",
      "rs/web-5d4ccfd68d",
      "replicaset.apps/web-5d4",
      "quota/compute",
      "resourcequotas compute",
      "kubectl --context prod -n shop describe deploy/web",
      "$ kubectl get deployments.apps web -n shop -o yaml",
      "kubectl rollout status deployment/web -n shop --timeout=30s",
      "kubectl logs deploy/web -n shop --tail 20 --since 5m",
      "retrace why deploy/web -n shop",
      "`shop/web`,",
      "shop/web failing",
      "shop/web is not ready",
      "why is shop/web pending?",
      "Why won’t shop/web scale up",
      "what is wrong with deploy/web -n shop?",
      "why is web stuck in namespace shop?",
      "Quota exceeded",
      '"exceeded quota" lab',
    ],
    [["namesake", "web"], "deployment.apps/web", "deploy/web", 'deployments.apps "web"'],
    [
      ["namesake"],
      "deploy/web -n mill",
      'resource "secrets" in API group "" in the namespace "mill"',
      "sa/widget-manager",
    ],
    [["release"], "helmreleases.helm.toolkit.fluxcd.io/ledger", "hr/ledger", "why is billing failing?"],
    [["node"], "no/worker-7", "node/worker-7 -n shop"],
    [["kindless"], "pots/daily", "backups.example.com/daily -n pots"],
    [
      [],
      "deploy/web -n billing",
      "sts/web",
      "deployment.batch/web",
      "billing/web",
      "shop/web certificate",
      "undefined",
    ],
    [[], "node.kubernetes.io", "belt not slipped", "shop/daily", "why is shop/cart pending?"],
  ].flatMap(([found, ...queries]) => queries.map((q) => [q, found])),
)("%s finds %j", async (q, found) => {
  expect((await list({ q })).map(({ id }) => names.get(id)).sort()).toEqual(found);
});

test("an incident is found by its title, its status and why it was set aside", async () => {
  for (const { id, title, summary, status, severity, setAside = title } of await list({})) {
    for (const q of [title, summary, `${status} ${severity}`, setAside]) {
      expect(
        (await list({ q })).map((found) => found.id),
        q,
      ).toContain(id);
    }
  }
});
