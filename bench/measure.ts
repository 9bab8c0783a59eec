import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Retrace, temporaryFolder } from "../e2e/support/retrace";

export type Figures = Record<string, string | number>;

export interface Cost {
  cpu: number;
  wall: number;
  peakMiB: number;
  output(): string;
}

const CLOCK_TICKS = 100;

/** Runs a shell command under GNU time, which adds up a whole pipeline. */
async function costOf(command: string, env: Record<string, string> = {}): Promise<Cost> {
  const folder = temporaryFolder();
  const [usage, output] = [join(folder, "usage"), join(folder, "output")];
  const descriptor = openSync(output, "w");
  const child = spawn("time", ["-f", "%U %S %e %M", "-o", usage, "bash", "-o", "pipefail", "-c", command], {
    stdio: ["ignore", descriptor, "ignore"],
    env: { ...process.env, ...env },
  });
  const [status] = await once(child, "exit");
  closeSync(descriptor);
  if (status !== 0) throw new Error(`${command} exited with ${status}`);
  const [user = 0, system = 0, wall = 0, peakKiB = 0] = readFileSync(usage, "utf8").split(" ").map(Number);
  return { cpu: user + system, wall, peakMiB: Math.round(peakKiB / 1024), output: () => readFileSync(output, "utf8") };
}

/** Runs the commands by turns, so that a busy moment hits all alike, and keeps each one's median by CPU time. */
export async function medianCosts(rounds: number, commands: string[], env?: Record<string, string>): Promise<Cost[]> {
  const costs: Cost[][] = commands.map(() => []);
  for (let round = 0; round < rounds; round += 1) {
    for (const [index, command] of commands.entries()) costs[index]?.push(await costOf(command, env));
  }
  return costs.map((runs) => runs.sort((a, b) => a.cpu - b.cpu)[rounds >> 1] as Cost);
}

/** CPU seconds so far, of every thread. */
export function cpuOf({ pid }: { pid: number }): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
  return (Number(fields[11]) + Number(fields[12])) / CLOCK_TICKS;
}

export function memoryOf({ pid }: { pid: number }, field: "VmRSS" | "VmHWM" = "VmRSS"): number {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return Math.round(Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024);
}

export async function millisOf(task: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await task();
  return performance.now() - startedAt;
}

function percentile(samples: number[], share: number): number {
  return Math.round(samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1] ?? Number.NaN);
}

export function spread(samples: number[]): string {
  return `p50 ${percentile(samples, 0.5)} ms, p95 ${percentile(samples, 0.95)} ms (${samples.length} samples)`;
}

export async function until(what: string, holds: () => Promise<boolean>, patience = 600_000): Promise<void> {
  for (const deadline = Date.now() + patience; !(await holds()); await sleep(250)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
  }
}

/** The failures that the incidents matching a query have counted. */
export async function failuresIn(retrace: Retrace, query: string): Promise<number> {
  const { groups } = await retrace.get(`/api/v1/groups?by=cause&${query}`);
  return groups.reduce((total: number, group: { failureCount: number }) => total + group.failureCount, 0);
}
