import { expect, test } from "vitest";
import { MemoryIntake } from "../fixtures/memory-intake";
import { ControlPlaneNotice } from "./control-plane";
import { describeController } from "./describe";
import { ControllerDiscovery } from "./discovery";
import { Workloads } from "./workloads";

const containers = (images) => Object.entries(images).map(([name, image]) => ({ name, image }));
const workload = (kind, name, images, { spec = {}, status = {}, annotations = {}, pod = {} } = {}) => ({
  apiVersion: "apps/v1",
  kind,
  metadata: { namespace: "ops", name },
  spec: { ...spec, template: { metadata: { annotations }, spec: { containers: containers(images), ...pod } } },
  status,
});
const podOf = (name, images) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: {
    namespace: "ops",
    name: `${name}-5d8-x`,
    labels: { "pod-template-hash": "5d8" },
    ownerReferences: [{ apiVersion: "apps/v1", kind: "ReplicaSet", name: `${name}-5d8` }],
  },
  spec: { containers: containers(images) },
});

function start(selector?) {
  const discovery = new ControllerDiscovery({ namespaces: [], selector });
  const workloads = new Workloads(discovery);
  const list = () => discovery.controllers(0).map((controller) => describeController(workloads.declare(controller)));
  return { discovery, workloads, list };
}

test("a controller with no pod is listed with its workload's counts, until the workload goes", () => {
  const { workloads, list } = start();
  const deployment = workload("Deployment", "kiln-operator", { main: "kiln:1" }, { spec: { replicas: 3 } });
  const status = { numberReady: 2, desiredNumberScheduled: 5 };
  workloads.upsert(deployment);
  workloads.upsert(workload("DaemonSet", "disk-provisioner", { main: "disk:1" }, { status }));
  workloads.upsert(workload("Deployment", "web", { main: "web:1" }));
  expect(list()).toMatchObject([
    { name: "kiln-operator", kind: "Deployment", ready: 0, desired: 3, images: ["kiln:1"], replicas: [] },
    { name: "disk-provisioner", kind: "DaemonSet", ready: 2, desired: 5 },
  ]);
  workloads.remove(deployment);
  expect(list()).toMatchObject([{ name: "disk-provisioner" }]);
});

test("a stuck rollout has both images, before those of sidecars", () => {
  const { discovery, workloads, list } = start();
  const pod = { initContainers: [{ name: "mesh", image: "mesh:1", restartPolicy: "Always" }, { name: "setup" }] };
  workloads.upsert(workload("Deployment", "kiln-operator", { shipper: "ship:1", manager: "kiln:2" }, { pod }));
  discovery.upsertPod(podOf("kiln-operator", { shipper: "ship:1", manager: "kiln:1" }));
  expect(list()).toMatchObject([
    {
      images: ["kiln:2", "kiln:1", "ship:1", "mesh:1"],
      replicas: [{ image: "kiln:1", containers: ["manager", "shipper"] }],
    },
  ]);
});

test.each([
  [{ "config-controller": "other", kiln: "own" }, { "kubectl.kubernetes.io/default-container": "kiln" }],
  [{ "config-controller": "other", "kiln-operator": "own" }, {}],
  [{ shipper: "other", kiln: "own" }, {}],
  [{ "kube-rbac-proxy": "other", main: "own" }, {}],
])("the controller's own container among %o", (images, annotations) => {
  const { workloads, list } = start();
  workloads.upsert(workload("Deployment", "kiln-operator", images, { annotations }));
  expect(list()[0].images).toEqual(["own", "other"]);
});

test("a workload that -l selected outlasts its pods", () => {
  const { workloads, list } = start("app=web");
  workloads.upsert(workload("Deployment", "web", { main: "web:1" }, { spec: { replicas: 1 } }));
  workloads.selectOwnerOf(podOf("web", {}));
  expect(list()).toMatchObject([{ name: "web", foundBy: ["matches -l app=web"], ready: 0, desired: 1, replicas: [] }]);
});

test.each([
  ["found", /^The control plane is managed/],
  ["unreadable", /^The pods of kube-system cannot be read/],
])("where kube-system is %s, a missing controller manager is a blind spot until it is seen", async (state, reason) => {
  const intake = new MemoryIntake();
  const notice = new ControlPlaneNotice({ list: async () => ({ state }) }, intake);
  await notice.update([{ workload: { name: "cloud-controller-manager" }, pods: [] }]);
  expect([...intake.sources.values()]).toMatchObject([{ state: "capped", detail: expect.stringMatching(reason) }]);
  await notice.update([{ workload: { name: "kube-controller-manager" }, pods: [] }]);
  await notice.update([]);
  expect(intake.sources.size).toBe(0);
});
