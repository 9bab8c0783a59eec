import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { lab } from "../e2e/support/lab";
import { type Retrace, startRetrace } from "../e2e/support/retrace";
import { followStage, openStage } from "./cluster";
import { cpuOf, type Figures, memoryOf, until } from "./measure";
import { startStandIn } from "./stand-in";

const PODS = 20;
const CONTAINERS_PER_POD = 10;
const OBJECTS = 10_000;
const LARGE = { pods: 1000, containers: ["manager", "webhook"], objects: 50_000 };
const MINUTES = Number(process.env.SOAK_MINUTES ?? 20);

const DEFINITION = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "crates.bench.example.com" },
  spec: {
    group: "bench.example.com",
    scope: "Namespaced",
    names: { kind: "Crate", plural: "crates" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
      },
    ],
  },
};

function crate(namespace: string, number: number): object {
  return {
    apiVersion: "bench.example.com/v1",
    kind: "Crate",
    metadata: { namespace, name: `crate-${number}`, labels: { app: `app-${number % 50}` } },
    spec: {
      image: `registry.example.com/app:${number}`,
      replicas: 2,
      env: Array.from({ length: 8 }, (_, index) => ({ name: `SETTING_${index}`, value: "on" })),
    },
    status: {
      conditions: [{ type: "Ready", status: "True", reason: "UpToDate", lastTransitionTime: "2026-05-04T00:00:00Z" }],
    },
  };
}

/** 200 containers that each print a line a minute, and 10,000 healthy custom resources. */
export async function soak(): Promise<Figures> {
  const stage = await openStage("soak");
  await lab.apply(DEFINITION);
  await lab.kubectl(["wait", "--for=condition=Established", `crd/${DEFINITION.metadata.name}`]);
  const script = `while :; do echo '{"level":"info","msg":"Nothing to do"}'; sleep 60; done`;
  const batches = Array.from({ length: 10 }, (_, batch) =>
    Array.from({ length: OBJECTS / 10 }, (_, index) => crate(stage.namespace, (batch * OBJECTS) / 10 + index)),
  );
  const create = (items: object[]): Promise<string> =>
    lab.kubectl(["create", "--validate=false", "-f", "-"], JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  await Promise.all(batches.map(create));
  await Promise.all(Array.from({ length: PODS }, (_, pod) => stage.runPod(`quiet-${pod}`, script, CONTAINERS_PER_POD)));

  const retrace = await followStage(stage, PODS * CONTAINERS_PER_POD);
  const figures = await watchIdle(retrace, `Crate/${stage.namespace}/crate-${OBJECTS - 1}`);
  await Promise.all([retrace.stop(), stage.clear()]);
  return figures;
}

/** As the soak, with 2,000 containers and 50,000 custom resources, from a stand-in server. */
export async function large(): Promise<Figures> {
  const stored = (object, number: number) => {
    const creationTimestamp = "2026-05-04T00:00:00Z";
    return {
      ...object,
      metadata: { ...object.metadata, uid: randomUUID(), resourceVersion: `${number}`, creationTimestamp },
    };
  };
  const pods = Array.from({ length: LARGE.pods }, (_, number) =>
    stored(controllerPod(`team-${number % 100}`, number), number),
  );
  const crates = Array.from({ length: LARGE.objects }, (_, number) =>
    stored(crate(`team-${number % 100}`, number), number),
  );
  const server = await startStandIn([
    { group: "", kind: "Pod", plural: "pods", objects: pods },
    { group: DEFINITION.spec.group, kind: "Crate", plural: "crates", objects: crates },
  ]);
  const startedAt = Date.now();
  const retrace = await startRetrace(["--kubeconfig", server.kubeconfig]);
  await until("the streams", async () => {
    const { sources } = await retrace.get("/api/v1/sources");
    const followed = sources.filter(({ type, state }) => type === "log" && state === "streaming");
    return followed.length === LARGE.pods * LARGE.containers.length;
  });
  const [followingAt, requestsBefore] = [Date.now(), server.requests()];
  const figures = await watchIdle(retrace, `Crate/team-99/crate-${LARGE.objects - 1}`);
  await retrace.stop();
  server.close();
  return {
    "all logs followed after": `${Math.round((followingAt - startedAt) / 1000)} s`,
    ...figures,
    "requests a second": ((1000 * (server.requests() - requestsBefore)) / (Date.now() - followingAt)).toFixed(1),
  };
}

function controllerPod(namespace: string, number: number): object {
  const state = { running: { startedAt: "2026-05-04T00:00:00Z" } };
  return {
    metadata: { namespace, name: `quiet-${number}`, labels: { "control-plane": "controller-manager" } },
    spec: { containers: LARGE.containers.map((name) => ({ name, image: "example.com/quiet:1" })) },
    status: {
      phase: "Running",
      containerStatuses: LARGE.containers.map((name) => ({ name, ready: true, restartCount: 0, state })),
    },
  };
}

async function watchIdle(retrace: Retrace, lastObject: string): Promise<Figures> {
  await until("the objects", async () => (await fetch(`${retrace.url}/api/v1/resource?resource=${lastObject}`)).ok);
  await (await fetch(retrace.url)).text();
  await sleep(30_000);
  const cpuBefore = cpuOf(retrace);
  const memory = [memoryOf(retrace)];
  for (let minute = 0; minute < MINUTES; minute += 1) {
    await sleep(60_000);
    memory.push(memoryOf(retrace));
  }
  return {
    "MiB, each minute": memory.join(" "),
    "MiB at most": memoryOf(retrace, "VmHWM"),
    CPU: `${((100 * (cpuOf(retrace) - cpuBefore)) / (60 * MINUTES)).toFixed(1)}% of a core`,
  };
}
