import type { IncidentDetail } from "@/lib/model/views";
import { type Markup, markup } from "./markup";
import { oneLine } from "./plain-text";
import { printIncident } from "./terminal-incident";
import { TerminalPage } from "./terminal-page";

export interface JunitCase {
  incident: IncidentDetail;
  /** Why this incident does not fail the run, if it does not. */
  excuse?: string;
}

/** One test case for each incident. A clean run has one that passes, since CI systems take an empty report for a fault. */
export function renderJunit(cases: JunitCase[]): string {
  const skipped = cases.filter(({ excuse }) => excuse).length;
  const totals = markup`tests="${Math.max(1, cases.length)}" failures="${cases.length - skipped}" errors="0"`;
  const clean = markup`<testcase classname="retrace" name="No reconcile failures" time="0"/>\n`;
  return markup`<?xml version="1.0" encoding="UTF-8"?>
    <testsuites name="retrace" ${totals}>
    <testsuite name="retrace" ${totals} skipped="${skipped}" time="0">
    ${cases.length > 0 ? cases.map(testCase) : clean}</testsuite>
    </testsuites>\n`.source;
}

function testCase({ incident, excuse }: JunitCase): Markup {
  const page = new TerminalPage({ color: false, width: 100 });
  printIncident(page, incident, { everyFix: true });
  const outcome = excuse
    ? markup`<skipped message="${excuse}"/>`
    : markup`<failure type="${incident.severity}" message="${oneLine(incident.summary)}">${page.toString()}</failure>`;
  const name = `${oneLine(incident.title)} [${incident.id}]`;
  return markup`<testcase classname="retrace.${incident.cause}" name="${name}" time="0">${outcome}</testcase>\n`;
}
