import { describe, expect, it } from "vitest";
import { failure, incidentOf } from "@/lib/diagnosis/fixtures/incidents";
import { condition, deployment, NOW, object, ownedBy, PODS, service, traceFirst, withReady } from "../fixtures/cluster";

const ingress = (port, { spec, ...rest } = {}) =>
  object("networking.k8s.io/v1", "Ingress", "front", {
    spec: { defaultBackend: { service: { name: "web", port } }, ...spec },
    ...rest,
  });

function serving(spec, ports = [{ port: 8080 }]) {
  const [front, slice] = service("web", "web", 1);
  return [
    { ...front, spec: { ...front.spec, ports: [{ name: "http", port: 80, targetPort: 8080 }], ...spec } },
    { ...slice, ports },
  ];
}

describe("a pod with no error", () => {
  const running = { ...PODS.ready.status, conditions: [condition("ContainersReady", "True")] };
  const gated = { phase: "Pending", conditions: [condition("PodScheduled", "False", "SchedulingGated", "blocked")] };

  it.each([
    [{ schedulingGates: [{ name: "example.com/queue" }] }, gated, "is held at the scheduling gate example.com/queue"],
    [{ schedulerName: "gang" }, { phase: "Pending" }, "has had no answer from the scheduler gang"],
    [
      { nodeName: "n1", readinessGates: [{ conditionType: "example.com/lb" }] },
      running,
      "is running, and waits for the readiness gate example.com/lb",
    ],
  ])("says what it waits for: %j", async (spec, status, summary) => {
    const { verdict, blocker } = await traceFirst(deployment("web", [{ spec, status }]));
    expect(verdict).toBe(`Deployment shop/web is held up by Pod shop/web-1-0, which ${summary}.`);
    expect(blocker.fixes[0].title).toContain(summary.split(" ").at(-1));
  });
});

describe("a StatefulSet's failing pod", () => {
  async function fixFor(revision, spec = {}) {
    const set = object("apps/v1", "StatefulSet", "db", { spec, status: { replicas: 1, updateRevision: "new" } });
    const metadata = { labels: { "controller-revision-hash": revision }, ...ownedBy(set) };
    return (await traceFirst([set, object("v1", "Pod", "db-0", { metadata, ...PODS.crashing })])).blocker.fixes[0];
  }

  it("has to be deleted once the template is mended", async () => {
    expect(await fixFor("old")).toMatchObject({
      risk: "destructive",
      commands: [expect.stringMatching(/>> backup-.* && kubectl -n shop delete pod\/db-0$/)],
    });
  });

  it.each([
    ["new", {}],
    ["old", { podManagementPolicy: "Parallel" }],
    ["old", { updateStrategy: { rollingUpdate: { partition: 1 } } }],
  ])("is left alone at the %s revision with %j", async (revision, spec) => {
    expect((await fixFor(revision, spec)).risk).toBe("safe");
  });
});

describe("a workload", () => {
  it("is not ready before minReadySeconds have passed", async () => {
    const readyWith = async (availableReplicas) => {
      const [top, ...rest] = deployment("web", [PODS.ready], { status: { availableReplicas } });
      return (await traceFirst([{ ...top, spec: { ...top.spec, minReadySeconds: 30 } }, ...rest])).ready;
    };
    expect([await readyWith(0), await readyWith(1)]).toEqual([false, true]);
  });

  it("says that it has no node, and not that it is ready", async () => {
    const agent = object("apps/v1", "DaemonSet", "agent", { status: { desiredNumberScheduled: 0 } });
    expect((await traceFirst([agent])).verdict).toBe("DaemonSet shop/agent has no node to run on.");
  });

  it("guesses no cause where its pods may not be read", async () => {
    const status = {
      conditions: [condition("Available", "False", "MinimumReplicasUnavailable", "It does not have enough.")],
    };
    const objects = deployment("web", [PODS.crashing], { status });
    const { verdict, blocker } = await traceFirst(objects, { forbidden: ["ReplicaSet"] });
    expect(verdict).toMatch(/0 of 1 pods ready.* Not all that it waits for could be read\.$/);
    expect(blocker.cause).toBeUndefined();
  });
});

describe("a Service", () => {
  it("is not ready while its pods lack the port that it names", async () => {
    const spec = { ports: [{ port: 80, targetPort: "web" }] };
    expect((await traceFirst(serving(spec))).ready).toBe(true);
    expect((await traceFirst([ingress({ number: 80 }), ...serving(spec, null)])).verdict).toMatch(
      /Service shop\/web, which sends to a port named web/,
    );
  });

  it("waits for its load balancer, which holds up no caller inside the cluster", async () => {
    const [front, slice] = serving({ type: "LoadBalancer" });
    const crashing = deployment("web", [PODS.ready, PODS.crashing]);
    expect((await traceFirst([front, slice, ...crashing])).path).toEqual(["Service web"]);
    expect((await traceFirst([ingress({ number: 80 }), front, slice])).ready).toBe(true);
    const status = { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } };
    expect((await traceFirst([{ ...front, status }, slice])).ready).toBe(true);
  });

  it("is judged by its pods where its endpoints cannot be read", async () => {
    const readyWith = async (pod) =>
      (await traceFirst([...serving(), ...deployment("web", [pod])], { forbidden: ["EndpointSlice"] })).ready;
    expect([await readyWith(PODS.ready), await readyWith(PODS.crashing)]).toEqual([true, false]);
  });
});

describe("an Ingress", () => {
  it.each([
    [{ number: 80 }, true],
    [{ name: "http" }, true],
    [{ number: 8080 }, true],
    [{ number: 443 }, false],
    [{ name: "https" }, false],
  ])("to port %j is ready: %s", async (port, ready) => {
    expect((await traceFirst([ingress(port), ...serving()])).ready).toBe(ready);
  });

  it.each([
    ["service not found", true],
    ["no endpoints found", true],
    ["secret shop/service-tls does not exist", false],
  ])("whose backend answers, after its router has logged %s, is ready: %s", async (error, ready) => {
    const ref = { kind: "Ingress", namespace: "shop", name: "front" };
    const records = [incidentOf(...[2, 1, 0].map((minutes) => failure(error, ref, { time: NOW - minutes * 60_000 })))];
    expect((await traceFirst([ingress({ number: 80 }), ...serving()], { records })).ready).toBe(ready);
  });

  it("needs its class only until a controller has given it an address", async () => {
    const readyWith = async (addresses) => {
      const fields = { spec: { ingressClassName: "edge" }, status: { loadBalancer: { ingress: addresses } } };
      return (await traceFirst([ingress({ number: 80 }, fields), ...serving()])).ready;
    };
    expect([await readyWith([]), await readyWith([{ ip: "192.0.2.1" }])]).toEqual([false, true]);
  });

  it("waits for the Certificate that it has asked for", async () => {
    const front = ingress(
      { number: 80 },
      { metadata: { annotations: { "cert-manager.io/issuer": "ca" } }, spec: { tls: [{ secretName: "tls" }] } },
    );
    const certificate = (name) =>
      object("cert-manager.io/v1", "Certificate", name, {
        spec: { secretName: name },
        ...withReady("False", "Failed"),
      });
    expect((await traceFirst([front, ...serving(), certificate("other")])).ready).toBe(true);
    expect((await traceFirst([front, ...serving(), certificate("tls")])).path.at(-1)).toBe("Certificate tls");
  });
});

it("a claim that is being deleted names the pod that keeps it", async () => {
  const metadata = { deletionTimestamp: "2026-05-04T10:00:00Z", finalizers: ["kubernetes.io/pvc-protection"] };
  const pod = { volumes: [{ name: "v", persistentVolumeClaim: { claimName: "data" } }] };
  const claim = object("v1", "PersistentVolumeClaim", "data", { metadata, status: { phase: "Bound" } });
  const { verdict, path } = await traceFirst([claim, ...deployment("web", [PODS.ready], { pod })]);
  expect(verdict).toContain("is in use by Pod web-1-0");
  expect(path).toEqual(["PersistentVolumeClaim data"]);
});

describe("a custom object with no trouble", () => {
  const available = (more) => ({ conditions: [condition("Available", "True")], ...more });

  it.each([
    ["Oven", {}, { phase: "Running" }, true],
    ["BakeRun", {}, { phase: "Running" }, false],
    ["BakeRun", {}, { phase: "Succeeded" }, true],
    ["Oven", { replicas: 3 }, available({ readyReplicas: 3, updatedReplicas: 3, observedGeneration: "2" }), true],
    ["Oven", { replicas: 3 }, available({ observedGeneration: "1" }), false],
    ["Oven", { replicas: 3 }, available({ observedGeneration: "7d9f8c" }), true],
    ["Oven", { replicas: 3 }, available({ readyReplicas: 2 }), false],
    ["Oven", { replicas: 3 }, available({ updatedReplicas: 1 }), false],
    ["Oven", { replicas: 3, updateStrategy: { partition: 2 } }, available({ updatedReplicas: 1 }), true],
  ])("%s with %j and %j is ready: %s", async (kind, spec, status, ready) => {
    const custom = object("kiln.example.com/v1", kind, "big", { metadata: { generation: 2 }, spec, status });
    expect((await traceFirst([custom])).ready).toBe(ready);
  });

  it("is ready without a status where no controller writes one", async () => {
    const charts = object("source.toolkit.fluxcd.io/v1", "HelmRepository", "charts", { spec: { type: "oci" } });
    expect((await traceFirst([charts])).ready).toBe(true);
  });
});
