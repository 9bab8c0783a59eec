import { SEVERITIES, type Severity } from "@/lib/model/incident";
import type { Analysis, IncidentDetail } from "@/lib/model/views";
import { counted } from "@/lib/reports/phrases";
import type { Baseline } from "./baseline";
import type { Particulars } from "./particulars";

/** Why an incident does not fail the run, or undefined if it does. */
export function excuseFor({ known, severity }: IncidentDetail, failOn: Severity): string | undefined {
  if (known) return "In the baseline";
  return SEVERITIES.indexOf(severity) > SEVERITIES.indexOf(failOn) ? `Below ${failOn}` : undefined;
}

export function withBaseline(analysis: Analysis, baseline: Baseline, particulars: Particulars): Analysis {
  const warnings = [...analysis.warnings];
  const incidents = analysis.incidents.map((incident) => {
    const accepted = baseline.get(incident.id);
    const added = accepted ? particulars.of(incident).filter((particular) => !accepted.includes(particular)) : [];
    if (added.length > 0) warnings.push(`The baseline has incident ${incident.id}, but not for: ${added.join(", ")}.`);
    return { ...incident, known: baseline.has(incident.id) && added.length === 0 };
  });
  const gone = baseline.size - incidents.filter(({ id }) => baseline.has(id)).length;
  if (gone > 0) {
    warnings.push(`${counted(gone, "incident")} in the baseline did not occur; --write-baseline brings it up to date.`);
  }
  return { ...analysis, incidents, warnings };
}

/** Keeps the worst first. `stats` is unchanged, since a hot loop is made of no failures. */
export function withIncidents(analysis: Analysis, more: IncidentDetail[]): Analysis {
  if (more.length === 0) return analysis;
  const rank = ({ severity }: IncidentDetail): number => SEVERITIES.indexOf(severity);
  return { ...analysis, incidents: [...analysis.incidents, ...more].sort((a, b) => rank(a) - rank(b)) };
}
