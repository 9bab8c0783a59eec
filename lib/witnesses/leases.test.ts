import { describe, expect, test } from "vitest";
import { at, make } from "./fixtures/objects";
import { ScriptedCluster } from "./fixtures/scripted-cluster";

const POD = "operator-7c9d8f6b5-x2k4q";
const LEADER = `${POD}_0b0e7c1e-5a53-4c0e-9d55-3f1f2c7a9e10`;
const STANDBY = "operator-7c9d8f6b5-m9zpw_5c1d2f3a-7b64-4d1f-8e66-4a2b3d8c0f21";

const ownedBy = (kind: string, name: string) => ({
  metadata: { ownerReferences: [{ apiVersion: "apps/v1", kind, name }] },
});
const operator = (replicas = 2, readyReplicas = replicas) =>
  make("apps/v1", "Deployment", "ops/operator", { spec: { replicas }, status: { readyReplicas } });
const replicaSet = make("apps/v1", "ReplicaSet", "ops/operator-7c9d8f6b5", ownedBy("Deployment", "operator"));
const pod = make("v1", "Pod", `ops/${POD}`, ownedBy("ReplicaSet", "operator-7c9d8f6b5"));

function lease(holderIdentity: string, { path = "ops/a1b2c3.example.com", seconds = 15, renewedAt = Date.now() } = {}) {
  const spec = { holderIdentity, leaseDurationSeconds: seconds, renewTime: new Date(renewedAt).toISOString() };
  return make("coordination.k8s.io/v1", "Lease", path, { spec });
}

async function renew(cluster: ScriptedCluster, seconds: number, next: () => ReturnType<typeof lease>) {
  for (let passed = 0; passed < seconds; passed += 2) {
    cluster.put(next());
    await cluster.pass(2);
  }
}

async function withLeader() {
  const cluster = await new ScriptedCluster(operator(), replicaSet, pod).start();
  await renew(cluster, 10, () => lease(LEADER));
  return cluster;
}

describe("is reported once, as stopping its controller", () => {
  test("a Lease whose leader hangs", async () => {
    const cluster = await withLeader();
    await cluster.pass(600);
    expect(cluster.intake.entries).toMatchObject([
      {
        origin: { namespace: "ops", workload: "operator" },
        presumed: {
          cause: "lease-held",
          culprit: { type: "Lease", namespace: "ops", name: "a1b2c3.example.com" },
          facts: { variant: "abandoned", holder: LEADER },
          stopsController: true,
        },
      },
    ]);
  });

  test("a Lease taken for an hour by someone who is not there, within a minute", async () => {
    const cluster = await withLeader();
    cluster.put(lease("other-replica", { seconds: 3600 }));
    await cluster.pass(45);
    expect(cluster.intake.entries).toMatchObject([
      { controller: "operator", presumed: { facts: { holder: "other-replica" } } },
    ]);
  });

  test("the same, from before the start, where only an event ties the Lease to its controller", async () => {
    const cluster = new ScriptedCluster(operator());
    cluster.put(lease("other-replica", { seconds: 3600 }));
    const involvedObject = { kind: "Lease", namespace: "ops", name: "a1b2c3.example.com" };
    cluster.put(
      make("v1", "Event", "ops/e", { reason: "LeaderElection", message: `${LEADER} stopped leading`, involvedObject }),
    );
    await (await cluster.start()).pass(45);
    expect(cluster.intake.entries).toMatchObject([{ controller: "operator" }]);
  });

  test("an expired Lease of a controller with no ready replica", async () => {
    const cluster = new ScriptedCluster(operator(2, 0));
    cluster.put(lease(LEADER, { renewedAt: Date.parse(at(-3000)) }));
    await (await cluster.start()).pass(45);
    expect(cluster.intake.entries).toHaveLength(1);
  });
});

describe("is not reported", () => {
  test("a Lease that is renewed by a clock which is a day behind", async () => {
    const cluster = await withLeader();
    await renew(cluster, 300, () => lease(LEADER, { renewedAt: Date.now() - 86_400_000 }));
    expect(cluster.intake.entries).toEqual([]);
  });

  test("a failover, which is marked", async () => {
    const cluster = await withLeader();
    cluster.delete(pod);
    await cluster.pass(20);
    await renew(cluster, 120, () => lease(STANDBY));
    expect(cluster.intake.entries).toEqual([]);
    expect(cluster.intake.marks.filter(({ type }) => type === "leader").at(-1)).toMatchObject({
      title: "operator-7c9d8f6b5-m9zpw took the Lease a1b2c3.example.com",
      workload: { namespace: "ops", name: "operator" },
    });
  });

  test.each<[string, (cluster: ScriptedCluster) => void]>([
    ["released", (cluster) => cluster.put(lease(""))],
    [
      "left by an uninstalled controller",
      (cluster) => [operator(), replicaSet, pod].map((item) => cluster.delete(item)),
    ],
    ["left by a controller that is scaled to zero", (cluster) => cluster.put(operator(0))],
    ["held for long by a live pod", (cluster) => cluster.put(lease(LEADER, { seconds: 3600 }))],
  ])("a Lease that is %s", async (_, change) => {
    const cluster = await withLeader();
    change(cluster);
    await cluster.pass(600);
    expect(cluster.intake.entries).toEqual([]);
  });

  test("the Lease of a controller's earlier version, seen live or found later", async () => {
    const cluster = await withLeader();
    cluster.delete(pod);
    cluster.put(lease(LEADER, { path: "ops/ancient", renewedAt: Date.parse(at(-9000)) }));
    await renew(cluster, 300, () => lease(STANDBY, { path: "ops/v2-leader" }));
    expect(cluster.intake.entries).toEqual([]);
  });

  test("a node's Lease", async () => {
    const cluster = await new ScriptedCluster(operator(), pod).start();
    cluster.put(lease(POD, { path: "kube-node-lease/n1" }));
    await cluster.pass(600);
    expect(cluster.intake.entries).toEqual([]);
  });

  test("a Lease whose renewals our watch misses", async () => {
    const cluster = await withLeader();
    for (let round = 0; round < 100; round++) {
      cluster.put(lease(LEADER), { unheard: true });
      await cluster.pass(2);
    }
    expect(cluster.intake.entries).toEqual([]);
  });

  test.each([35, 50, 59, 200])("a Lease that is taken again 25 s after an API outage of %i s", async (seconds) => {
    const cluster = await withLeader();
    cluster.outage = true;
    await cluster.pass(seconds);
    cluster.outage = false;
    await cluster.pass(25);
    await renew(cluster, 60, () => lease(STANDBY));
    expect(cluster.intake.entries).toEqual([]);
  });
});
