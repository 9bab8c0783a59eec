import { createHash } from "node:crypto";
import { basename, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import envPaths from "env-paths";
import { SECOND } from "@/lib/model/time";
import type { ServerConfig } from "@/lib/server/config";
import { type RunningServer, type StartOptions, startServer } from "@/lib/server/server";
import type { DashboardFlags } from "./flags";
import { loadTeamRules } from "./inputs";
import { printNotice } from "./output";

/** A database or a receiver that has stopped answering must not keep the process alive. */
const STOP_DEADLINE = 15 * SECOND;

/** Files and the demo get a folder of their own by default, so that they can run beside `retrace serve`. */
export async function configFrom(flags: DashboardFlags, subfolder = ""): Promise<ServerConfig> {
  return {
    host: flags.host,
    port: flags.port,
    dataDir: resolve(flags.dataDir ?? join(envPaths("retrace", { suffix: "" }).data, subfolder)),
    retention: { maxAge: flags.retention, maxBytes: flags.maxSize },
    teamRules: await loadTeamRules(flags.rules),
  };
}

/** Each project has a store of its own, so that its runs are compared only with each other. */
export function projectSubfolder(folder: string): string {
  return `run/${basename(folder)}-${createHash("sha256").update(folder).digest("hex").slice(0, 8)}`;
}

/** Serves until a signal ends the process. */
export async function runDashboard(
  config: ServerConfig,
  open: boolean,
  prepare?: StartOptions["prepare"],
): Promise<RunningServer> {
  const server = await startServer(config, { print: printNotice, prepare });
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.once(signal, () => void stopServer(server).finally(() => process.exit(0)));
  }
  process.stdout.write(`Retrace is at ${server.url}\n`);
  if (open) await openBrowser(server.url);
  return server;
}

export async function stopServer(server: RunningServer): Promise<void> {
  await Promise.race([server.stop(), sleep(STOP_DEADLINE)]);
}

/** Where there is no browser, the printed address is enough. */
export async function openBrowser(url: string): Promise<void> {
  const { default: open } = await import("open");
  const opener = await open(url).catch(() => undefined);
  opener?.on("error", () => {});
}
