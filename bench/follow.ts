import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lab } from "../e2e/support/lab";
import { followStage, openStage } from "./cluster";
import { writeLog } from "./logs";
import { cpuOf, type Figures, failuresIn, memoryOf, until } from "./measure";
import { ensurePeers } from "./tools";

const LINES = 500_000;
const FAILURES = LINES / 20;
const CONTROLLERS = "controller=widget,gadget,bucket,database,route";

/** Retrace and stern follow the same pod at the same time. Each is charged from the first line to its last. */
export async function follow(): Promise<Figures> {
  ensurePeers();
  const stage = await openStage("follow");
  copyFileSync(await writeLog({ lines: LINES, failEvery: 20 }), join(stage.folder, "log"));
  await stage.runPod("busy", "echo ready; until [ -e /data/go ]; do sleep 1; done; cat /data/log; sleep 86400");
  const retrace = await followStage(stage, 1);

  const stern = spawn("stern", ["-n", stage.namespace, "busy", "-o", "raw"], {
    env: { ...process.env, ...lab.env },
    stdio: ["ignore", "pipe", "ignore"],
  });
  await once(stern.stdout, "data");
  let sternLines = 0;
  stern.stdout.on("data", (chunk: Buffer) => {
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) sternLines += 1;
  });
  const peer = { pid: stern.pid as number };
  const before = { retrace: cpuOf(retrace), stern: cpuOf(peer) };

  writeFileSync(join(stage.folder, "go"), "");
  await until("stern's last line", async () => sternLines >= LINES);
  const sternCpu = cpuOf(peer) - before.stern;
  await until("the last failure", async () => (await failuresIn(retrace, CONTROLLERS)) >= FAILURES);
  const retraceCpu = cpuOf(retrace) - before.retrace;
  // Long enough for a line that is counted twice to show.
  await sleep(3000);

  const figures = {
    "Retrace, 500,000 lines": `${retraceCpu.toFixed(2)} s CPU, ${memoryOf(retrace, "VmHWM")} MiB, ${await failuresIn(retrace, CONTROLLERS)} of ${FAILURES} failures stored`,
    "stern -o raw": `${sternCpu.toFixed(2)} s CPU, ${memoryOf(peer, "VmHWM")} MiB`,
    "Retrace / stern": (retraceCpu / sternCpu).toFixed(2),
  };
  stern.kill();
  await Promise.all([retrace.stop(), stage.clear()]);
  return figures;
}
