import { SEVERITIES, type Severity } from "@/lib/model/incident";
import type { Analysis, IncidentDetail } from "@/lib/model/views";
import { counted } from "@/lib/reports/phrases";

/** Why an incident does not fail the run, or undefined if it does. */
export function excuseFor({ known, severity }: IncidentDetail, failOn: Severity): string | undefined {
  if (known) return "In the baseline";
  return SEVERITIES.indexOf(severity) > SEVERITIES.indexOf(failOn) ? `Below ${failOn}` : undefined;
}

export function withBaseline(analysis: Analysis, known: ReadonlySet<string>): Analysis {
  const incidents = analysis.incidents.map((incident) => ({ ...incident, known: known.has(incident.id) }));
  const gone = known.size - incidents.filter((incident) => incident.known).length;
  const note = `${counted(gone, "incident")} in the baseline did not occur; --write-baseline brings it up to date.`;
  return { ...analysis, incidents, warnings: gone > 0 ? [...analysis.warnings, note] : analysis.warnings };
}

/** Keeps the worst first. `stats` is unchanged, since a hot loop is made of no failures. */
export function withIncidents(analysis: Analysis, more: IncidentDetail[]): Analysis {
  if (more.length === 0) return analysis;
  const rank = ({ severity }: IncidentDetail): number => SEVERITIES.indexOf(severity);
  return { ...analysis, incidents: [...analysis.incidents, ...more].sort((a, b) => rank(a) - rank(b)) };
}
