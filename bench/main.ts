import { cpus, loadavg } from "node:os";
import { analyze, scale, startUp } from "./analyze";
import { calm } from "./calm";
import { checks } from "./checks";
import { fleet } from "./fleet";
import { follow } from "./follow";
import { imports } from "./imports";
import { latency } from "./latency";
import type { Figures } from "./measure";
import { memory } from "./memory";
import { queries } from "./queries";
import { large, soak } from "./soak";
import { storm } from "./storm";
import { streams } from "./streams";
import { trace } from "./trace";

const BENCHMARKS: Record<string, () => Promise<Figures>> = {
  start: startUp,
  analyze,
  scale,
  memory,
  queries,
  imports,
  follow,
  storm,
  latency,
  streams,
  fleet,
  soak,
  large,
  trace,
  checks,
  calm,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const unknown = names.find((name) => !(name in BENCHMARKS));
if (unknown) {
  console.error(`"${unknown}" is not a benchmark; they are ${Object.keys(BENCHMARKS).join(", ")}.`);
  process.exit(2);
}

process.on("SIGINT", () => process.exit(1));
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of names) {
  console.log(`\n${name}`);
  const figures = await (BENCHMARKS[name] as () => Promise<Figures>)();
  for (const [label, value] of Object.entries({ ...figures, "load average": loadavg()[0]?.toFixed(1) })) {
    console.log(`  ${label.padEnd(52)} ${value}`);
  }
}
process.exit(0);
