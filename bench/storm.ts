import { setTimeout as sleep } from "node:timers/promises";
import { followStage, missingSettings, openStage } from "./cluster";
import { cpuOf, type Figures, failuresIn, memoryOf, millisOf, spread, until } from "./measure";

const PER_SECOND = 5000;
const SECONDS = 60;
const BURSTS_PER_SECOND = 20;

/** 5,000 failures a second on 1,000 objects in 20 incidents, while a client keeps asking for the overview. */
export async function storm(): Promise<Figures> {
  const stage = await openStage("storm");
  const print = await stage.runPrinter("storm");
  const retrace = await followStage(stage, 1);
  // Objects that fail this fast are in a hot loop too, whose passes are counted by themselves.
  const stored = (): Promise<number> => failuresIn(retrace, `namespace=${stage.namespace}&cause=dependency-missing`);
  const samples: number[] = [];
  const cpuBefore = cpuOf(retrace);
  const startedAt = performance.now();
  let written = 0;

  const write = async (): Promise<void> => {
    for (let burst = 1; burst <= SECONDS * BURSTS_PER_SECOND; burst += 1) {
      const line = (): string => missingSettings(stage.namespace, `settings-${written % 20}`, written++);
      print(Array.from({ length: PER_SECOND / BURSTS_PER_SECOND }, line).join(""));
      await sleep(Math.max(0, startedAt + (burst * 1000) / BURSTS_PER_SECOND - performance.now()));
    }
  };
  const ask = async (): Promise<void> => {
    while (written < PER_SECOND * SECONDS) {
      for (const path of ["incidents", "overview"]) samples.push(await millisOf(() => retrace.get(`/api/v1/${path}`)));
      await sleep(200);
    }
  };
  await Promise.all([write(), ask()]);
  const seconds = (performance.now() - startedAt) / 1000;
  const behind = await millisOf(() => until("the last failure", async () => (await stored()) >= written));

  const figures = {
    written: `${written} failures in ${seconds.toFixed(1)} s`,
    stored: `${await stored()}, the last ${(behind / 1000).toFixed(1)} s after it was written`,
    "API during the storm": spread(samples),
    Retrace: `${(cpuOf(retrace) - cpuBefore).toFixed(1)} s CPU, ${memoryOf(retrace, "VmHWM")} MiB at most`,
  };
  await Promise.all([retrace.stop(), stage.clear()]);
  return figures;
}
