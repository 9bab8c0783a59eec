import type { Check, Fix } from "@/lib/model/diagnosis";
import { shellWord } from "@/lib/model/shell-word";
import type { IncidentDetail } from "@/lib/model/views";
import {
  CHECK_RESULTS,
  counted,
  describeFailures,
  describeFixKind,
  describeMark,
  describeNovelty,
  describeResource,
  describeStatus,
  detailWithoutWarning,
  formatCount,
  formatTime,
} from "./phrases";
import { oneLine, truncate } from "./plain-text";
import type { Paint, TerminalPage } from "./terminal-page";

/** Where values start, after their labels. */
const COLUMN = 12;
const SHOWN_RESOURCES = 5;
const LONGEST_ERROR = 400;

export interface IncidentLayout {
  /** Print every fix in full, and not only the best one and the titles of the rest. */
  everyFix: boolean;
  /** The kubeconfig context that a manifest is applied to. */
  context?: string;
}

export function printIncident(page: TerminalPage, incident: IncidentDetail, layout: IncidentLayout): void {
  const { dim } = page.colors;
  printHeading(page, incident);
  page.gap();
  printField(page, "Error", [truncate(incident.summary, LONGEST_ERROR)]);
  printField(page, "Affects", resourceLines(incident));
  printField(page, "Seen", [describeFailures(incident) + reporters(incident)]);
  printField(page, "Set aside", [incident.setAside ?? ""]);
  printField(page, "Meaning", [incident.explanation], dim);
  printField(page, "Runbook", [incident.runbook ?? ""]);
  printField(
    page,
    "Before",
    incident.precededBy.map((mark) => `${formatTime(mark.time)}: ${describeMark(mark)}`),
  );
  printField(page, "Symptoms", symptomLines(incident), dim);
  printField(
    page,
    "Related",
    incident.related.flatMap(({ title, reason, id, relation }) =>
      relation === "causes" ? [] : `${title} ${reason} (${id})`,
    ),
  );
  printField(page, "Retry", [incident.nextRetryAt ? `expected by ${formatTime(incident.nextRetryAt)}` : ""]);
  printChecks(page, incident.checks);
  printFixes(page, incident.fixes, layout);
}

function symptomLines({ symptoms = [] }: IncidentDetail): string[] {
  const more = symptoms.length - SHOWN_RESOURCES;
  const shown = symptoms.slice(0, SHOWN_RESOURCES).map(({ title, id }) => `${title} (${id})`);
  return more > 0 ? [...shown, `and ${formatCount(more)} more`] : shown;
}

function printHeading(page: TerminalPage, incident: IncidentDetail): void {
  const { bold, dim, red, yellow, green } = page.colors;
  const paint =
    incident.status === "recovered" ? green : { critical: red, warning: yellow, noise: dim }[incident.severity];
  const badge = bold(paint(incident.severity.toUpperCase().padEnd(COLUMN)));
  const facts = [
    describeNovelty(incident),
    describeStatus(incident),
    incident.cause,
    incident.cluster?.name,
    incident.mute && "muted",
    incident.id,
  ];
  page.rule();
  page.prose(incident.title, COLUMN, { lead: badge, paint: bold });
  page.prose(facts.filter(Boolean).join(" · "), COLUMN, { paint: dim });
}

function label(page: TerminalPage, text: string): string {
  return page.colors.dim(`  ${text}`.padEnd(COLUMN));
}

function printField(page: TerminalPage, name: string, values: string[], paint?: Paint): void {
  for (const [index, value] of values.entries()) {
    page.prose(value, COLUMN, { lead: index === 0 ? label(page, name) : undefined, paint });
  }
}

function reporters({ controllers }: IncidentDetail): string {
  return controllers.length > 0 ? `, from ${controllers.join(", ")}` : "";
}

function resourceLines({ resources, resourceCount }: IncidentDetail): string[] {
  const lines = resources
    .slice(0, SHOWN_RESOURCES)
    .map((resource) => describeResource(resource) + (resourceCount > 1 ? ` ×${formatCount(resource.count)}` : ""));
  const hidden = resourceCount - lines.length;
  return hidden > 0 ? [...lines, `and ${counted(hidden, "more resource")}`] : lines;
}

function printChecks(page: TerminalPage, checks: Check[]): void {
  const { dim, red, green, yellow } = page.colors;
  if (checks.length > 0) page.gap();
  for (const [index, { result, title, detail }] of checks.entries()) {
    const { symbol, label: verdict } = CHECK_RESULTS[result];
    const paint = { confirmed: red, "ruled-out": green, unknown: yellow }[result];
    page.prose(`${verdict}: ${title}`, COLUMN + 2, { lead: `${label(page, index ? "" : "Checks")}${paint(symbol)} ` });
    page.prose(detail, COLUMN + 2, { paint: dim });
  }
}

export function printFixes(page: TerminalPage, fixes: Fix[], { everyFix, context }: IncidentLayout): void {
  const inFull = everyFix ? fixes : fixes.slice(0, 1);
  for (const [index, fix] of inFull.entries()) {
    printFix(page, fix, inFull.length > 1 ? `Fix ${index + 1}` : "Fix", context);
  }
  const others = fixes.slice(inFull.length).map((fix) => `${fix.title} (${describeFixKind(fix)})`);
  if (others.length > 0) page.gap();
  printField(page, "Or", others);
}

function printFix(page: TerminalPage, fix: Fix, name: string, context: string | undefined): void {
  const { bold, cyan, green, red, yellow } = page.colors;
  const risk = { safe: green, caution: yellow, destructive: red }[fix.risk];
  page.gap();
  page.prose(`${fix.title} (${describeFixKind(fix)})`, COLUMN, {
    lead: label(page, name),
    paint: (t) => bold(risk(t)),
  });
  if (fix.warning) page.prose(`What would be lost: ${fix.warning}`, COLUMN, { paint: red });
  page.prose(detailWithoutWarning(fix), COLUMN);
  const steps = [fix.manifest && applyCommand(fix.manifest, context), ...fix.commands].filter(
    (step) => step !== undefined,
  );
  if (steps.length > 0) page.gap();
  const indent = steps.some((step) => step.includes("\n")) ? 0 : COLUMN;
  for (const step of steps) page.code(step, indent, cyan);
  if (fix.snippet) {
    page.gap();
    page.code(fix.snippet, COLUMN, cyan);
  }
}

/** A here-document that no line of the manifest can end early. */
function applyCommand(manifest: string, context: string | undefined): string {
  let end = "EOF";
  while (oneLine(manifest).includes(end)) end += "_";
  const flag = context === undefined ? "" : ` --context ${shellWord(context)}`;
  return `kubectl${flag} apply -f - <<'${end}'\n${manifest.trimEnd()}\n${end}`;
}
