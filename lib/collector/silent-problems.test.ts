/** The watch, the judge and the checks together, under a fake clock. */
import { describe, expect, it } from "vitest";
import { clusterOf } from "@/lib/diagnosis/fixtures/catalogue";
import { deployment, make, oven, podOf, rightsOf, secondsAgo, write } from "@/lib/diagnosis/fixtures/controllers";
import { checked, FAILED_AT, failure, fixesOf, incidentOf, incidentsIn } from "@/lib/diagnosis/fixtures/incidents";
import { entriesFromSilence, silentProblemsOf } from "@/lib/diagnosis/silent";
import { fold } from "@/lib/incidents/fold";
import { SilenceWatcher } from "@/lib/witnesses/silence";

const after = (seconds) => FAILED_AT + seconds * 1000;
const entriesOf = (object, others, now = FAILED_AT) =>
  entriesFromSilence(object, clusterOf([object, ...others.flat()]), now);
const causesOf = async (...args) =>
  (await entriesOf(...args)).map(({ presumed }) => `${presumed.cause} ${presumed.culprit.name}`);

async function incidentOn(object, others) {
  return checked(incidentOf(...(await entriesOf(object, others))), clusterOf([object, ...others.flat()]));
}

const baker = (options) => [deployment("ops/baker", options), ...rightsOf(deployment("ops/baker"))];
const served = oven("shop/served", { observed: 1, age: 3600 });
const edited = (age, more) => oven("shop/big", { generation: 2, observed: 1, age, ...more });

describe("an object that nobody reconciles", () => {
  const stopped = baker({ replicas: 0 });

  it.each([
    ["an edit, with the controller at zero", edited(91), [stopped], "baker"],
    [
      "an edit that only a deploy tool is told to leave alone",
      edited(91, { labels: { "deployer.example/reconcile": "disabled" } }),
      [stopped],
      "baker",
    ],
    ["a new object beside one with a status", oven("shop/new", { age: 91 }), [stopped, served], "baker"],
    ["the first object of its kind, with the controller at zero", oven("shop/new"), [stopped], "baker"],
    ["a new object with no controller anywhere", oven("shop/new", { age: 91 }), [served], "kiln.test"],
    [
      "the first object of a namespace, beside a running controller",
      oven("far/new", { age: 91 }),
      [baker(), served],
      "baker",
    ],
    [
      "an edit that a running controller has left for minutes",
      edited(301),
      [baker(), oven("shop/kept-up", { generation: 3, observed: 3 })],
      "baker",
    ],
  ])("is raised for %s", async (_, object, others, culprit) => {
    expect(await causesOf(object, others)).toEqual([`not-reconciled ${culprit}`]);
  });

  const visited = edited(600, { generation: 3, observed: 2 });
  visited.metadata.managedFields.push(write("manager", "status", 500));
  const justStopped = {
    ...stopped[0],
    metadata: { ...stopped[0].metadata, managedFields: [write("kcm", "status", 10)] },
  };

  it.each([
    ["a recent edit", edited(60), [stopped]],
    [
      "an edit in a running controller's queue",
      edited(200),
      [baker(), oven("shop/kept-up", { generation: 3, observed: 3 })],
    ],
    ["a running controller that has never reported on an edit", edited(600), [baker()]],
    [
      "an object that is told to be left alone",
      edited(600, { labels: { "kiln.test/reconcile": "disabled" } }),
      [stopped],
    ],
    ["a paused reconciliation", edited(600, { labels: { "kiln.test/pauseReconciliation": "true" } }), [stopped]],
    ["an unmanaged object", edited(600, { spec: { managementState: "Unmanaged" } }), [stopped]],
    ["an object for another controller", oven("far/new", { spec: { controllerName: "other" } }), [baker(), served]],
    ["a suspended object", edited(600, { spec: { suspend: true } }), [stopped]],
    ["a controller that has written since, without the generation", visited, [baker()]],
    ["a controller that has only just stopped", visited, [justStopped, stopped.slice(1)]],
    ["a kind that never has a status", oven("shop/new"), [stopped, oven("shop/other", { age: 9000 })]],
    ["the first object of a kind that a running controller leaves alone", oven("shop/new"), [baker()]],
    ["a kind of which only some get a status", oven("shop/new"), [baker(), served, oven("shop/a", { age: 9000 })]],
    ["an object that has always been passed over", oven("shop/new", { age: 200_000 }), [baker(), served]],
  ])("is not raised for %s", async (_, object, others) => {
    expect(await causesOf(object, others)).toEqual([]);
  });

  it("fails until the object is taken up, and the fix scales the controller", async () => {
    const record = await incidentOn(edited(100), [stopped]);
    expect(record.diagnosis.verdict).toBe("present");
    expect(fixesOf(record)[0].commands[0]).toBe(
      "kubectl -n ops scale deployment.apps/baker --current-replicas=0 --replicas=1",
    );
    const verdictWith = async (object) =>
      (await checked(record, clusterOf([object, ...baker()]), after(60))).diagnosis.verdict;
    expect(await verdictWith(edited(100))).toBe("present");
    expect(await verdictWith(edited(100, { observed: 2 }))).toBe("recovered");
  });

  it("warns of the deletes that the controller resumes", async () => {
    const leaving = oven("shop/leaving", { observed: 1 });
    Object.assign(leaving.metadata, { deletionTimestamp: secondsAgo(5), finalizers: ["kiln.test/cool"] });
    const cluster = clusterOf([edited(100), leaving, ...stopped]);
    cluster.resources = async () => ({
      state: "found",
      value: [{ group: "kiln.test", kind: "Oven", namespaced: true, verbs: ["delete"] }],
    });
    const record = await checked(incidentOf(...(await entriesOf(edited(100), [stopped]))), cluster);
    const scale = fixesOf(record).find(({ title }) => title.includes("Scale"));
    expect(scale).toMatchObject({ risk: "destructive", warning: expect.stringContaining("shop/leaving") });
  });

  it("adds the namespace to those that the controller watches", async () => {
    const narrow = baker({ container: { env: [{ name: "WATCH_NAMESPACE", value: "a,b" }] } });
    const [fix] = fixesOf(await incidentOn(oven("shop/new"), [narrow, oven("a/old", { observed: 1 })]));
    expect(fix.commands).toEqual([
      expect.stringMatching(/^kubectl -n ops set env deployment.apps\/baker -c main '?WATCH_NAMESPACE=a,b,shop'?$/),
    ]);
  });

  it("folds under the error that its controller logs for it", async () => {
    const object = edited(400, { generation: 3, observed: 2 });
    const silent = await incidentOn(object, [baker()]);
    const logged = { ...incidentOf(failure('secrets "key" not found', silent.resources[0].ref)), setAside: undefined };
    expect(fold([silent, logged]).rootOf(silent)).toBe(logged);
  });
});

const service = (app, more) => make("v1", "Service", "shop/web", { spec: { selector: { app }, ...more } });
const slice = (ready) =>
  make("discovery.k8s.io/v1", "EndpointSlice", "shop/web-1", {
    metadata: { labels: { "kubernetes.io/service-name": "web" } },
    endpoints: [{ conditions: { ready } }],
  });
const ingress = (backend = { name: "web" }) =>
  make("networking.k8s.io/v1", "Ingress", "shop/front", { spec: { defaultBackend: { service: backend } } });

describe("a Service that something uses", () => {
  const web = (options) => deployment("shop/web", options);
  const route = (backend) =>
    make("gateway.networking.k8s.io/v1", "HTTPRoute", "shop/front", { spec: { rules: [{ backendRefs: [backend] }] } });
  const webhook = (failurePolicy) =>
    make("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "guard", {
      webhooks: [{ failurePolicy, clientConfig: { service: { namespace: "shop", name: "web" } } }],
    });
  const unready = (age) =>
    podOf(web(), { conditions: [{ type: "Ready", status: "False", lastTransitionTime: secondsAgo(age) }] });

  it.each([
    ["is absent", ingress(), [], ["dependency-missing web"]],
    ["is absent behind a route", route({ name: "web" }), [], ["dependency-missing web"]],
    ["gets no traffic", route({ name: "web", weight: 0 }), [], []],
    ["is another kind", route({ name: "web", group: "x.test", kind: "Bucket" }), [], []],
    ["only names an action", ingress({ name: "web", port: { name: "use-annotation" } }), [], []],
    ["is ready", ingress(), [service("web"), slice(true)], []],
    ["is outside", ingress(), [service(undefined, { externalName: "example.com" })], []],
    ["selects nothing", ingress(), [service("wbe"), web()], ["no-endpoints web"]],
    ["has pods that are starting", ingress(), [service("web"), web({ ready: 0 }), unready(200)], []],
    ["has pods that stay unready", ingress(), [service("web"), web({ ready: 0 }), unready(301)], ["no-endpoints web"]],
    ["is scaled to zero", ingress(), [service("web"), web({ replicas: 0 })], []],
    [
      "is scaled to zero behind a webhook that may be skipped",
      webhook("Ignore"),
      [service("web"), web({ replicas: 0 })],
      [],
    ],
    [
      "is scaled to zero behind one that may not",
      webhook("Fail"),
      [service("web"), web({ replicas: 0 })],
      ["no-endpoints web"],
    ],
  ])("and %s", async (_, user, others, expected) => {
    expect(await causesOf(user, others)).toEqual(expected);
  });

  it.each([
    [["kiln.test"], "destructive"],
    [["*"], "destructive"],
    [["other.test"], "caution"],
  ])("behind a webhook on %j is brought back by a %s fix, while an oven is being deleted", async (apiGroups, risk) => {
    const guard = webhook("Fail");
    guard.webhooks[0].rules = [{ apiGroups }];
    const leaving = oven("shop/leaving", { observed: 1 });
    Object.assign(leaving.metadata, { deletionTimestamp: secondsAgo(5), finalizers: ["kiln.test/cool"] });
    const others = [service("web"), web({ replicas: 0 })];
    const cluster = clusterOf([guard, leaving, ...others]);
    cluster.resources = async () => ({
      state: "found",
      value: [{ group: "kiln.test", kind: "Oven", namespaced: true, verbs: ["delete"] }],
    });
    const record = await checked(incidentOf(...(await entriesOf(guard, others))), cluster);
    expect(fixesOf(record).find(({ title }) => title.includes("Scale")).risk).toBe(risk);
  });

  it("tells one who asks that it is scaled to zero", async () => {
    const cluster = clusterOf([service("web"), web({ replicas: 0 })]);
    const [{ entry, grace }] = await silentProblemsOf(service("web"), cluster, FAILED_AT);
    expect(grace).toBe(Number.POSITIVE_INFINITY);
    expect(fixesOf(await checked(incidentOf(entry), cluster))[0].title).toBe("Scale Deployment shop/web up again");
  });

  it("folds under the incident of its pods", async () => {
    const pod = unready(600);
    pod.status.containerStatuses = [
      {
        name: "main",
        state: {
          waiting: {
            reason: "ErrImageNeverPull",
            message: 'Container image "web:2" is not present with pull policy of Never',
          },
        },
      },
    ];
    const outage = await incidentOn(ingress(), [service("web"), web({ ready: 0 }), pod]);
    const [ofPod] = incidentsIn([pod]);
    expect(fold([outage, ofPod]).rootOf(outage)).toBe(ofPod);
  });

  it("recovers when it has an endpoint, or is no longer used", async () => {
    const record = await incidentOn(ingress(), [service("wbe")]);
    const verdictIn = async (...objects) => (await checked(record, clusterOf(objects), after(9))).diagnosis.verdict;
    expect(await verdictIn(ingress(), service("wbe"))).toBe("present");
    expect(await verdictIn(ingress(), service("web"), slice(true))).toBe("recovered");
    expect(await verdictIn(ingress({ name: "other" }), service("wbe"))).toBe("recovered");
  });
});

describe("a pending claim", () => {
  const handedOver = { "volume.kubernetes.io/storage-provisioner": "disk.csi.example.com" };
  const claim = (annotations) =>
    make("v1", "PersistentVolumeClaim", "shop/data", { metadata: { annotations }, status: { phase: "Pending" } });
  const driver = (name) =>
    deployment(`ops/${name}-csi-controller`, { replicas: 0, container: { image: "example.com/csi-provisioner" } });

  it.each([
    ["has no provisioner", handedOver, [driver("file")], ["not-reconciled disk.csi.example.com"]],
    ["has a stopped one", handedOver, [driver("file"), driver("disk")], ["not-reconciled disk-csi-controller"]],
    ["has one at work", handedOver, [make("v1", "Event", "shop/data.1", { reason: "Provisioning" })], []],
    [
      "was applied before its class",
      handedOver,
      [
        make("v1", "Event", "shop/data.1", {
          reason: "ProvisioningFailed",
          source: { component: "persistentvolume-controller" },
        }),
      ],
      ["not-reconciled disk.csi.example.com"],
    ],
    ["waits for its first consumer", {}, [], []],
  ])("that %s", async (_, annotations, others, expected) => {
    expect(await causesOf(claim(annotations), others)).toEqual(expected);
  });

  it("protects the released volumes that its provisioner would erase on its return", async () => {
    const volume = (name, phase, by = "disk.csi.example.com") =>
      make("v1", "PersistentVolume", name, {
        metadata: { annotations: { "pv.kubernetes.io/provisioned-by": by } },
        spec: { persistentVolumeReclaimPolicy: "Delete" },
        status: { phase },
      });
    const volumes = [volume("ledger", "Released"), volume("in-use", "Bound"), volume("foreign", "Released", "other")];
    const [protect, scale] = fixesOf(await incidentOn(claim(handedOver), [driver("disk"), volumes]));
    expect(protect.commands[0]).toMatch(/ledger.*Retain/);
    expect(scale).toMatchObject({ risk: "destructive", warning: expect.stringContaining("ledger") });
    expect(JSON.stringify([protect, scale])).not.toMatch(/in-use|foreign/);
  });
});

describe("the watch", () => {
  async function watching(objects) {
    const reader = clusterOf(objects);
    const entries = [];
    const find = (object, now) => silentProblemsOf(object, reader, now);
    const watcher = new SilenceWatcher({ reader, find, report: (entry) => entries.push(entry), limit: 100 });
    for (const object of objects)
      object.kind === "EndpointSlice" ? watcher.upsertSlice(object) : watcher.upsert(object, false, FAILED_AT);
    await watcher.begin(FAILED_AT);
    let second = 0;
    const until = async (last) => {
      while (second < last) await watcher.tick(after(++second));
    };
    return { watcher, entries, reads: reader.reads, until };
  }

  it("asks nothing of a healthy cluster, nor about a kind that has no status", async () => {
    const { reads, until } = await watching([
      ...baker(),
      ingress(),
      service("web"),
      slice(true),
      oven("shop/note", { age: 9000 }),
    ]);
    await until(1000);
    expect(reads).toEqual([]);
  });

  it("goes by its own clock where the cluster's is behind", async () => {
    const objects = [...baker({ replicas: 0 }), edited(3600, { observed: 2, generation: 2 })];
    const { watcher, entries, until } = await watching(objects);
    objects.splice(-1, 1, edited(3600));
    watcher.upsert(edited(3600), true, FAILED_AT);
    await until(89);
    expect(entries).toEqual([]);
    await until(90);
    expect(entries).toMatchObject([{ time: after(90), object: { name: "big" } }]);
  });

  it("does not believe a version that the cluster has left behind", async () => {
    const { watcher, entries, until } = await watching([...baker({ replicas: 0 }), edited(600, { observed: 2 })]);
    watcher.upsert(edited(600), true, FAILED_AT);
    await until(600);
    expect(entries).toEqual([]);
  });

  it("counts each outage of a Service once", async () => {
    const objects = [ingress(), service("wbe"), slice(true)];
    const { watcher, entries, until } = await watching(objects);
    for (const [end, ready] of [
      [300, false],
      [310, true],
      [600, false],
    ]) {
      objects[2] = slice(ready);
      watcher.upsertSlice(objects[2]);
      await until(end);
    }
    expect(new Set(entries.map(({ series }) => series.id)).size).toBe(2);
  });
});
