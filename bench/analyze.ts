import { join } from "node:path";
import { ROOT, runRetrace, temporaryFolder } from "../e2e/support/retrace";
import { writeLog } from "./logs";
import { type Cost, type Figures, medianCosts, millisOf, spread } from "./measure";
import { ensurePeers } from "./tools";

const MILLION = { lines: 1e6, failEvery: 20, mixed: true };

export function retraceOn(file: string): string {
  return `"${process.execPath}" "${join(ROOT, "dist/retrace.js")}" analyze "${file}" --json`;
}

function describe({ cpu, peakMiB }: Cost, found: number): string {
  return `${cpu.toFixed(2)} s CPU, ${peakMiB} MiB, ${found} failures found`;
}

export function describeRetrace(cost: Cost): string {
  return describe(cost, JSON.parse(cost.output()).stats.failures);
}

/** Adds up the first column. */
function countedBy({ output }: Cost): number {
  return output()
    .split("\n")
    .reduce((total, line) => total + (Number.parseInt(line, 10) || 0), 0);
}

export async function startUp(): Promise<Figures> {
  const file = await writeLog({ lines: 20, failEvery: 20 });
  const samples: number[] = [];
  for (let run = 0; run < 20; run += 1) samples.push(await millisOf(() => runRetrace(["analyze", file])));
  return { "analyze, 20 lines, start to exit": spread(samples) };
}

export async function analyze(): Promise<Figures> {
  ensurePeers();
  const file = await writeLog(MILLION);
  const byJq = `jq -R -r 'fromjson? | select(.level == "error") | .error' "${file}" | sort | uniq -c`;
  const byLnav = `lnav -n -c ";select count(*) from all_logs where log_level = 'error' group by log_msg_format" "${file}"`;
  const costs = await medianCosts(3, [retraceOn(file), byJq, byLnav], { HOME: temporaryFolder() });
  const [retrace, jq, lnav] = costs as [Cost, Cost, Cost];
  return {
    "Retrace, 1M lines with 50,000 failures": describeRetrace(retrace),
    "jq | sort | uniq -c": describe(jq, countedBy(jq)),
    lnav: describe(lnav, countedBy(lnav)),
    "Retrace / jq": (retrace.cpu / jq.cpu).toFixed(2),
    "Retrace / lnav": (retrace.cpu / lnav.cpu).toFixed(2),
  };
}

export async function scale(): Promise<Figures> {
  ensurePeers();
  const files = [await writeLog(MILLION), await writeLog({ ...MILLION, lines: 1e7 })];
  const [small, large] = (await medianCosts(1, files.map(retraceOn))) as [Cost, Cost];
  return {
    "1M lines": describeRetrace(small),
    "10M lines": describeRetrace(large),
    "10M / 1M, CPU time": (large.cpu / small.cpu).toFixed(1),
  };
}
