import { Readable } from "node:stream";
import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { createClassifier } from "@/lib/causes/classifier";
import { inspectFiles } from "@/lib/collector/inspect-files";
import { ago, listOf, node, object, TAKEN } from "@/lib/dump/fixtures/objects";
import { tarOf } from "@/lib/files/fixtures/read";
import { analysisOf } from "@/lib/queries/unstored";
import { importFiles } from "./import-files";
import { analyzeFiles } from "./read-files";

const classifier = createClassifier();

async function inputsOf(files) {
  const texts = Object.entries(files).map(([name, one]) => [name, typeof one === "string" ? one : stringify(one)]);
  return [{ name: "dump.tar", stream: Readable.from([await tarOf(Object.fromEntries(texts))]) }];
}

const read = async (files) => analyzeFiles(await inputsOf(files), { classifier });
const incidentsIn = async (files) => analysisOf(await read(files)).incidents;

const nodes = { "nodes.yaml": listOf("v1", "Node", [node("a", 0)]) };
const ready = (status, minutes, more = {}) => ({
  conditions: [{ type: "Ready", status, lastTransitionTime: ago(minutes), ...more }],
});
const site = (status) => object("example.com/v1", "Site", "blog", { status });
const failed = (minutes, error) =>
  JSON.stringify({
    ...{ level: "error", ts: ago(minutes), msg: "Reconciler error", controller: "site", error },
    ...{ controllerGroup: "example.com", controllerKind: "Site", namespace: "shop", name: "blog" },
  });
const NO_SETTINGS = 'configmaps "settings" not found';
const needy = site(ready("False", 60, { reason: "Failed", message: NO_SETTINGS }));
const settings = (name) => ({ "maps.yaml": listOf("v1", "ConfigMap", [object("v1", "ConfigMap", name)]) });

it.each([
  ["lacks it in a whole list", settings("setings"), "failing", "confirmed", "ConfigMap setings does"],
  ["has it", settings("settings"), "waiting", "ruled-out", "It exists now"],
  ["did not list its kind", {}, "failing", "unknown", "The files do not hold ConfigMap shop/settings."],
])("checks a missing dependency in a dump that %s", async (_, files, status, result, detail) => {
  const [incident] = await incidentsIn({ ...nodes, "site.yaml": needy, ...files });
  expect(incident.status).toBe(status);
  expect(incident.checks[0]).toMatchObject({ result, detail: expect.stringContaining(detail), at: ago(0) });
});

describe("an object that a log reports failing", () => {
  const error = "the bucket's region is not supported";
  const statusWith = async (log, status) =>
    (await incidentsIn({ ...nodes, "site.yaml": site(status), "manager.log": log }))[0].status;

  it("has recovered when it turned ready afterwards, however briefly before the dump", async () => {
    expect(await statusWith(failed(0.1, error), ready("True", 0.05))).toBe("recovered");
  });

  it("has not when it was ready all along, or failed after the dump, or at no known time", async () => {
    expect(await statusWith(failed(1, error), ready("True", 500))).toBe("failing");
    expect(await statusWith(failed(-90, error), ready("True", 1))).toBe("failing");
    expect(await statusWith(failed(5, error).replace(/"ts":"[^"]+",/, ""), ready("True", 1))).toBe("failing");
  });
});

it.each([
  [2, "recovered"],
  [1, "failing"],
])("takes a ReplicaSet that was refused a pod, and now has %i of 2, to be %s", async (replicas, expected) => {
  const status = { replicas, readyReplicas: replicas, availableReplicas: replicas };
  const refusal = object("v1", "Event", "web.1", {
    ...{ type: "Warning", reason: "FailedCreate", lastTimestamp: ago(5) },
    message: 'Error creating: pods "web-" is forbidden: unable to validate against any security context constraint: []',
    involvedObject: { apiVersion: "apps/v1", kind: "ReplicaSet", namespace: "shop", name: "web" },
  });
  const replicaSet = object("apps/v1", "ReplicaSet", "web", { spec: { replicas: 2 }, status });
  expect(await incidentsIn({ ...nodes, "a.yaml": replicaSet, "b.yaml": refusal })).toMatchObject([
    { status: expected },
  ]);
});

describe("a condition", () => {
  const failing = (minutes) =>
    site(ready("False", minutes, { reason: "Creating", message: "waiting for the database" }));

  it("is weighed at the dump's moment, and not on the day that it is read", async () => {
    expect(await incidentsIn({ "a.yaml": failing(1), ...nodes })).toEqual([]);
    expect(await incidentsIn({ "a.yaml": failing(600), ...nodes })).toMatchObject([{ status: "failing" }]);
  });

  it("goes by its file's time where nothing dates the dump", async () => {
    expect(await incidentsIn({ "a.yaml": failing(1) })).toMatchObject([{ status: "failing" }]);
  });

  it.each([
    [2, []],
    [900, [{ cause: "panic", status: "failing" }]],
  ])("of a pod that was ready a moment ago, after %i restarts, gives %j", async (restartCount, expected) => {
    const containerStatuses = [{ name: "web", restartCount, state: { waiting: { reason: "CrashLoopBackOff" } } }];
    const pod = object("v1", "Pod", "web", { status: { ...ready("False", 0.5), containerStatuses } });
    expect(await incidentsIn({ ...nodes, "pod.yaml": pod })).toMatchObject(expected);
  });
});

const fault = (type, status, message) => ({ type, status, message, lastTransitionTime: ago(20) });
const READY = fault("Ready", "True", "");

it.each([
  [
    "argoproj.io/v1alpha1",
    "Application",
    { health: { status: "Healthy" }, conditions: [fault("ComparisonError", undefined, "authentication required")] },
  ],
  [
    "postgresql.cnpg.io/v1",
    "Cluster",
    { conditions: [READY, { ...fault("LastBackupSucceeded", "False", "AccessDenied"), reason: "LastBackupFailed" }] },
  ],
  [
    "karpenter.sh/v1",
    "NodePool",
    { conditions: [READY, fault("NodeRegistrationHealthy", "False", "Failed to register node")] },
  ],
  [
    "gateway.networking.k8s.io/v1",
    "HTTPRoute",
    { parents: [{ conditions: [fault("ResolvedRefs", "False", 'Service "web" not found')] }] },
  ],
])("does not let the checks close what the status of a %s %s opened", async (apiVersion, kind, status) => {
  const { records } = await read({ ...nodes, "a.yaml": object(apiVersion, kind, "web", { status }) });
  expect(records).toMatchObject([{ diagnosis: { verdict: "present" } }]);
});

it("gives the klog lines of a dump's pod the dump's year", async () => {
  const [incident] = await incidentsIn({
    ...nodes,
    "shop/pods.yaml": listOf("v1", "Pod", [object("v1", "Pod", "kiln-0")]),
    "shop/kiln-0/logs.txt": `E0803 09:58:00.000000       1 sync.go:9] sync "shop/blog" failed with ${NO_SETTINGS}`,
  });
  expect(incident.lastSeen).toBe(ago(2));
});

it("does not call a leader dead because its Lease was saved early", async () => {
  const resultOf = async (minutes) => {
    const spec = { holderIdentity: "kiln-0_x", leaseDurationSeconds: 15, renewTime: ago(minutes) };
    const [{ checks }] = await incidentsIn({
      ...nodes,
      "lease.yaml": object("coordination.k8s.io/v1", "Lease", "kiln", { spec }),
      "kiln.log": `${ago(30)} E0803 09:30:00.000000 1 leaderelection.go:283] failed to renew lease shop/kiln: timed out waiting for the condition`,
    });
    return checks[0].result;
  };
  expect([await resultOf(3), await resultOf(31)]).toEqual(["ruled-out", "confirmed"]);
});

it("does not take missing managedFields for the end of a conflict over fields", async () => {
  const error = `Apply failed with 1 conflict: conflict with "helm" using example.com/v1: .spec.size`;
  const log = failed(1, `failed to apply Site shop/blog: ${error}`);
  const [incident] = await incidentsIn({ ...nodes, "site.yaml": site({}), "manager.log": log });
  expect(incident).toMatchObject({ cause: "ownership-conflict", status: "failing" });
  expect(incident.checks[0].result).toBe("unknown");
});

it("sees in a definition that a missing kind has been installed", async () => {
  const spec = { group: "example.com", names: { kind: "Oven", plural: "ovens" }, versions: [{ name: "v1" }] };
  const definition = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "ovens.example.com", { spec });
  const log = failed(1, 'no matches for kind "Oven" in version "example.com/v1"');
  const [{ checks }] = await incidentsIn({ ...nodes, "crd.yaml": definition, "manager.log": log });
  expect(checks[0]).toMatchObject({ title: expect.stringContaining("Oven"), result: "ruled-out" });
});

describe("a pending delete", () => {
  const type = { controllerGroup: "sql.cnrm.cloud.google.com", controllerKind: "SQLInstance" };
  const instance = (metadata) => object(`${type.controllerGroup}/v1beta1`, type.controllerKind, "blog", { metadata });
  const firstFix = async (files) => (await incidentsIn({ ...nodes, ...files }))[0].fixes[0].commands;
  const PROTECTS = [/annotate \S+\/blog \S+=abandon/, /^stored=/, /^selected=.*deletionTimestamp.*abandon/];

  it("is protected, with any others that the files leave out", async () => {
    const doomed = instance({ deletionTimestamp: ago(40), finalizers: ["cnrm.cloud.google.com/finalizer"] });
    expect(await firstFix({ "a.yaml": doomed })).toEqual(PROTECTS.map((line) => expect.stringMatching(line)));
  });

  it("is protected when it began after the dump", async () => {
    const denied = failed(
      -60,
      "Delete call failed: googleapi: Error 403: Permission 'cloudsql.instances.delete' denied",
    );
    const log = JSON.stringify({ ...JSON.parse(denied), ...type });
    const commands = await firstFix({ "a.yaml": instance({}), "manager.log": log });
    expect(commands).toEqual(PROTECTS.map((line) => expect.stringMatching(line)));
  });
});

it("stores the checks with an import", async () => {
  let stored;
  await importFiles(await inputsOf({ ...nodes, "site.yaml": needy, ...settings("settings") }), {
    classifier,
    checkpoint: { incidents: [], aliases: [], cursors: [], objects: [] },
    earlier: [],
    async commit(_, { batches }) {
      [stored] = batches;
    },
  });
  expect(stored.incidents).toMatchObject([
    { record: { asOf: TAKEN, diagnosis: { at: TAKEN, verdict: "cause-gone" } } },
  ]);
});

it("finds the object that is asked about, by any spelling of its kind", async () => {
  const deployment = (namespace) => object("apps/v1", "Deployment", "web", { metadata: { namespace } });
  const findings = await read({
    "a.yaml": listOf("apps/v1", "Deployment", [deployment("shop"), deployment("ops")]),
    "manager.log": failed(1, NO_SETTINGS),
  });
  const web = { kind: "deploy", name: "web" };
  const inspect = (object) => inspectFiles(findings, { object, classifier: createClassifier() });
  expect(await inspect({ ...web, namespace: "ops" })).toMatchObject({
    exists: true,
    ref: { kind: "Deployment" },
  });
  expect(await inspect({ ...web, name: "db", namespace: "ops" })).toMatchObject({ exists: false });
  await expect(inspect(web)).rejects.toThrow("Deployment web is in shop, ops; choose one with -n.");
  expect(await inspect({ kind: "sites", name: "blog" })).toMatchObject({
    ref: { kind: "Site", namespace: "shop" },
    exists: null,
    blindSpots: ["The files do not hold Site shop/blog."],
  });
});

describe("what a dump shows to be over", () => {
  const raisedIn = async (files) => (await incidentsIn(files)).filter(({ severity }) => severity !== "noise");
  const chatter = (prefix) => Array.from({ length: 500 }, (_, index) => `${prefix} step ${index} done\n`).join("");

  it("includes what a node's service logged at boot, with no year", async () => {
    const boot = ["08:01:00", "08:01:30", "08:02:10"]
      .map((clock) => `Aug 03 ${clock}.000000 a systemd[1]: setup.service: Failed with result 'exit-code'.\n`)
      .join("");
    const log = chatter("Aug 03 08:00:00.000000 a systemd[1]:") + boot;
    const [incident] = await incidentsIn({ ...nodes, "host_service_logs/masters/setup_service.log": log });
    expect(incident).toMatchObject({ severity: "noise", lastSeen: "2021-08-03T08:02:10.000Z" });
  });

  it.each([
    [30, 0],
    [2, 1],
  ])("includes an exit %i minutes ago of a pod that is ready: %i raised", async (minutes, raised) => {
    const pod = object("v1", "Pod", "web-0", { status: { phase: "Running", ...ready("True", minutes - 1) } });
    const exit = JSON.stringify({ level: "fatal", ts: ago(minutes), msg: "the ledger is out of balance" });
    const log = `${chatter(`${ago(60)} INFO`)}${exit}\n`;
    expect(await raisedIn({ ...nodes, "pods.yaml": pod, "shop/web-0/logs.txt": log })).toHaveLength(raised);
  });

  it.each([
    [2, []],
    [60, ["Install the driver or helper on the node"]],
  ])("does not include a node that has not been ready for %i minutes", async (minutes, fixes) => {
    const status = ready("False", minutes, {
      reason: "KubeletNotReady",
      message: "network plugin is not ready: cni config uninitialized",
    });
    const raised = await raisedIn({ ...nodes, "b.yaml": { ...node("b", 0), status } });
    expect(raised.map((incident) => incident.fixes[0].title)).toEqual(fixes);
  });
});

describe("a failure that logs nothing", () => {
  const behind = { ...site({ observedGeneration: 1 }), metadata: { ...site().metadata, generation: 2 } };
  const operator = (replicas) => ({
    "operator.yaml": object("apps/v1", "Deployment", "example-operator", {
      spec: { replicas },
      status: { readyReplicas: replicas },
    }),
  });
  const route = object("networking.k8s.io/v1", "Ingress", "front", {
    spec: { defaultBackend: { service: { name: "web" } } },
  });

  it("is raised where the dump shows the controller stopped, and not where it only shows a lag", async () => {
    const [incident] = await incidentsIn({ ...nodes, "site.yaml": behind, ...operator(0) });
    expect(incident).toMatchObject({
      cause: "not-reconciled",
      status: "failing",
      culprit: { name: "example-operator" },
    });
    expect(incident.fixes[0].commands[0]).toContain("scale deployment.apps/example-operator");
    expect(await incidentsIn({ ...nodes, "site.yaml": behind, ...operator(1) })).toEqual([]);
    expect(await incidentsIn({ ...nodes, "site.yaml": behind })).toEqual([]);
  });

  it("is raised for a backend that a whole list lacks, and not where there is no list", async () => {
    const services = listOf("v1", "Service", [object("v1", "Service", "other")]);
    expect(await incidentsIn({ ...nodes, "route.yaml": route, "services.yaml": services })).toMatchObject([
      { cause: "dependency-missing", status: "failing", culprit: { type: "Service", name: "web" } },
    ]);
    expect(await incidentsIn({ ...nodes, "route.yaml": route })).toEqual([]);
  });
});
