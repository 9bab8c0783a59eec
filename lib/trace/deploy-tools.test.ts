import { describe, expect, it } from "vitest";
import { clusterScoped, condition, deployment, object, PODS, traceFirst, withReady } from "./fixtures/cluster";

function kustomization(name, ready, ids = [], fields = {}) {
  const status = { ...withReady(...ready).status, inventory: { entries: ids.map((id) => ({ id })) } };
  return object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, { status, ...fields });
}

function application(health, sync, operationState) {
  const resources = [{ group: "apps", kind: "Deployment", namespace: "shop", name: "web" }];
  return object("argoproj.io/v1alpha1", "Application", "store", {
    spec: { destination: { name: "in-cluster" } },
    status: { health: { status: health }, sync: { status: sync }, operationState, resources },
  });
}

const job = (status) => object("batch/v1", "Job", "migrate", { status });
const FAILED_JOB = job({ conditions: [condition("Failed", "True", "BackoffLimitExceeded", "backoff limit")] });
const CRASHING = deployment("web", [PODS.crashing]);
const SERVING = deployment("web", [PODS.ready]);

describe("a Kustomization", () => {
  it("does not wait for others' workloads in a namespace that it applies", async () => {
    const namespace = clusterScoped("v1", "Namespace", "shop");
    const tenants = kustomization("tenants", ["True"], ["_shop__Namespace"]);
    expect((await traceFirst([tenants, namespace, ...CRASHING])).ready).toBe(true);
    expect((await traceFirst([namespace, ...CRASHING])).path.at(-1)).toBe("Pod web-1-0");
  });

  it("is held up by a Job that has failed, and not by one that runs or has gone", async () => {
    const apps = kustomization("apps", ["True"], ["shop_migrate_batch_Job"]);
    expect((await traceFirst([apps, FAILED_JOB])).path).toEqual(["Kustomization apps", "Job migrate"]);
    expect((await traceFirst([apps, job({ active: 1 })])).ready).toBe(true);
    expect((await traceFirst([apps])).ready).toBe(true);
  });

  it("waits for what its health checks name", async () => {
    const spec = { healthChecks: [{ kind: "Deployment", namespace: "shop", name: "web" }] };
    const error = "health check failed after 5m0s: timeout waiting for: [Deployment/shop/web status: 'InProgress']";
    const apps = kustomization("apps", ["False", "HealthCheckFailed", error], [], { spec });
    expect((await traceFirst([apps, ...CRASHING])).path.at(-1)).toBe("Pod web-1-0");
  });

  it("keeps its own error, though a dependency that calls itself ready has a failing pod", async () => {
    const spec = { dependsOn: [{ name: "base" }] };
    const apps = kustomization("apps", ["False", "BuildFailed", "kustomize build failed: no such file"], [], { spec });
    const base = kustomization("base", ["True"], ["shop_web_apps_Deployment"]);
    expect((await traceFirst([apps, base, ...CRASHING])).path).toEqual(["Kustomization apps"]);
  });
});

describe("a Helm release", () => {
  it.each([
    ["context deadline exceeded", "Pod web-1-0"],
    ["timed out waiting for the condition", "Pod web-1-0"],
    ['Get "https://charts.example.com/index.yaml": context deadline exceeded', "HelmRelease store"],
  ])("that failed with %s is held up by %s", async (error, blocker) => {
    const failed = withReady("False", "InstallFailed", `Helm install failed for release shop/store: ${error}`);
    const labels = { "helm.toolkit.fluxcd.io/name": "store", "helm.toolkit.fluxcd.io/namespace": "shop" };
    const { path } = await traceFirst([
      object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "store", failed),
      ...deployment("web", [PODS.crashing], { metadata: { labels } }),
    ]);
    expect(path.at(-1)).toBe(blocker);
  });

  it("that has no objects gets no command, since no API serves it", async () => {
    const { ready, blocker } = await traceFirst([object("helm.sh/v1", "Release", "store")]);
    expect(ready).toBe(false);
    expect(blocker.fixes).toMatchObject([{ title: expect.stringMatching(/^Apply Release/), commands: [] }]);
  });
});

describe("an Application", () => {
  it("is not ready while it is out of sync, however well its old revision runs", async () => {
    expect((await traceFirst([application("Healthy", "Synced"), ...SERVING])).ready).toBe(true);
    for (const objects of [[application("Healthy", "OutOfSync"), ...SERVING], [application("Missing", "OutOfSync")]])
      expect((await traceFirst(objects)).verdict).toMatch(/is not ready: it is out of sync/);
  });

  it("is the blocker where its sync failed to make a part", async () => {
    const message = 'one or more objects failed to apply, reason: Deployment.apps "web" is invalid: Required value';
    const { path } = await traceFirst([application("Missing", "OutOfSync", { phase: "Failed", message })]);
    expect(path).toEqual(["Application store"]);
  });

  it("waits for the hook of its sync", async () => {
    const syncing = (phase, message) => {
      const hook = { group: "batch", kind: "Job", namespace: "shop", name: "migrate", hookType: "PreSync" };
      const syncResult = { resources: [{ ...hook, hookPhase: phase }] };
      return application("Healthy", "OutOfSync", { phase, message, syncResult });
    };
    const running = await traceFirst([syncing("Running"), job({ active: 1 }), ...SERVING]);
    expect(running.blocker.fixes.map(({ title }) => title)).toEqual(["Wait for Job shop/migrate"]);
    const failed = syncing("Failed", "one or more synchronization tasks completed unsuccessfully");
    expect((await traceFirst([failed, FAILED_JOB, ...SERVING])).path.at(-1)).toBe("Job migrate");
  });
});
