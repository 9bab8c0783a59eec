import { describe, expect, it } from "vitest";
import { clusterOf } from "../fixtures/catalogue";
import { deployment, make, oven, podOf, rightsOf, secondsAgo } from "../fixtures/controllers";
import { FAILED_AT } from "../fixtures/incidents";
import { findControllerInCharge } from "./controller-in-charge";

const edited = oven("shop/big", { generation: 2, observed: 1 });

async function inCharge(objects, object = edited) {
  const found = await findControllerInCharge(clusterOf([object, ...objects.flat()]), object, { now: FAILED_AT });
  return found && { name: found.workload.metadata.name, basis: found.basis, idle: found.idle?.reason };
}

const withRights = (workload, ...rest) => [workload, ...rightsOf(workload, ...rest)];

describe("the controller in charge", () => {
  it("is proved by a role on the status, against a mere writer, an administrator and a namesake", async () => {
    const others = [
      withRights(deployment("cd/deployer"), "ovens"),
      withRights(deployment("cd/admin"), "*", "*"),
      deployment("shop/kiln-shop"),
    ];
    expect(await inCharge([...others, withRights(deployment("ops/baker"))])).toEqual({
      name: "baker",
      basis: "proved",
    });
  });

  it("is told from another with the same rights by the field manager of a sibling", async () => {
    const workloads = ["ops/core", "ops/baker-7f3a"].map((path) => withRights(deployment(path), "*"));
    const sibling = oven("shop/old", { observed: 1, manager: "baker" });
    expect(await inCharge([...workloads, sibling], oven("shop/new"))).toEqual({ name: "baker-7f3a", basis: "proved" });
  });

  it("is only inferred from a name, and unknown without one", async () => {
    expect(await inCharge([deployment("ops/kiln-operator")])).toEqual({ name: "kiln-operator", basis: "inferred" });
    expect(await inCharge([deployment("ops/manager")])).toBeUndefined();
  });

  it("may be a DaemonSet, unless a Deployment fits as well", async () => {
    const agent = withRights({ ...deployment("ops/agent", { ready: 0 }), kind: "DaemonSet" });
    expect(await inCharge([agent])).toEqual({ name: "agent", basis: "proved", idle: "not-ready" });
    expect(await inCharge([agent, withRights(deployment("ops/baker"))])).toMatchObject({ name: "baker" });
  });

  it("is the shard that selects the object", async () => {
    const shard = (name, selector) =>
      withRights(deployment(`ops/${name}`, { container: { args: [`--watch-label-selector=${selector}`] } }));
    const shards = [shard("main", "!shard"), shard("east", "shard in (a, b),tier!=free"), shard("west", "shard=c")];
    const names = [undefined, { shard: "b" }, { shard: "c" }].map(
      async (labels) => (await inCharge(shards, oven("shop/new", { labels }))).name,
    );
    expect(await Promise.all(names)).toEqual(["main", "east", "west"]);
  });

  it("of two equals is the stopped one for an object that waits, and otherwise the running one", async () => {
    const revisions = [withRights(deployment("ops/old", { replicas: 0 })), withRights(deployment("ops/new"))];
    expect(await inCharge(revisions)).toMatchObject({ name: "old", basis: "inferred" });
    expect(await inCharge(revisions, oven("shop/fine", { observed: 1 }))).toMatchObject({ name: "new" });
  });
});

describe("why it is idle", () => {
  const baker = (options) => deployment("ops/baker", options);
  const lease = (holderIdentity, age) =>
    make("coordination.k8s.io/v1", "Lease", "ops/0a1b2c3d.kiln.test", {
      spec: { holderIdentity, renewTime: secondsAgo(age), leaseDurationSeconds: 15 },
    });
  const own = "baker-5d8f7-x2x9z_1";
  const pod = podOf(baker());

  it.each([
    ["scaled-to-zero", baker({ replicas: 0 }), []],
    ["crashing", baker({ ready: 0 }), [podOf(baker(), { containerStatuses: [{ name: "main", restartCount: 4 }] })]],
    ["not-ready", baker({ ready: 0 }), [pod]],
    ["not-leader", baker(), [pod, lease("laptop_1", 2)]],
    ["not-leader", baker(), [pod, lease(own, 600)]],
    [undefined, baker(), [pod, lease(own, 2)]],
    [undefined, baker(), [pod, lease("laptop_1", 600)]],
    ["other-namespaces", baker({ container: { env: [{ name: "WATCH_NAMESPACE", value: "a,b" }] } }), []],
    ["other-namespaces", baker({ container: { args: ["--watch-namespaces", "a"] } }), []],
    ["other-namespaces", baker({ container: { args: ["--watch-all-namespaces=false"] } }), []],
    [undefined, baker({ container: { env: [{ name: "WATCH_NAMESPACE", value: "a, shop" }] } }), []],
    [undefined, baker({ container: { env: [{ name: "WATCH_NAMESPACE", value: "" }] } }), []],
    [undefined, baker({ container: { args: ["--namespace=ops"] } }), []],
  ])("is %s (%#)", async (reason, workload, more) => {
    expect(await inCharge([withRights(workload), more])).toEqual({ name: "baker", basis: "proved", idle: reason });
  });
});
