import { describe, expect, it } from "vitest";
import { nodesOf } from "@/lib/model/trace-nodes";
import { renderDiagnosis } from "@/lib/reports/terminal-diagnosis";
import { entryFromEvent } from "@/lib/witnesses/events";
import { checked } from "./evidence";
import {
  classifier,
  clusterScoped,
  clusterWith,
  condition,
  deployment,
  NOW,
  object,
  ownedBy,
  PODS,
  SCOPE,
  service,
  traceFirst,
  warning,
  withReady,
} from "./fixtures/cluster";
import { REQUESTS } from "./trace";

const claim = (name, storageClassName, phase = "Pending") =>
  object("v1", "PersistentVolumeClaim", name, { spec: { storageClassName }, status: { phase } });
const storageClass = (name, fields) =>
  clusterScoped("storage.k8s.io/v1", "StorageClass", name, { provisioner: "disk.example.com", ...fields });
const ingress = (name) =>
  object("networking.k8s.io/v1", "Ingress", "front", {
    spec: { rules: [{ http: { paths: [{ backend: { service: { name } } }] } }] },
  });
const mounting = (volume) => ({ pod: { volumes: [{ name: "v", ...volume }] } });
const DATA = mounting({ persistentVolumeClaim: { claimName: "data" } });
const UNBOUND = PODS.unschedulable("pod has unbound immediate PersistentVolumeClaims");

function kustomization(name, ready, spec = {}, entries = []) {
  const inventory = { entries: entries.map((id) => ({ id })) };
  return object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, {
    spec,
    status: { ...withReady(...ready).status, inventory },
  });
}
const waitingFor = (other) => ["False", "DependencyNotReady", `dependency 'shop/${other}' is not ready`];

describe("the blocker", () => {
  const chain = [
    ingress("web"),
    ...service("web", "web", 0),
    ...deployment("web", [UNBOUND], DATA),
    claim("data", "fast"),
  ];

  it("is the deepest thing that is not ready, across families of edges", async () => {
    const { path, verdict, ready, blocker } = await traceFirst(chain);
    expect(path).toEqual([
      "Ingress front",
      "Service web",
      "Pod web-1-0",
      "PersistentVolumeClaim data",
      "StorageClass fast",
    ]);
    expect(verdict).toBe("Ingress shop/front is held up by StorageClass fast, which does not exist.");
    expect([ready, blocker.cause, blocker.fixes[0].title]).toEqual([
      false,
      "dependency-missing",
      "Create StorageClass fast, or correct the reference to it",
    ]);
  });

  it("is printed at the end of a tree", async () => {
    const trace = await traceFirst([...chain.slice(3), object("v1", "ServiceAccount", "default")]);
    const printed = renderDiagnosis(
      { resource: trace.root.ref, trace, incidents: [], blindSpots: [] },
      { color: false, width: 100 },
    );
    expect(printed).toMatchInlineSnapshot(`
      "Deployment shop/web is held up by StorageClass fast, which does not exist.

      … Deployment shop/web has 0 of 1 pods ready (for 2m)
      └─ … owns ReplicaSet web-1, which has 0 of 1 pods ready (for 2m)
         └─ ✗ owns Pod web-1-0, which has PodScheduled=False (Unschedulable) (for 2m)
            │  0/1 nodes are available: pod has unbound immediate PersistentVolumeClaims.
            └─ … mounts PersistentVolumeClaim data, which has no volume yet (for 2m)
               └─ ✗ has class StorageClass fast, which does not exist

        Fix       Create StorageClass fast, or correct the reference to it (safe)
                  It is needed by Deployment shop/web. Create it from its real source; an empty
                  placeholder only moves the failure somewhere harder to see. The cluster has no
                  StorageClass at all. A claim's class cannot be changed, so the class needs this very
                  name and a provisioner that runs here; a PersistentVolume of that class also binds the
                  claim.

                  kubectl get storageclass.storage.k8s.io
      "
    `);
  });

  it("is a driver that is scaled to zero, which is only inferred", async () => {
    const driver = deployment("csi", [], { pod: { containers: [{ args: ["--name=disk.example.com"] }] } });
    const { path, verdict } = await traceFirst([claim("data", "fast"), storageClass("fast"), ...driver]);
    expect(path).toEqual(["PersistentVolumeClaim data", "StorageClass fast", "Deployment csi"]);
    expect(verdict).toMatch(/probably held up by Deployment shop\/csi, which is scaled to 0/);
  });

  it("is the pod, and not the claim that waits for it to be placed, from either end", async () => {
    const pod = PODS.unschedulable("1 node(s) didn't match Pod's node affinity/selector");
    const [workload, storage] = [
      deployment("web", [pod], DATA),
      [claim("data", "local"), storageClass("local", { volumeBindingMode: "WaitForFirstConsumer" })],
    ];
    for (const objects of [
      [...workload, ...storage],
      [...storage, ...workload],
    ])
      expect((await traceFirst(objects)).blocker).toMatchObject({ ref: { kind: "Pod" }, cause: "unschedulable" });
  });

  it("is a ConfigMap only while a container is waiting for it", async () => {
    const settings = mounting({ configMap: { name: "settings" } });
    expect((await traceFirst(deployment("web", [PODS.creating], settings))).path.at(-1)).toBe("ConfigMap settings");
    expect((await traceFirst(deployment("web", [PODS.crashing], settings))).path.at(-1)).toBe("Pod web-1-0");
    const optional = mounting({ configMap: { name: "settings", optional: true } });
    expect((await traceFirst(deployment("web", [PODS.creating], optional))).path.at(-1)).toBe("Pod web-1-0");
    const running = await traceFirst(deployment("web", [PODS.ready], settings));
    expect(running.ready).toBe(true);
    expect(nodesOf(running.root).find(({ ref }) => ref.kind === "ConfigMap").state).toBe("missing");
  });

  it("is a Secret on the kubelet's word, with no request for it", async () => {
    const objects = deployment("web", [PODS.creating], mounting({ secret: { secretName: "tls" } }));
    const event = warning(
      objects[2],
      "FailedMount",
      'MountVolume.SetUp failed for volume "v" : secret "tls" not found',
    );
    expect((await traceFirst(objects)).path.at(-1)).toBe("Pod web-1-0");
    const { verdict, requests } = await traceFirst([...objects, event]);
    expect(verdict).toMatch(/held up by Secret shop\/tls, which was reported missing/);
    expect(requests.filter((kind) => /secret/i.test(kind))).toEqual([]);
  });

  it("quotes a crashing container's decisive line, redacted", async () => {
    const log = ["starting", "fatal: cannot open postgres://app:hunter2secret@db/shop: connection refused"];
    const { verdict, blocker } = await traceFirst(deployment("web", [PODS.ready, PODS.crashing]), { log });
    expect(verdict).toMatch(
      /Pod shop\/web-1-1, which has a container, main, that exited with code 3: .*connection refused/,
    );
    expect(JSON.stringify([verdict, blocker])).not.toContain("hunter2secret");
  });

  it("quotes one sentence of a web page in a status", async () => {
    const page = "<html>\n<head><title>502 Bad Gateway</title></head>\n<body><hr>proxy</body>\n</html>";
    const status = { conditions: [condition("Ready", "False", "UpdateFailed", `the registry said: ${page}`)] };
    const { verdict } = await traceFirst([object("example.com/v1", "Mirror", "images", { status })]);
    expect(verdict).toMatch(/: “the registry said: 502 Bad Gateway”\.$/);
  });

  it("is the new pod of a rollout, though the old one keeps the Deployment available", async () => {
    const objects = deployment("web", [PODS.crashing], { status: { replicas: 2, readyReplicas: 1 } });
    expect((await traceFirst(objects)).path.at(-1)).toBe("Pod web-1-0");
  });

  it("is the workload behind a webhook that refuses the pods", async () => {
    const [top, set] = deployment("web", [PODS.ready], {
      status: { replicas: 0, updatedReplicas: 0, readyReplicas: 0 },
    });
    const error =
      'Internal error occurred: failed calling webhook "check.example.com": failed to call webhook: Post "https://gate.shop.svc:443/v?timeout=10s": no endpoints available for service "gate"';
    set.status = { observedGeneration: 1, conditions: [condition("ReplicaFailure", "True", "FailedCreate", error)] };
    top.status.conditions = set.status.conditions;
    const webhooks = [{ name: "check.example.com", clientConfig: { service: { namespace: "shop", name: "gate" } } }];
    const hook = clusterScoped("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "gate", {
      webhooks,
    });
    const { path, blocker } = await traceFirst([
      top,
      set,
      hook,
      ...service("gate", "gate", 0),
      ...deployment("gate", []),
    ]);
    expect(path).toEqual(["Deployment web", "ReplicaSet web-1", "Service gate", "Deployment gate"]);
    expect(blocker.fixes[0].commands[0]).toMatch(/scale deployment.apps\/gate/);
  });

  it.each(["kzxjn", "24567", "b7c9d"])(
    "is the ReplicaSet, though its Deployment's error names pod %s",
    async (suffix) => {
      const [top, set] = deployment("web", [PODS.ready], {
        status: { replicas: 0, updatedReplicas: 0, readyReplicas: 0 },
      });
      const refusalOf = (pod) => {
        const error = `pods "web-7f7cd48f94-${pod}" is forbidden: exceeded quota: q, requested: pods=1, used: pods=0, limited: pods=0`;
        return [condition("ReplicaFailure", "True", "FailedCreate", error)];
      };
      set.status = { observedGeneration: 1, conditions: refusalOf("mqwvt") };
      top.status.conditions = refusalOf(suffix);
      expect((await traceFirst([top, set])).path).toEqual(["Deployment web", "ReplicaSet web-1"]);
    },
  );

  it("is found through Flux's dependencies and sources", async () => {
    const source = object(
      "source.toolkit.fluxcd.io/v1",
      "GitRepository",
      "fleet",
      withReady("False", "GitOperationFailed", "failed to checkout: authentication required"),
    );
    const base = kustomization("base", ["False", "ArtifactFailed", "Source artifact not found, retrying in 30s"], {
      sourceRef: { kind: "GitRepository", name: "fleet" },
    });
    const { path } = await traceFirst([
      kustomization("apps", waitingFor("base"), { dependsOn: [{ name: "base" }] }),
      base,
      source,
    ]);
    expect(path).toEqual(["Kustomization apps", "Kustomization base", "GitRepository fleet"]);
  });

  it("is in the inventory of a deploy tool that calls itself ready, unless that is idle on purpose", async () => {
    const apps = kustomization("apps", ["True"], {}, [
      "shop_web_apps_Deployment",
      "shop_web__Service",
      "shop_migrate_batch_Job",
    ]);
    const stuck = await traceFirst([apps, ...deployment("web", [PODS.crashing]), ...service("web", "web", 0)]);
    expect([stuck.root.state, stuck.path.at(-1)]).toEqual(["waiting", "Pod web-1-0"]);
    expect((await traceFirst([apps, ...deployment("web", []), ...service("web", "web", 0)])).ready).toBe(true);
  });

  it("is the object itself where it has an error of its own beside a failing part", async () => {
    const apps = kustomization("apps", ["False", "BuildFailed", "kustomize build failed: no such file"], {}, [
      "shop_web_apps_Deployment",
    ]);
    expect((await traceFirst([apps, ...deployment("web", [PODS.crashing])])).path).toEqual(["Kustomization apps"]);
  });

  it("is a cycle, where objects wait for each other", async () => {
    const pair = [
      ["a", "b"],
      ["b", "a"],
    ].map(([name, other]) => kustomization(name, waitingFor(other), { dependsOn: [{ name: other }] }));
    const { verdict, blocker } = await traceFirst(pair);
    expect(verdict).toBe(
      "Kustomization shop/a is held up by Kustomization shop/b, which in turn waits for Kustomization shop/a.",
    );
    expect(blocker.fixes[0].detail).toMatch(/wait for each other/);
  });

  it("is found by convention in a kind that Retrace has never met", async () => {
    const oven = (spec) => object("kiln.example.com/v1", "Oven", "big", { spec, ...withReady("False", "Waiting") });
    const gas = object(
      "supply.kiln.example.com/v1",
      "GasLine",
      "main",
      withReady("False", "Leak", "the valve failed to close"),
    );
    const { path, root } = await traceFirst([
      oven({ burners: [{ primaryGasLineRef: { name: "main" } }], writeReportToConfigMapRef: { name: "out" } }),
      gas,
    ]);
    expect(path).toEqual(["Oven big", "GasLine main"]);
    expect(root.children).toMatchObject([{ inferred: true }]);
    const owner = oven({});
    expect(
      (await traceFirst([owner, { ...gas, metadata: { ...gas.metadata, ...ownedBy(owner) } }])).root.children,
    ).toMatchObject([{ relation: "owns", onPath: true }]);
  });

  it("is final once a Job has given up, but not for a deadline of an earlier spec", async () => {
    const job = object("batch/v1", "Job", "seed", {
      status: {
        conditions: [
          condition("Failed", "True", "BackoffLimitExceeded", "Job has reached the specified backoff limit"),
        ],
      },
    });
    expect((await traceFirst([job])).blocker).toMatchObject({ final: true, cause: "job-failed" });
    const status = {
      conditions: [condition("Progressing", "False", "ProgressDeadlineExceeded", "timed out progressing")],
    };
    const finalAt = async (generation) =>
      (await traceFirst(deployment("web", [PODS.crashing], { status, metadata: { generation } }))).blocker.final;
    expect([await finalAt(1), await finalAt(2)]).toEqual([true, false]);
  });
});

describe("the fix", () => {
  const message = 'Container image "app:9" is not present with pull policy of Never';
  const waiting = { reason: "ErrImageNeverPull", message };
  const status = { phase: "Pending", containerStatuses: [{ name: "main", state: { waiting } }] };
  const unpulled = { spec: { nodeName: "n1" }, status };
  const [paused] = deployment("web", [PODS.creating]);

  it.each([
    ["from an incident", deployment("web", [unpulled])],
    ["without one", [{ ...paused, spec: { ...paused.spec, paused: true } }]],
  ])("%s warns of a delete further up that it lets go ahead", async (_, below) => {
    const oven = (metadata) =>
      object("kiln.example.com/v1", "Oven", "big", {
        metadata,
        spec: { deploymentRef: { name: "web" } },
        ...withReady("False", "Waiting"),
      });
    const deleted = { deletionTimestamp: "2026-05-04T10:00:00Z", finalizers: ["kiln.example.com/cool"] };
    const [first, next] = (await traceFirst([oven(deleted), ...below])).blocker.fixes;
    expect(first.title).toBe("First check what goes with the pending delete of Oven shop/big");
    expect(next).toMatchObject({ risk: "destructive", warning: expect.stringContaining("Oven shop/big") });
    expect((await traceFirst([oven({}), ...below])).blocker.fixes[0].title).not.toContain("delete");
  });

  it("is for the object that was asked about, where others share its incident", async () => {
    const [api, web] = ["api", "web"].map((name) => deployment(name, [unpulled]));
    const reader = clusterWith([...api, ...web]);
    const entries = [api[2], web[2]].map((pod) => entryFromEvent(warning(pod, waiting.reason, message)));
    const records = await checked(entries, { scope: SCOPE, reader, classifier, records: [], now: NOW });
    expect(records.map(({ resources }) => resources.length)).toEqual([2]);
    for (const objects of [api, web]) {
      const { blocker } = await traceFirst(objects, { records });
      expect(blocker.fixes[0].commands[0]).toContain(objects[2].metadata.name);
    }
  });
});

describe("all is well", () => {
  it("when every part is ready", async () => {
    const { ready, verdict, blocker } = await traceFirst([
      ingress("web"),
      ...service("web", "web", 1),
      ...deployment("web", [PODS.ready, PODS.crashing]),
    ]);
    expect({ ready, verdict, blocker }).toEqual({
      ready: true,
      verdict: "Ingress shop/front is ready.",
      blocker: null,
    });
  });

  it("is never said of what has no status, or may not be read", async () => {
    const silent = await traceFirst([object("kiln.example.com/v1", "Oven", "big")]);
    expect([silent.ready, silent.verdict]).toEqual([
      false,
      "Nothing tells whether Oven shop/big is ready: it has no status that tells.",
    ]);
    const objects = [ingress("web"), ...service("web", "web", 1)];
    for (const forbidden of [["Service"], ["EndpointSlice"]]) {
      const hidden = await traceFirst(objects, { forbidden });
      expect([hidden.ready, hidden.root.state]).toEqual([false, "unknown"]);
    }
    expect((await traceFirst(objects, { forbidden: ["Service"] })).root.children).toMatchObject([
      { state: "unread", message: "services is forbidden." },
    ]);
  });
});

describe("bounds", () => {
  it("reads 200 objects in a few lists", async () => {
    const names = Array.from({ length: 50 }, (_, index) => `app${index}`);
    const apps = kustomization(
      "apps",
      ["True"],
      {},
      names.flatMap((name) => [`shop_${name}_apps_Deployment`, `shop_${name}__Service`]),
    );
    const { ready, root, requests } = await traceFirst([
      apps,
      ...names.flatMap((name) => [...deployment(name, [PODS.ready]), ...service(name, name, 1)]),
    ]);
    expect(ready).toBe(true);
    expect(nodesOf(root).length).toBeGreaterThan(200);
    expect(requests.length).toBeLessThan(20);
  });

  it("finds the failing pod of 5,000, and says what it left out", async () => {
    const states = Array.from({ length: 5000 }, (_, index) => (index === 1500 ? PODS.crashing : PODS.ready));
    const { path, root } = await traceFirst(deployment("web", states));
    expect(path.at(-1)).toBe("Pod web-1-1500");
    expect(root.children[0].notes).toEqual([
      "Only the first 2,000 pods were read.",
      "1,900 more pods are left out, of which 0 are not ready.",
    ]);
  });

  it("stops asking at its limit, and does not call the rest ready", async () => {
    const members = Array.from({ length: 300 }, (_, index) =>
      object("v1", "ConfigMap", "settings", { metadata: { namespace: `team${index}` } }),
    );
    const apps = kustomization(
      "apps",
      ["True"],
      {},
      members.map(({ metadata }) => `${metadata.namespace}_settings__ConfigMap`),
    );
    const { root, requests, verdict } = await traceFirst([apps, ...members]);
    expect(requests.length).toBeLessThanOrEqual(REQUESTS.objects + REQUESTS.checks);
    expect(root.children.find(({ state }) => state === "unread").message).toMatch(/120 requests at most/);
    expect(verdict).toBe(
      "Kustomization shop/apps says that it is ready, and not all that it is made of could be read.",
    );
  });
});
