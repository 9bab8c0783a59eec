/** The demo's script: a few bad minutes in a shop's cluster. See record-demo. */
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Dashboard, describe, runFix } from "../cluster/scenarios/dashboard";
import { startCloud } from "../support/cloud";
import {
  autoscaler,
  createNamespaces,
  podWebhook,
  reserveBackend,
  revoke,
  untilPodsAreRefused,
  usurp,
} from "../support/faults";
import { lab } from "../support/lab";
import { CONTAINER, job, namespace, object, workload } from "../support/manifests";
import { installConfigConnector, repository } from "../support/operators/config-connector";
import { certificate, installPlatformOperator, platformTenant, webApp } from "../support/operators/platform";
import { ingress } from "../support/operators/traefik";
import { startRetrace } from "../support/retrace";
import { listObjects } from "./list-objects";
import { packRecording } from "./pack-recording";

const LENGTH_SECONDS = 360;
const RECORDING = process.env.RETRACE_RECORD ?? "";

const cloud = await startCloud();
const nowhere = await reserveBackend(() => undefined);
const quota = (pods: number): object =>
  object("v1", "ResourceQuota", "analytics/compute", { spec: { hard: { pods } } });
const storefront = (spec: object = {}): object => webApp("shop/storefront", { deployment: "web", ...spec });
const catalogue = (theme: string): object => webApp("shop/catalogue", { bug: "stale-cache", settings: { theme } });
/** Applied as a deploy tool would, so that timelines name one. */
const deploy = (item: object): Promise<string> =>
  lab.kubectl(
    ["apply", "--validate=false", "--openapi-patch=false", "--field-manager=release-pipeline", "-f", "-"],
    JSON.stringify(item),
  );

await Promise.all([installPlatformOperator(), installConfigConnector(cloud)]);
await createNamespaces(
  ...platformTenant("shop"),
  ...platformTenant("checkout"),
  namespace("payments", { policy: "on" }),
  ...["analytics", "search", "marketing", "monitoring", "policy-system", "team-a", "team-b", "team-c"].map((name) =>
    namespace(name),
  ),
);
await lab.apply([
  workload("Deployment", "shop/web", { replicas: 2 }),
  workload("Deployment", "payments/api"),
  workload("Deployment", "payments/ledger"),
  workload("Deployment", "analytics/ingest", { replicas: 2 }),
  workload("Deployment", "policy-system/policy-webhook"),
  workload("StatefulSet", "shop/postgres"),
  object("v1", "Service", "policy-system/policy-webhook", {
    spec: { selector: { app: "policy-webhook" }, ports: [{ port: nowhere.port }] },
  }),
  quota(2),
  storefront(),
  repository("team-a/images", { abandon: true }),
  repository("team-c/charts"),
]);
await lab.shell(`kubectl wait -A --all --for=condition=Available deployment --timeout=120s
  kubectl wait -A --all --for=condition=Ready artifactregistryrepository`);

const retrace = await startRetrace(["serve", "--kubeconfig", lab.kubeconfig]);
const dashboard = new Dashboard(retrace.url);
const startedAt = Date.now();
const at = (second: number): Promise<void> => sleep(startedAt + second * 1000 - Date.now());

async function rolloutsThatRace(): Promise<void> {
  for (const second of [10, 95, 200, 310]) {
    await at(second);
    await lab.apply([3, 1, 4, 2].map((replicas) => workload("Deployment", "shop/web", { replicas })));
  }
}

async function movedRepository(): Promise<void> {
  await at(15);
  await lab.kubectl(["-n", "team-a", "delete", "artifactregistryrepository/images"]);
  // The last two of the lease's forty minutes.
  const labels = cloud.repositories.get("images")?.labels ?? {};
  labels["cnrm-lease-expiration"] = String(Math.floor(Date.now() / 1000) + 115);
  await deploy(repository("team-b/images"));
  await at(215);
  await deploy(repository("team-c/charts", { description: "Helm charts" }));
}

async function grantedAndRecovered(): Promise<void> {
  await at(30);
  await revoke("daemon-set-controller", "update", "daemonsets/status");
  await deploy(workload("DaemonSet", "monitoring/node-agent"));
  const incident = await dashboard.find({ cause: "forbidden", culprit: "daemon-set-controller" });
  await at(110);
  await incident.repairWith(/RoleBinding/);
}

async function takenLease(): Promise<void> {
  await at(45);
  await usurp("platform-system", "platform-operator-leader");
  await (await dashboard.find({ cause: "lease-held", culprit: "platform-operator-leader" })).repairWith(
    /holderIdentity/,
  );
}

async function quotaTwice(): Promise<void> {
  await at(60);
  await deploy(workload("Deployment", "analytics/ingest", { replicas: 3 }));
  const incident = await dashboard.find({ cause: "quota-exceeded" });
  await at(125);
  await runFix(await incident.fix(/patch resourcequota/i));
  await at(250);
  await deploy(workload("Deployment", "analytics/ingest", { replicas: 6 }));
}

async function misspeltTarget(): Promise<void> {
  await at(80);
  await deploy(autoscaler("shop/web", "wbe"));
}

/** One missing StorageClass holds up a claim, a pod, a Service and an Ingress. The last symptom takes five minutes. */
async function missingClass(): Promise<void> {
  await at(5);
  const spec = {
    storageClassName: "fast-ssd",
    accessModes: ["ReadWriteOnce"],
    resources: { requests: { storage: "20Gi" } },
  };
  await deploy(object("v1", "PersistentVolumeClaim", "search/index", { spec }));
  await deploy(
    workload("Deployment", "search/indexer", {
      // While a rollout is under way, its Service would be given ten minutes.
      progressDeadlineSeconds: 60,
      pod: { volumes: [{ name: "index", persistentVolumeClaim: { claimName: "index" } }] },
    }),
  );
  await deploy(
    object("v1", "Service", "search/indexer", { spec: { selector: { app: "indexer" }, ports: [{ port: 80 }] } }),
  );
  await deploy(ingress("search/search", { service: "indexer" }));
}

async function fixedButBackingOff(): Promise<void> {
  await at(140);
  await deploy(workload("Deployment", "checkout/worker", { pod: { serviceAccountName: "order-queue" } }));
  // Its next retry is then at 468 s, after the recording ends.
  await at(320);
  await lab.kubectl(["-n", "checkout", "create", "serviceaccount", "order-queue"]);
}

async function operatorTroubles(): Promise<void> {
  await at(120);
  await deploy(catalogue("light"));
  await at(150);
  await lab.kubectl([
    "-n",
    "shop",
    "label",
    "configmap/catalogue-settings",
    "backup=daily",
    "--field-manager=backup-agent",
  ]);
  await deploy(catalogue("dark"));
  await at(180);
  await deploy(certificate("checkout/checkout-tls", { issuer: "internal-ca", secretName: "checkout-tls" }));
  await deploy(webApp("checkout/checkout", { tlsSecret: "checkout-tls" }));
  await at(235);
  await deploy(storefront({ bug: "json-patch-as-merge", settings: { banner: "sale" } }));
  await at(290);
  await deploy(webApp("marketing/landing-page"));
}

async function revokedVerb(): Promise<void> {
  await at(190);
  await revoke("statefulset-controller", "create", "pods");
  await at(198);
  await deploy(workload("StatefulSet", "shop/postgres", { replicas: 3 }));
}

async function deadWebhook(): Promise<void> {
  await at(255);
  await deploy(workload("Deployment", "policy-system/policy-webhook", { replicas: 0 }));
  await lab.apply(
    podWebhook({
      service: { namespace: "policy-system", name: "policy-webhook", port: nowhere.port, path: "/validate" },
    }),
  );
  await untilPodsAreRefused("payments", "failed calling webhook");
  const pod = (version: string): Record<string, unknown> => ({
    containers: [{ ...CONTAINER, env: [{ name: "VERSION", value: version }] }],
  });
  await at(265);
  await deploy(workload("Deployment", "payments/api", { pod: pod("2.14.0") }));
  await at(280);
  await deploy(workload("Deployment", "payments/ledger", { replicas: 3 }));
  await at(300);
  await deploy(job("payments/nightly-settlement"));
  await at(325);
  await deploy(workload("Deployment", "payments/fraud-check", { pod: pod("1.0.3") }));
}

let lists: object[];
try {
  const plots = [
    rolloutsThatRace,
    movedRepository,
    grantedAndRecovered,
    takenLease,
    quotaTwice,
    misspeltTarget,
    missingClass,
    fixedButBackingOff,
    operatorTroubles,
    revokedVerb,
    deadWebhook,
  ];
  await Promise.all([...plots.map((plot) => plot()), at(LENGTH_SECONDS)]);
  lists = await listObjects();
  console.log((await dashboard.incidents()).map(describe).join("\n"));
} finally {
  await retrace.stop();
  cloud.close();
  nowhere.close();
}
appendFileSync(RECORDING, lists.map((list) => `${JSON.stringify({ at: Date.now(), list })}\n`).join(""));
packRecording(RECORDING);
