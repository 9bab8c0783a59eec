import type { PeriodReport } from "@/lib/model/api/period-report";
import { REPORT_SECTIONS, UNSEEN_SECTION } from "@/lib/model/report-sections";
import { prose } from "../markdown-text";
import { describePeriod, describeRest, describeTotals, linesOf, MASKED_PERIOD } from "./wording";

export function renderPeriodMarkdown(report: PeriodReport): string {
  const sections = REPORT_SECTIONS.flatMap((section) => {
    const items = report[section.key].entries.flatMap((entry) => [
      `- **${prose(`${entry.severity}, ${entry.status}`)}:** ${prose(entry.title)}`,
      ...linesOf(section, entry).map((line) => `  - ${prose(line)}`),
    ]);
    return [`## ${section.heading}`, items.join("\n") || section.none, describeRest(report[section.key])];
  });
  const blocks = [
    `# Retrace: ${describeTotals(report)}`,
    prose(describePeriod(report)),
    report.masked && `> ${MASKED_PERIOD}`,
    ...sections,
    `## ${UNSEEN_SECTION.heading}`,
    report.unseen.map((sentence) => `- ${prose(sentence)}`).join("\n") || UNSEEN_SECTION.none,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
