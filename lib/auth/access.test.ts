import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { createClassifier } from "@/lib/causes/classifier";
import { parseLine } from "@/lib/parsing/parse-line";
import { visibleIncidents } from "@/lib/queries/viewer-store";
import { createAccess } from "./access";
import { Reviewer } from "./reviewer";

const ALICE = { name: "alice", groups: [] };
const SERVED = [
  { group: "", kind: "Pod", plural: "pods", namespaced: true, shortNames: [] },
  { group: "", kind: "Node", plural: "nodes", namespaced: false, shortNames: [] },
  { group: "", kind: "Namespace", plural: "namespaces", namespaced: false, shortNames: [] },
  { group: "apps", kind: "Deployment", plural: "deployments", namespaced: true, shortNames: [] },
];
const CONTROLLER = { namespace: "operators", pod: "operator-1" };

/** A cluster that can go silent, or change its mind, at a chosen moment. The real one is in e2e/cluster/team-access. */
async function setUp(allows = ({ namespace }) => namespace === "shop", identity = ALICE) {
  const cluster = { allows, silent: false, reviews: 0, problem: undefined, identity };
  const answer = (value) => (cluster.silent ? new Promise(() => {}) : Promise.resolve({ state: "found", value }));
  const reader = {
    resources: () => answer(SERVED),
    reviewAccess(question) {
      cluster.reviews += 1;
      return answer({ allowed: cluster.allows(question) });
    },
  };
  const reviewers = ["east", "west"].map(
    (name) => new Reviewer({ name, identify: async () => name, reader }, (problem) => (cluster.problem = problem)),
  );
  await Promise.all(reviewers.map(({ started }) => started));
  cluster.reviews = 0;
  const typeOf = (scope) => ({ files: "files", demo: "recording" })[scope] ?? "cluster";
  const realm = { reviewers, admins: { users: ["root"], groups: [] }, typeOf };
  return { cluster, visit: () => createAccess(identity, realm, async () => cluster.identity) };
}

function resource(key, namespace, count = 1) {
  const time = 1000 * (key + 1);
  return {
    ...{ key, count, firstSeen: time, lastSeen: time, tally: { log: count }, activity: [[time, time, count]] },
    ref: { kind: "Deployment", namespace, name: `${namespace}-web` },
    streak: { since: time, count },
    summary: `denied in ${namespace}`,
    facts: { variant: "rbac", targetNamespace: namespace },
  };
}

function incident(resources, more = {}) {
  const { summary = "denied", facts = {} } = resources.at(-1) ?? {};
  return {
    ...{ id: "1", fingerprint: "v1", scope: "east", cause: "forbidden", title: summary, summary, facts, resources },
    culprit: { type: "User", name: "operator" },
    chain: [summary],
    template: summary,
    permissions: resources.map(({ ref }) => ({
      subject: "operator",
      verb: "get",
      resource: "pods",
      namespace: ref.namespace,
    })),
    controllers: [],
    origins: [],
    count: 99,
    tally: { log: 99 },
    activity: [[0, 9000, 99]],
    streak: { since: null, count: 0 },
    ...more,
  };
}

function diagnosis(text, read) {
  const notes = { 0: { managedBy: "Helm" }, 1: { managedBy: text } };
  const links = [{ namespace: text, name: "x" }];
  const resources = [{ key: 1, state: "failing", ref: links[0] }];
  const proof = { evidence: { text }, notes };
  return {
    at: 0,
    verdict: "present",
    checks: [{ detail: text }],
    proof,
    resources,
    waitsFor: links,
    provides: links,
    read,
  };
}

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] }));
afterEach(() => void vi.useRealTimers());

describe("narrow", () => {
  it("gives the very record when all of it is visible, and null when none is", async () => {
    const access = (await setUp()).visit();
    const own = incident([resource(0, "shop")], { diagnosis: diagnosis("shop", [{ kind: "Pod", namespace: "shop" }]) });
    expect(await access.narrow(own)).toBe(own);
    expect(await access.narrow(incident([resource(0, "bank")]))).toBeNull();
  });

  it("rebuilds a shared incident without a trace of the rest, and leaves the result alone", async () => {
    const access = (await setUp()).visit();
    const shared = incident([resource(0, "shop", 3), resource(1, "bank", 7)], {
      origins: [{ namespace: "bank", pod: "operator" }],
      controllers: ["deployment-controller", "bank-operator"],
      diagnosis: diagnosis("bank", []),
      addedLater: "bank",
    });
    const visible = await access.narrow(shared);
    expect(JSON.stringify(visible)).not.toContain("bank");
    expect(visible).toMatchObject({
      count: 3,
      tally: { log: 3 },
      activity: [[1000, 1000, 3]],
      lastSeen: 1000,
      partial: true,
    });
    expect(visible.diagnosis).toMatchObject({ verdict: "present", proof: { notes: { 0: { managedBy: "Helm" } } } });
    expect(await access.narrow(visible)).toBe(visible);
    expect(await access.narrow(shared)).toBe(visible);
  });

  it("leaves a symptom a root of its own for whoever may not see what it waits for", async () => {
    const failing = { disposition: "failure", lastSeen: 9000, firstSeen: 0 };
    const root = incident([resource(0, "bank")], { ...failing, id: "root" });
    const symptom = incident([resource(1, "shop")], {
      ...{ ...failing, id: "symptom", cause: "dependency-missing" },
      culprit: { type: "Deployment", namespace: "bank", name: "bank-web" },
    });
    const rootsFor = async (allows) => {
      const access = (await setUp(allows)).visit();
      const index = { byScope: new Map([["east", [root, symptom]]]), mutes: new Map() };
      return (await visibleIncidents({ index, access, now: 9000 })).map(({ record, root }) => [record.id, root?.id]);
    };
    expect(await rootsFor(() => true)).toContainEqual(["symptom", "root"]);
    expect(await rootsFor(({ namespace }) => namespace === "shop")).toEqual([["symptom", undefined]]);
  });

  it("narrows a whole scope as it does each incident, whatever changes between two requests", async () => {
    const { cluster, visit } = await setUp();
    let records = [["shop"], ["bank"], ["shop", "bank"]].map((namespaces, id) =>
      incident(
        namespaces.map((namespace, key) => resource(key, namespace)),
        { id },
      ),
    );
    const visibleIds = async () => {
      const visible = await visit().narrowAll("east", records);
      expect(visible).toEqual((await Promise.all(records.map(visit().narrow))).filter(Boolean));
      return visible.map(({ id }) => id);
    };
    expect(await visibleIds()).toEqual([0, 2]);
    records = records.with(1, incident([resource(0, "bank"), resource(1, "shop")], { id: 1 }));
    expect(await visibleIds()).toEqual([0, 1, 2]);
    cluster.allows = ({ namespace }) => namespace === "bank";
    await vi.advanceTimersByTimeAsync(31_000);
    expect(await visibleIds()).toEqual([1, 2]);
    const namesake = (await setUp(() => false)).visit();
    expect(await namesake.narrowAll("east", records)).toEqual([]);
  });

  it("keeps only the denials that a visible resource ran into, wherever the others were", async () => {
    const denied = (key, namespace, what, where) => {
      const text = `${what} is forbidden: User "operator" cannot get resource "${what}" in API group "" ${where}`;
      const { summary, facts, permissions } = createClassifier().classify(
        parseLine(`E0504 10:00:00.000000 1 sync.go:1] ${text}`),
      );
      return { ...resource(key, namespace), summary, facts, permissions };
    };
    const resources = [
      denied(0, "shop", "configmaps", 'in the namespace "common"'),
      denied(1, "bank", "secrets", 'in the namespace "common"'),
      denied(2, "bank", "nodes", "at the cluster scope"),
      denied(3, "bank", "services", 'in the namespace "shop"'),
    ];
    const shared = incident(resources, { permissions: resources.flatMap(({ permissions }) => permissions) });
    const { permissions, title } = await (await setUp()).visit().narrow(shared);
    expect(permissions).toEqual(resources[0].permissions);
    expect(title).toBe("User operator may not get configmaps.");
  });

  it.each([[[{ kind: "Pod", namespace: "bank" }]], [undefined]])("hides checks that read %j", async (read) => {
    const own = incident([resource(0, "shop")], { diagnosis: diagnosis("bank", read) });
    const visible = await (await setUp()).visit().narrow(own);
    expect(JSON.stringify(visible)).not.toContain("bank");
    expect(visible.partial).toBeUndefined();
  });

  it("takes pods/log for failures that name no object", async () => {
    const unattributed = { origins: [CONTROLLER], streak: { since: 0, count: 5 }, summary: "cannot list in bank" };
    const [alone, mixed] = [incident([], unattributed), incident([resource(0, "shop")], unattributed)];
    const tenant = (await setUp()).visit();
    expect(await tenant.narrow(alone)).toBeNull();
    expect(await tenant.narrow(mixed)).toMatchObject({ count: 1, summary: "denied in shop", origins: [] });
    const owner = (
      await setUp(({ namespace, subresource }) => namespace === "operators" && subresource === "log")
    ).visit();
    expect(await owner.narrow(alone)).toBe(alone);
  });
});

describe("reviews", () => {
  const pod = { kind: "Pod", namespace: "shop", name: "web" };

  it("are by kind, and a cluster-scoped kind is never in a namespace, but for a Namespace", async () => {
    const access = (
      await setUp(({ namespace, resource }) => namespace === "shop" && resource !== "deployments")
    ).visit();
    const refs = [pod, { ...pod, kind: undefined }, { kind: "Namespace", name: "shop" }];
    const hidden = [
      { ...pod, kind: "Deployment" },
      { ...pod, kind: "Node" },
      { kind: "Namespace", name: "bank" },
      { name: "x" },
    ];
    for (const ref of refs) expect(await access.canRead("east", ref)).toBe(true);
    for (const ref of hidden) expect(await access.canRead("east", ref)).toBe(false);
  });

  it("grow with namespaces and not with incidents", async () => {
    const records = Array.from({ length: 5000 }, (_, index) =>
      incident([resource(0, index % 50 ? `n${index % 50}` : "shop")]),
    );
    const [tenant, admin] = [await setUp(), await setUp(() => true)];
    const count = async (access) => (await Promise.all(records.map(access.narrow))).filter(Boolean).length;
    expect(await Promise.all([tenant.visit(), tenant.visit(), admin.visit()].map(count))).toEqual([100, 100, 5000]);
    expect([tenant.cluster.reviews, admin.cluster.reviews]).toEqual([52, 2]);
  });

  it("reach an open stream within 35 s of a revocation, and 5 s of a sign-out", async () => {
    const [revoked, signedOut] = [await setUp(), await setUp()];
    const streams = [revoked.visit(), signedOut.visit()];
    const ask = () => Promise.all(streams.map((access) => access.canRead("east", pod)));
    expect(await ask()).toEqual([true, true]);
    revoked.cluster.allows = () => false;
    signedOut.cluster.identity = undefined;
    await vi.advanceTimersByTimeAsync(5001);
    expect(await ask()).toEqual([true, false]);
    await vi.advanceTimersByTimeAsync(25_000);
    expect(await ask()).toEqual([false, false]);
  });

  it("fail closed when the cluster goes silent, wait for it only once, and recover", async () => {
    const { cluster, visit } = await setUp(() => true);
    cluster.silent = true;
    const first = visit().canRead("east", pod);
    await vi.advanceTimersByTimeAsync(4000);
    expect(await first).toBe(false);
    expect(await visit().canReadLogs("east", CONTROLLER)).toBe(false);
    expect(cluster.problem).toContain("no answer in 4 s");
    cluster.silent = false;
    await vi.advanceTimersByTimeAsync(1000);
    expect(await visit().canRead("east", pod)).toBe(true);
    expect(cluster.problem).toBeUndefined();
  });

  it.each([
    [ALICE, ["east", "west", "demo"]],
    [{ name: "root", groups: [] }, ["east", "west", "demo", "files"]],
    [{ name: "root", groups: [], onlyIn: "east" }, ["east"]],
  ])("let %j into %j", async (identity, expected) => {
    const access = (await setUp(() => true, identity)).visit();
    const scopes = ["east", "west", "unreviewed", "demo", "files"];
    const answers = await Promise.all(scopes.map((scope) => access.canRead(scope, pod)));
    expect(scopes.filter((_, index) => answers[index])).toEqual(expected);
    expect(access.isAdmin).toBe(expected.includes("files"));
  });
});

it("lets an authorizer narrow a token by its extra fields", async () => {
  const reader = {
    reviewToken: async (scope) => ({ state: "found", value: { user: "ana", groups: [], extra: { scopes: [scope] } } }),
    reviewAccess: async ({ extra }) => ({ state: "found", value: { allowed: extra?.scopes[0] !== "user:info" } }),
  };
  const reviewer = new Reviewer({ name: "east", identify: async () => "east", reader }, () => {});
  await reviewer.started;
  const mayList = async (token) => reviewer.permits(await reviewer.whoIs(token))({ verb: "list", resource: "pods" });
  expect([await mayList("user:full"), await mayList("user:info")]).toEqual([true, false]);
  reviewer.stop();
});
