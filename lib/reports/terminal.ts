import type { Analysis, IncidentDetail } from "@/lib/model/views";
import { counted, describeOutcome, formatCount } from "./phrases";
import { printIncident } from "./terminal-incident";
import { type TerminalOptions, TerminalPage } from "./terminal-page";

/** Past this many, incidents get one line each, so that the worst are still on the screen. */
const DETAILED_INCIDENTS = 10;
const UNFOLDED_NOISE = 3;

/** Someone who brings one error wants it explained, even if the answer is that nothing needs doing. */
export function foldsNoise(incidents: IncidentDetail[]): boolean {
  return incidents.length > UNFOLDED_NOISE || incidents.some(({ severity }) => severity !== "noise");
}

/** What `analyze` prints. With `all`, it lists noise too, and prints every incident and fix in full. */
export function renderAnalysis(analysis: Analysis, options: TerminalOptions & { all: boolean }): string {
  const page = new TerminalPage(options);
  const { bold, dim } = page.colors;
  const { incidents, stats, warnings, unread } = analysis;
  const folded = !options.all && foldsNoise(incidents);
  const listed = incidents.filter(({ severity }) => !folded || severity !== "noise");
  const detailed = options.all ? listed : listed.filter(({ known }) => !known).slice(0, DETAILED_INCIDENTS);
  const noise = incidents.filter(({ severity }) => folded && severity === "noise");

  for (const incident of detailed) printIncident(page, incident, { everyFix: options.all });
  printBriefly(page, options.all ? [] : listed.filter((incident) => !detailed.includes(incident)));
  if (listed.length > 0) page.rule();
  page.prose(describeOutcome(incidents, unread), 0, { paint: bold });
  page.prose(`Read ${counted(stats.lines, "line")} and found ${counted(stats.failures, "failure")}.`, 0, {
    paint: dim,
  });
  if (noise.length > 0) page.prose(describeNoise(noise), 0, { paint: dim });
  if (noise.length > 0 || listed.length > detailed.length || listed.some(({ fixes }) => fixes.length > 1)) {
    page.prose("Add --all for every incident and fix in full.", 0, { paint: dim });
  }
  printCaveats(page, "Not read", unread);
  printCaveats(
    page,
    "Note",
    warnings.filter((warning) => !unread.includes(warning)),
  );
  return page.toString();
}

export function printBriefly(page: TerminalPage, incidents: IncidentDetail[]): void {
  if (incidents.length > 0) page.rule();
  for (const { severity, title, count, known } of incidents) {
    const lead = page.colors.dim(severity.toUpperCase().padEnd(12));
    page.prose(`${title} ×${formatCount(count)}${known ? " (in the baseline)" : ""}`, 12, { lead });
  }
}

function describeNoise(noise: IncidentDetail[]): string {
  const symptoms = noise.filter(({ root }) => root).length;
  const others = noise.length - symptoms;
  const parts = [
    symptoms > 0 && `${counted(symptoms, "symptom")} of the above`,
    others > 0 && `${counted(others, "error")} that passed or never persisted`,
  ];
  return `Set aside as noise: ${parts.filter(Boolean).join(", and ")}.`;
}

export function printCaveats(page: TerminalPage, label: string, sentences: string[]): void {
  if (sentences.length > 0) page.gap();
  for (const sentence of sentences) page.prose(sentence, label.length + 2, { lead: page.colors.yellow(`${label}: `) });
}
