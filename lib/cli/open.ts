import { storeFiles } from "@/lib/server/store-files";
import { configFrom, runDashboard } from "./dashboard";
import type { DashboardFlags } from "./flags";
import { inputsFrom } from "./inputs";
import { createProgress, printNotice } from "./output";

export async function openFiles(files: string[], flags: DashboardFlags): Promise<void> {
  const config = await configFrom(flags, "files");
  await runDashboard(config, flags.open, async (database) => {
    const progress = createProgress();
    const reading = storeFiles(database, inputsFrom(files), config.teamRules, progress.update);
    const { lines, failures, incidentIds, warnings } = await reading.finally(progress.end);
    for (const warning of warnings) printNotice(warning);
    printNotice(`Lines read: ${lines}. New failures: ${failures}. Incidents: ${incidentIds.length}.`);
  });
}
