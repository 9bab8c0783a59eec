import { fstatSync } from "node:fs";
import type { Readable } from "node:stream";
import { sniffPipe } from "@/lib/run/pipe";
import type { CommandService } from "@/lib/server/command-service";
import { storeFiles } from "@/lib/server/store-files";
import { configFrom, projectSubfolder, runDashboard } from "./dashboard";
import type { DashboardFlags, EditorFlags } from "./flags";
import { inputsFrom } from "./inputs";
import { createProgress, printNotice } from "./output";
import { announce, printSummary } from "./run-notices";

export async function openFiles(files: string[], flags: DashboardFlags & EditorFlags): Promise<void> {
  const isPipe = files.every((file) => file === "-") && !fstatSync(0).isFile() && !process.stdin.isTTY;
  const pipe = isPipe ? await sniffPipe(process.stdin) : undefined;
  if (pipe?.isLive) return followPipe(pipe.stream, flags);

  const config = await configFrom(flags, "files");
  await runDashboard(config, flags.open, async (database) => {
    const progress = createProgress();
    const reading = storeFiles(database, inputsFrom(files, pipe?.stream), config.teamRules, progress.update);
    const { outcome, lines, failures, incidentIds, warnings } = await reading.finally(progress.end);
    for (const warning of warnings) printNotice(warning);
    if (outcome === "already-imported") printNotice("This was already imported, so nothing was counted again.");
    printNotice(`Lines read: ${lines}. New failures: ${failures}. Incidents: ${incidentIds.length}.`);
  });
}

/** Shows a log as it is written, and goes on serving after its end. */
async function followPipe(stream: Readable, flags: DashboardFlags & EditorFlags): Promise<void> {
  const run = { name: "stdin", commandLine: "standard input", startedAt: Date.now(), isPipe: true };
  const command = { run, folder: process.cwd(), editor: flags.editor };
  const server = await runDashboard(
    { ...(await configFrom(flags, projectSubfolder(command.folder))), command },
    flags.open,
  );
  const service = server.command as CommandService;
  const stopAnnouncing = announce(service, server.url);
  for await (const bytes of stream) await service.read([{ stream: "stdout", time: Date.now(), bytes }]);
  const end = await service.end();
  await stopAnnouncing();
  await printSummary(service, "Standard input has ended.", end);
}
