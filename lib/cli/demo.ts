import { configFrom, runDashboard } from "./dashboard";
import type { DashboardFlags } from "./flags";
import { printNotice } from "./output";

export async function demo(flags: DashboardFlags): Promise<void> {
  await runDashboard(await configFrom(flags, "demo"), flags.open, async (_database, services) => {
    await services.loadDemo();
    printNotice("This is a recording of a test cluster; nothing is connected.");
  });
}
