/** What Retrace says between a command's lines, and after them. */
import type { RunProgress } from "@/lib/model/api/run";
import { RUN_GROUPS } from "@/lib/model/command";
import { counted } from "@/lib/reports/phrases";
import type { OutputEnd } from "@/lib/server/collector-protocol";
import type { CommandService } from "@/lib/server/command-service";
import { printNotice } from "./output";

const LABELS = { new: "new", stillFailing: "still failing", fixed: "fixed", notSeenAgain: "not seen again" };
/** Past these, the terminal would be more ours than the command's. */
const MAX_LISTED = { announced: 100, summary: 10 };

/** The prefix tells our lines from the command's. */
export function say(message: string): void {
  printNotice(`retrace: ${message}`);
}

/** Prints a line for each incident as it opens, comes back or is fixed. The returned function prints the last ones. */
export function announce(service: CommandService, url: string): () => Promise<void> {
  const said = new Set<string>();
  const catchUp = async (): Promise<void> => {
    const progress = await service.progress();
    for (const group of ["new", "stillFailing", "fixed"] as const) {
      for (const { id, title, severity } of progress[group]) {
        if (said.has(`${group}/${id}`)) continue;
        said.add(`${group}/${id}`);
        const label = group === "new" ? `new ${severity}` : LABELS[group];
        if (said.size <= MAX_LISTED.announced) say(`${label}: ${title} ${url}/incidents/${id}`);
        else if (said.size === MAX_LISTED.announced + 1) say(`Further incidents are only at ${url}`);
      }
    }
  };
  // The server reports a store that cannot be read.
  const unsubscribe = service.onChange(() => void catchUp().catch(() => {}));
  return () => {
    unsubscribe();
    return catchUp();
  };
}

/** Why the output was not read in full, if it was not. */
export function unreadOf({ skippedLines, wasInterrupted }: OutputEnd): string | undefined {
  if (wasInterrupted) return "Some of the output could not be stored.";
  return skippedLines > 0
    ? `${counted(skippedLines, "line")} came too fast to be read, and were only passed on.`
    : undefined;
}

export async function printSummary(service: CommandService, ending: string, end: OutputEnd): Promise<void> {
  const progress = await service.progress();
  const binary = end.binaryLines > 0 ? `, and passed over ${counted(end.binaryLines, "line")} of binary data` : "";
  say(`${ending} Read ${counted(end.lines, "line")}${binary}. ${unreadOf(end) ?? ""}`);
  say(describeProgress(progress));
  for (const group of RUN_GROUPS) {
    for (const { id, title, status } of progress[group].slice(0, MAX_LISTED.summary)) {
      const [frame] = group === "new" || group === "stillFailing" ? await service.sourceOf({ id }) : [];
      const label = group === "new" && status === "recovered" ? "new, and recovered" : LABELS[group];
      const place = frame && `${frame.path}:${frame.line}`;
      say(`- ${label}: ${title}${place && !title.includes(` ${place}`) ? ` (${place})` : ""}`);
    }
  }
}

function describeProgress(progress: RunProgress): string {
  const counts = RUN_GROUPS.filter((group) => progress[group].length > 0).map(
    (group) => `${progress[group].length} ${LABELS[group]}`,
  );
  if (counts.length === 0) return "No incidents.";
  return `Incidents${progress.previousStartedAt ? " since the last run" : ""}: ${counts.join(", ")}.`;
}
