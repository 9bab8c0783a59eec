/** Failures that no log, event or status reports. */
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "@playwright/test";
import { lab } from "../../support/lab";
import { CONTAINER, definition, namespace, object, workload } from "../../support/manifests";
import { install } from "../../support/operators/install";
import { installPlatformShard, webApp } from "../../support/operators/platform";
import { ingress } from "../../support/operators/traefik";
import { describe, runFix, victimsOf } from "./dashboard";
import type { Scenarios, Stage } from "./stage";
import { createBackend, createService } from "./traefik";

const service = (path: string, app: string) =>
  object("v1", "Service", path, { spec: { selector: { app }, ports: [{ port: 80 }] } });

const VOLUME = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } } };
const claim = (path: string, storageClassName: string) =>
  object("v1", "PersistentVolumeClaim", path, { spec: { ...VOLUME, storageClassName } });

async function rowsIn({ dashboard }: Stage, where: string): Promise<string[]> {
  const rows = await dashboard.aboveNoise();
  return rows
    .filter(({ resources }) => resources.some(({ namespace }) => namespace === where))
    .map(({ cause }) => cause);
}

/** Runs a command again and again, until the function that it returns is called. */
function keepRunning(stage: Stage, command: string): () => Promise<void> {
  let isStopped = false;
  const running = (async () => {
    while (!isStopped) await Promise.all([lab.shell(command), sleep(2000)]);
  })();
  const stop = (): Promise<void> => {
    isStopped = true;
    return running;
  };
  stage.defer(stop);
  return stop;
}

export const silence: Scenarios = {
  async "in silence, an operator is scaled to zero while one object is edited and another created"(stage) {
    const shard = { shard: "asleep" };
    await Promise.all([
      installPlatformShard("asleep"),
      install([namespace("asleep"), definition("notes.example.com/v1", "Note", "notes")]),
    ]);
    await lab.apply(["old", "paused"].map((name) => webApp(`asleep/${name}`, {}, shard)));
    await lab.shell(`
      kubectl -n asleep wait --for=condition=Ready webapp --all --timeout=90s
      kubectl -n asleep-system scale deployment/asleep-operator --replicas=0
      kubectl -n asleep-system wait --for=delete pod --all --timeout=60s`);
    await lab.apply([
      webApp("asleep/old", { settings: { theme: "dark" } }, shard),
      webApp("asleep/paused", { paused: true }, shard),
      webApp("asleep/new", {}, shard),
      object("notes.example.com/v1", "Note", "asleep/memo", { spec: {} }),
    ]);

    const incident = await stage.dashboard.find({ cause: "not-reconciled", culprit: "asleep-operator" });
    await incident.check("confirmed", /scaled to 0. It is in charge, because its account asleep-operator/);
    const found = await incident.until("both objects", (one) => one.resources.length > 1 && one);
    expect(victimsOf(found)).toEqual(["WebApp/asleep/new", "WebApp/asleep/old"]);
    expect(await rowsIn(stage, "asleep")).toEqual(["not-reconciled"]);
    await incident.repairWith(/scale .*asleep-operator/);
  },

  async "in silence, an operator stands by for a copy of itself that runs elsewhere"(stage) {
    await installPlatformShard("standby");
    await lab.apply(webApp("standby/old", {}, { shard: "standby" }));
    await lab.shell(`
      kubectl -n standby wait --for=condition=Ready webapp/old --timeout=90s
      kubectl -n standby-system scale deployment/standby-operator --replicas=0
      kubectl -n standby-system wait --for=delete pod --all --timeout=60s`);
    const renew = `kubectl -n standby-system patch lease/standby-operator-leader --type=merge -p \\
      '{"spec":{"holderIdentity":"laptop_1","leaseDurationSeconds":30,"renewTime":"'$(date -u +%FT%T.%6NZ)'"}}'`;
    await lab.shell(`${renew} && kubectl -n standby-system scale deployment/standby-operator --replicas=1`);
    const stopCopy = keepRunning(stage, `${renew}; sleep 4`);
    await lab.apply(webApp("standby/new", {}, { shard: "standby" }));

    const incident = await stage.dashboard.find({ cause: "not-reconciled", culprit: "standby-operator" });
    await incident.check(
      "confirmed",
      /is not the leader: Lease standby-system\/standby-operator-leader is held by laptop_1/,
    );
    await stopCopy();
    await incident.status("recovered");
  },

  async "in silence, an operator crashes while an object waits, which is one incident"(stage) {
    await installPlatformShard("broken");
    await lab.apply(webApp("broken/site", {}, { shard: "broken" }));
    const typo = JSON.stringify([
      { op: "add", path: "/spec/template/spec/containers/0/command/-", value: "--verbos" },
      { op: "replace", path: "/spec/strategy", value: { type: "Recreate" } },
    ]);
    await lab.shell(`
      kubectl -n broken wait --for=condition=Ready webapp/site --timeout=90s
      pod=$(kubectl -n broken-system get pod -o name)
      kubectl -n broken-system patch deployment/broken-operator --type=json -p '${typo}'
      kubectl -n broken-system wait --for=delete $pod --timeout=60s`);
    await lab.apply(webApp("broken/site", { settings: { theme: "dark" } }, { shard: "broken" }));

    const incident = await stage.dashboard.find({ cause: "not-reconciled", culprit: "broken-operator" });
    await incident.check("confirmed", /keeps crashing/);
    await incident.until("the crash as its root", ({ related }) =>
      related.some(({ relation }) => relation === "caused-by"),
    );
    await lab.kubectl(["-n", "broken-system", "rollout", "undo", "deployment/broken-operator"]);
    await incident.status("recovered");
  },

  async "in silence, a deploy tool keeps resetting what an autoscaler sets"(stage) {
    await stage.create(namespace("scaled"));
    const scaleTargetRef = { apiVersion: "apps/v1", kind: "Deployment", name: "web" };
    await lab.apply([
      workload("Deployment", "scaled/web"),
      // It enforces its minimum without any metrics.
      object("autoscaling/v2", "HorizontalPodAutoscaler", "scaled/web", {
        spec: { scaleTargetRef, minReplicas: 2, maxReplicas: 3 },
      }),
    ]);
    const stopResets = keepRunning(
      stage,
      `kubectl -n scaled patch deployment/web --field-manager=deployer -p '{"spec":{"replicas":1}}'; sleep 4`,
    );
    const incident = await stage.dashboard.find({
      cause: "write-fight",
      culprit: "deployer and kube-controller-manager",
    });
    await incident.until("advice for the autoscaler", ({ fixes }) => fixes[0]?.title.endsWith("to its autoscaler"));
    await stopResets();
    await incident.status("recovered");
  },

  async "in silence, two writers undo each other"(stage) {
    await stage.create(namespace("fight"));
    await lab.apply([workload("Deployment", "fight/web", { replicas: 0 }), workload("Deployment", "fight/tuner")]);
    const set = (manager: string, value: number): string =>
      `kubectl -n fight patch deployment/web --field-manager=${manager} -p '{"spec":{"minReadySeconds":${value}}}'`;
    const stopWriters = keepRunning(stage, `${set("deployer", 1)}; sleep 1; ${set("tuner", 2)}`);

    const incident = await stage.dashboard.find({
      cause: "write-fight",
      culprit: "deployer and tuner",
      on: "Deployment/fight/web",
    });
    await incident.check("confirmed", /deployer and tuner keep setting spec\.minReadySeconds back/);
    await runFix(await incident.fix(/scale .*tuner/));
    // Its pod only stands for the writer, which the test plays.
    await lab.kubectl(["-n", "fight", "wait", "--for=jsonpath={.spec.replicas}=0", "deployment/tuner"]);
    expect(await incident.read()).toMatchObject({ status: "failing" });
    await stopWriters();
    await incident.status("recovered");
  },

  async "in silence, a Service's selector is misspelt, beside one whose workload is scaled to zero"(stage) {
    await createBackend(stage, "selector");
    await lab.apply([
      workload("Deployment", "selector/batch", { replicas: 0 }),
      service("selector/batch", "batch"),
      ingress("selector/batch", { service: "batch" }),
      service("selector/shop", "wbe"),
      ingress("selector/shop", { service: "shop" }),
    ]);
    const incident = await stage.dashboard.find({
      cause: "no-endpoints",
      culprit: "shop",
      on: "Ingress/selector/shop",
    });
    await incident.check("confirmed", /No pod has app=wbe/);
    await incident.repairWith(/patch service\/shop/);
    expect(await stage.dashboard.matching({ cause: "no-endpoints", culprit: "batch" })).toEqual([]);
  },

  async "in silence, an Ingress that no router reads has a misspelt backend"(stage) {
    await createBackend(stage, "backend");
    await createService("backend/storefront");
    const route = ingress("backend/shop", { service: "storefrnt" }) as { spec: object };
    await lab.apply({ ...route, spec: { ...route.spec, ingressClassName: "none" } });
    const incident = await stage.dashboard.find({
      cause: "dependency-missing",
      culprit: "storefrnt",
      on: "Ingress/backend/shop",
    });
    await incident.repairWith(/patch ingress/);
  },

  async "in silence, a claim's provisioner is scaled to zero, beside a claim that waits for its first consumer"(stage) {
    const provisioner = "disk.example.com";
    const storageClass = (name: string, volumeBindingMode: string) =>
      object("storage.k8s.io/v1", "StorageClass", name, { provisioner, volumeBindingMode });
    await stage.create(
      namespace("claims"),
      storageClass("eager", "Immediate"),
      storageClass("lazy", "WaitForFirstConsumer"),
    );
    const containers = [{ ...CONTAINER, env: [{ name: "PROVISIONER_NAME", value: provisioner }] }];
    await lab.apply([
      workload("Deployment", "claims/disk-provisioner", { replicas: 0, pod: { containers } }),
      claim("claims/data", "eager"),
      claim("claims/spare", "lazy"),
      workload("Deployment", "claims/db", {
        pod: { volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }] },
      }),
    ]);
    const incident = await stage.dashboard.find({ cause: "not-reconciled", culprit: "disk-provisioner" });
    await incident.check("confirmed", /scaled to 0/);
    await expect.poll(() => rowsIn(stage, "claims"), { timeout: 30_000 }).toEqual(["not-reconciled"]);
    const found = await incident.read();
    expect(
      found.resources.map(({ name }) => name),
      describe(found),
    ).not.toContain("spare");

    await runFix(await incident.fix(/scale .*disk-provisioner/));
    // The lab has no driver, so the test makes the volume.
    const volume = { storageClassName: "eager", accessModes: VOLUME.accessModes, capacity: VOLUME.resources.requests };
    await stage.create(
      object("v1", "PersistentVolume", "eager-1", { spec: { ...volume, hostPath: { path: "/run/eager-1" } } }),
    );
    await incident.status("recovered");
  },
};
