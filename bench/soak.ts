import { setTimeout as sleep } from "node:timers/promises";
import { lab } from "../e2e/support/lab";
import { followStage, openStage } from "./cluster";
import { cpuOf, type Figures, memoryOf, until } from "./measure";

const PODS = 20;
const CONTAINERS_PER_POD = 10;
const OBJECTS = 10_000;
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
  const lastObject = `${retrace.url}/api/v1/resource?resource=Crate/${stage.namespace}/crate-${OBJECTS - 1}`;
  await until("the objects", async () => (await fetch(lastObject)).ok);
  await (await fetch(retrace.url)).text();
  await sleep(30_000);
  const cpuBefore = cpuOf(retrace);
  const memory = [memoryOf(retrace)];
  for (let minute = 0; minute < MINUTES; minute += 1) {
    await sleep(60_000);
    memory.push(memoryOf(retrace));
  }

  const figures = {
    "MiB, each minute": memory.join(" "),
    "MiB at most": memoryOf(retrace, "VmHWM"),
    CPU: `${((100 * (cpuOf(retrace) - cpuBefore)) / (60 * MINUTES)).toFixed(1)}% of a core`,
  };
  await Promise.all([retrace.stop(), stage.clear()]);
  return figures;
}
