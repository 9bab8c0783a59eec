import type { PeriodReport } from "@/lib/model/api/period-report";
import { REPORT_SECTIONS, UNSEEN_SECTION } from "@/lib/model/report-sections";
import { type TerminalOptions, TerminalPage } from "../terminal-page";
import { describePeriod, describeRest, describeTotals, linesOf, MASKED_PERIOD } from "./wording";

export function renderPeriodText(report: PeriodReport, options: TerminalOptions): string {
  const page = new TerminalPage(options);
  const { bold, dim, red, yellow, green } = page.colors;
  const heading = (text: string): void => {
    page.rule();
    page.prose(text, 0, { paint: bold });
  };
  page.prose(`${describeTotals(report)}.`, 0, { paint: bold });
  page.prose(describePeriod(report), 0, { paint: dim });
  if (report.masked) page.prose(MASKED_PERIOD, 0, { paint: dim });

  for (const section of REPORT_SECTIONS) {
    const { entries } = report[section.key];
    heading(section.heading);
    if (entries.length === 0) page.prose(section.none, 2, { paint: dim });
    for (const entry of entries) {
      const { severity, status, title } = entry;
      const tone = status === "recovered" ? green : severity === "critical" ? red : yellow;
      page.gap();
      page.prose(`${title} [${severity}, ${status}]`, 2, { lead: `${tone("●")} ` });
      for (const [index, line] of linesOf(section, entry).entries())
        page.prose(line, 4, index === 0 ? { paint: dim } : {});
    }
    page.prose(describeRest(report[section.key]) ?? "", 2, { paint: dim });
  }
  heading(UNSEEN_SECTION.heading);
  if (report.unseen.length === 0) page.prose(UNSEEN_SECTION.none, 2, { paint: dim });
  for (const sentence of report.unseen) page.prose(sentence, 2, { lead: "? " });
  return page.toString();
}
