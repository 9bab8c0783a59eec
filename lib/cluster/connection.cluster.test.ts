import { once } from "node:events";
import { createServer } from "node:http";
import { connect as dial } from "node:net";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { lab, labSkipReason } from "@/e2e/support/lab";
import { builtInResource } from "@/lib/kube/kinds";
import { connect } from "./connection";
import { followControllers } from "./controller-logs";
import { MemoryIntake } from "./fixtures/memory-intake";
import { loadTargets } from "./kubeconfig";
import { createWatch } from "./watch";

const skipReason = labSkipReason();
const namespace = `connection-${Date.now().toString(36)}`;
const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 200 });
const kubectl = (command) => lab.kubectl(["-n", namespace, ...command.split(" ")]);

function open({ kubeconfig = lab.kubeconfig, cluster = {}, user = {} } = {}) {
  const [target] = loadTargets({ kubeconfig }).targets;
  const connection = connect({
    ...target,
    cluster: { ...target.cluster, ...cluster },
    user: { ...target.user, ...user },
  });
  onTestFinished(() => connection.close());
  return connection;
}

function follow(connection, options = {}) {
  const intake = new MemoryIntake();
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const { namespaces = [] } = options;
  const watch = createWatch(connection, { namespaces, intake });
  void followControllers(connection, intake, {
    watch,
    namespaces,
    since: 0,
    follow: true,
    signal: stop.signal,
    ...options,
  });
  return intake;
}

const pod = (name, script, serviceAccountName = "reader") => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { namespace, name, labels: { app: name } },
  spec: {
    hostNetwork: true,
    serviceAccountName,
    terminationGracePeriodSeconds: 0,
    containers: [{ name: "main", image: "lab/busybox", imagePullPolicy: "Never", command: ["sh", "-c", script] }],
  },
});

describe.skipIf(skipReason)(skipReason ?? "on a real cluster", () => {
  beforeAll(async () => {
    const account = (name) => ({ apiVersion: "v1", kind: "ServiceAccount", metadata: { namespace, name } });
    const talker = (name, account) => pod(name, `echo I am ${name}; sleep 600`, account);
    await lab.apply([
      { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } },
      ...["reader", "widgets"].map(account),
      ...[talker("elected"), talker("entitled", "widgets"), talker("chosen")],
      pod("crashing-operator", "echo run $(cat /proc/sys/kernel/random/uuid); sleep 1; exit 3"),
    ]);
  });

  afterAll(async () => {
    await kubectl(
      `delete namespace/${namespace} clusterrolebinding/${namespace} clusterrole/${namespace} --wait=false --ignore-not-found`,
    );
  });

  test("the reader tells found, absent and unreadable apart", async () => {
    const { reader } = open();
    expect(await reader.resolve({ kind: "DEPLOY" })).toMatchObject({ value: { group: "apps", plural: "deployments" } });
    expect(await reader.resolve({ kind: "Event" })).toMatchObject({ value: { group: "" } });
    expect(await reader.get({ kind: "ns", namespace: "ignored", name: namespace })).toMatchObject({
      value: { kind: "Namespace" },
    });
    expect(await reader.list({ kind: "Pod" }, { namespace, limit: 2 })).toMatchObject({
      value: [{ kind: "Pod" }, { kind: "Pod" }],
    });
    for (const ref of [
      { kind: "Pod", name: "nobody" },
      { kind: "Gizmo", name: "a" },
      { kind: "Pod", name: "../secrets/a" },
    ])
      expect(await reader.get({ namespace, ...ref })).toEqual({ state: "absent" });

    const stranger = open({ user: { as: "stranger" } });
    expect(await stranger.reader.list({ kind: "Pod" })).toMatchObject({
      state: "unreadable",
      reason: expect.stringContaining("stranger"),
    });
    expect(await stranger.identify()).toBe(stranger.target.server);
  });

  test("what is watched is asked for once, and again only when it has changed", async () => {
    const connection = open();
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    await new Promise((synced) => {
      const watch = createWatch(connection, { namespaces: [namespace], intake: new MemoryIntake() });
      const options = { signal: stop.signal, metadataOnly: true };
      watch(builtInResource("ServiceAccount"), { upsert() {}, remove() {}, synced }, options);
    });
    const requests = vi.spyOn(connection.transport, "json");
    const kind = { kind: "ServiceAccount" };
    const look = async () => {
      const one = await connection.reader.get({ ...kind, namespace, name: "cached" });
      const all = await connection.reader.list(kind, { namespace, labelSelector: "step" });
      return [one.value?.metadata.labels?.step ?? one.state, all.value.length];
    };
    const expectSettledAt = async (expected) => {
      await eventually(async () => expect(await look()).toEqual(expected));
      await eventually(async () => {
        requests.mockClear();
        expect([await look(), requests.mock.calls]).toEqual([expected, []]);
      });
    };

    await expectSettledAt(["absent", 0]);
    await kubectl("create serviceaccount cached");
    await kubectl("label serviceaccount cached step=one");
    await expectSettledAt(["one", 1]);
    await kubectl("delete serviceaccount cached");
    await expectSettledAt(["absent", 0]);
  });

  test("reviews answer for other users", async () => {
    const { reader } = open();
    const question = { user: "ana", verb: "get", group: "", resource: "pods", subresource: "log", namespace };
    expect(await reader.reviewAccess({ ...question, groups: [] })).toMatchObject({ value: { allowed: false } });
    expect(await reader.reviewAccess({ ...question, groups: ["system:masters"] })).toMatchObject({
      value: { allowed: true },
    });
    const token = (await kubectl("create token reader")).trim();
    expect(await reader.reviewToken(token)).toMatchObject({
      value: {
        user: `system:serviceaccount:${namespace}:reader`,
        uid: expect.any(String),
        extra: { "authentication.kubernetes.io/credential-id": [expect.any(String)] },
      },
    });
    const { value: who } = await reader.reviewToken(token);
    expect(await reader.reviewAccess({ ...question, ...who })).toMatchObject({ state: "found" });
    expect(await reader.reviewToken("nonsense")).toEqual({ state: "absent" });
  });

  test("proxy-url and tls-server-name are honoured", async () => {
    const tunnels = [];
    const proxy = createServer().on("connect", ({ url }, socket) => {
      tunnels.push(url);
      const upstream = dial(lab.port, "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
      for (const end of [socket, upstream]) end.on("error", () => {});
      socket.pipe(upstream).pipe(socket);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    const proxyUrl = `http://127.0.0.1:${proxy.address().port}`;

    const proxied = open({ cluster: { proxyUrl, tlsServerName: "localhost" } });
    const uid = await kubectl("get namespace kube-system -o jsonpath={.metadata.uid}");
    expect([await proxied.identify(), await proxied.identify(), tunnels]).toEqual([
      uid,
      uid,
      [`127.0.0.1:${lab.port}`],
    ]);
    await expect(open({ cluster: { proxyUrl, tlsServerName: "other.test" } }).identify()).rejects.toThrow(
      /for another name/,
    );
  });

  test("controllers are noticed as Leases, bindings and labels appear", async () => {
    const intake = follow(open(), { namespaces: [namespace], selector: "follow in (me)" });
    await eventually(() => expect(intake.controllers.get("kube-system/kube-controller-manager")).toBeDefined());
    const names = ["chosen", "elected", "entitled"];
    const foundBy = () => names.map((name) => intake.controllers.get(`${namespace}/${name}`)?.foundBy);
    expect(foundBy()).toEqual([undefined, undefined, undefined]);

    const rbac = { apiVersion: "rbac.authorization.k8s.io/v1", metadata: { namespace, name: "widgets" } };
    await lab.apply([
      {
        apiVersion: "coordination.k8s.io/v1",
        kind: "Lease",
        metadata: { namespace, name: "lock" },
        spec: { holderIdentity: "elected_1" },
      },
      { ...rbac, kind: "Role", rules: [{ apiGroups: ["example.com"], resources: ["widgets"], verbs: ["watch"] }] },
      {
        ...rbac,
        kind: "RoleBinding",
        roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "Role", name: "widgets" },
        subjects: [{ kind: "ServiceAccount", name: "widgets" }],
      },
    ]);
    await kubectl("label pod chosen follow=me");
    await eventually(() => expect(intake.lines).toEqual(expect.arrayContaining(names.map((name) => `I am ${name}`))));
    expect(foundBy()).toEqual([
      ["matches -l follow in (me)"],
      [`elects a leader with Lease ${namespace}/lock`],
      ["has rights over example.com"],
    ]);
    expect(intake.controllers.get(`${namespace}/elected`).replicas).toMatchObject([{ leader: true }]);

    await eventually(() =>
      expect(intake.entries).toContainEqual(expect.objectContaining({ controller: "crashing-operator" })),
    );
    const runs = intake.lines.filter((line) => line.startsWith("run "));
    expect(runs).toEqual([...new Set(runs)]);
    expect(runs).not.toEqual([]);
  });

  test("a readable namespace is found among the listable ones, and wider rights are noticed", async () => {
    const account = `--serviceaccount=${namespace}:reader`;
    await kubectl(`create rolebinding view --clusterrole=view ${account}`);
    await kubectl(`create clusterrole ${namespace} --verb=list --resource=namespaces`);
    await kubectl(`create clusterrolebinding ${namespace} --clusterrole=${namespace} ${account}`);
    const intake = follow(open({ kubeconfig: await lab.kubeconfigFor(`${namespace}/reader`) }));
    const pods = () => intake.sources.get("watch/pods (to find controllers)");
    await eventually(() => expect([...intake.controllers.keys()]).toEqual([`${namespace}/crashing-operator`]));
    expect(pods().detail).toContain(`those outside ${namespace} are hidden`);

    const widened = [
      { op: "add", path: "/rules/-", value: { apiGroups: [""], resources: ["pods"], verbs: ["list", "watch"] } },
    ];
    await kubectl(`patch clusterrole ${namespace} --type=json -p ${JSON.stringify(widened)}`);
    await eventually(() =>
      expect(intake.logs).toContainEqual(expect.objectContaining({ namespace: "kube-system", state: "forbidden" })),
    );
    expect(pods().detail).toBeUndefined();
  });
});
