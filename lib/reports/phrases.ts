/** Wording that every kind of report shares. Results may hold log text: escape them where they go. */
import { countNoun } from "@/lib/model/count-noun";
import type { Check, Fix } from "@/lib/model/diagnosis";
import { describeRef } from "@/lib/model/ref";
import { isSample } from "@/lib/model/sample";
import { formatDuration, SECOND } from "@/lib/model/time";
import type { Failure, Incident, IncidentDetail, IncidentReport, MarkView, Resource } from "@/lib/model/views";

export const CHECK_RESULTS: Record<Check["result"], { symbol: string; label: string }> = {
  confirmed: { symbol: "●", label: "Confirmed" },
  "ruled-out": { symbol: "○", label: "Ruled out" },
  unknown: { symbol: "?", label: "Unknown" },
};

export const MASKED_NOTICE =
  "Names are masked, and so is every unfamiliar word. Notes and surrounding lines are left out, and the commands will not run as they are.";

/** `1,204`, without the cost of loading Intl. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** `2026-03-01 10:15:00 UTC`. */
export function formatTime(rfc3339: string): string {
  return `${rfc3339.slice(0, 10)} ${rfc3339.slice(11, 19)} UTC`;
}

function countFailures(incident: Incident): string {
  return counted(incident.count, countNoun(incident));
}

/** `42 failures in 9m 10s, the last at …`. */
export function describeFailures(incident: Incident): string {
  const { firstSeen, lastSeen } = incident;
  const failures = countFailures(incident);
  if (!firstSeen || !lastSeen) return failures;
  const span = Date.parse(lastSeen) - Date.parse(firstSeen);
  if (span < SECOND) return `${failures} at ${formatTime(lastSeen)}`;
  return `${failures} in ${formatDuration(span)}, the last at ${formatTime(lastSeen)}`;
}

/** Nothing where there is no baseline. */
export function describeNovelty({ known }: IncidentDetail): string | undefined {
  if (known === undefined) return undefined;
  return known ? "in the baseline" : "new";
}

export function describeStatus({ status, regressed }: Incident): string {
  return regressed && status === "failing" ? "failing again" : status;
}

/** Leads with the object that the user wrote: `Deployment shop/web (ReplicaSet web-5d8f)`. */
export function describeResource({ owner, guessed, ...ref }: Resource): string {
  const name = owner ? `${describeRef(owner)} (${describeRef({ ...ref, namespace: undefined })})` : describeRef(ref);
  return guessed ? `${name} (guessed from the text)` : name;
}

export function describeMark({ type, object, title, by, detail }: MarkView): string {
  // A condition's title names no object, and an owner often copies its child's.
  const subject = type === "condition" && object ? `${describeRef(object)}: ` : "";
  return `${subject}${title}${by ? ` (${by})` : ""}${detail ? `: ${detail}` : ""}`;
}

/** A fix's detail repeats its warning, for readers of the JSON who show nothing else. */
export function detailWithoutWarning({ detail, advice = detail }: Fix): string {
  return advice;
}

export function describeFixKind({ risk, audience }: Fix): string {
  return audience === "author" ? `${risk}, for the controller's author` : risk;
}

/** When, by which witness and about what. */
export function describeEvidence({ time, witness, repeats, resource, origin }: Failure): string {
  const source = origin?.pod ? `${witness} of ${origin.pod}` : witness;
  const parts = [time && formatTime(time), source, resource && describeRef(resource), repeats > 1 && `×${repeats}`];
  return parts.filter(Boolean).join(" · ");
}

/** What a document says when its evidence is not all there is. `shown` is how much of the report's it has room for. */
export function describeSample(report: IncidentReport, shown = report.failures.length): string | undefined {
  if (shown === report.failures.length && !isSample(report)) return undefined;
  const failures = countFailures(report.incident);
  if (shown === 0) return `There is no evidence here for its ${failures}.`;
  return `This is a sample: ${counted(shown, "piece")} of evidence for ${failures}. The rest is left out.`;
}

/** `3 incidents: 1 critical, 2 warnings`. Noise is left to the caller. */
function describeSeverities(incidents: IncidentDetail[]): string {
  const critical = incidents.filter(({ severity }) => severity === "critical").length;
  const warnings = incidents.filter(({ severity }) => severity === "warning").length;
  const parts = [critical > 0 && `${formatCount(critical)} critical`, warnings > 0 && counted(warnings, "warning")];
  if (critical + warnings === 0) return incidents.length > 0 ? "No incidents above noise" : "No incidents";
  const totals = `${counted(critical + warnings, "incident")}: ${parts.filter(Boolean).join(", ")}`;
  if (incidents.every(({ known }) => known === undefined)) return totals;
  const unknown = incidents.filter(({ known, severity }) => !known && severity !== "noise").length;
  return `${totals} (${unknown > 0 ? formatCount(unknown) : "none"} new)`;
}

export const UNREAD_NOTICE = "The input was empty or not read in full, so failures may be missing.";

/** A report's headline, which claims nothing about what was not read. */
export function describeOutcome(incidents: IncidentDetail[], unread: string[]): string {
  return describeSeverities(incidents) + (unread.length > 0 ? " in what could be read" : "");
}
