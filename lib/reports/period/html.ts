import type { PeriodReport, ReportEntry } from "@/lib/model/api/period-report";
import { REPORT_SECTIONS, type ReportSection, UNSEEN_SECTION } from "@/lib/model/report-sections";
import { htmlDocument } from "../html/document";
import { type Markup, markup } from "../markup";
import { describePeriod, describeRest, describeTotals, linesOf, MASKED_PERIOD } from "./wording";

export function renderPeriodHtml(report: PeriodReport): string {
  const title = describeTotals(report);
  const sections = REPORT_SECTIONS.map((section) => {
    const rest = describeRest(report[section.key]);
    const items = report[section.key].entries.map((entry) => entryItem(section, entry));
    return card(section, rest ? [...items, markup`<li class="muted">${rest}</li>`] : items);
  });
  const main = markup`<div class="stack">
    <h1 class="title">${title}</h1>
    ${report.masked && markup`<p class="alert">${MASKED_PERIOD}</p>`}
    ${sections}
    ${card(
      UNSEEN_SECTION,
      report.unseen.map((sentence) => markup`<li>${sentence}</li>`),
    )}
  </div>`;
  return htmlDocument({ title, when: describePeriod(report), main });
}

function card({ heading, none }: typeof UNSEEN_SECTION, items: Markup[]): Markup {
  const body = items.length > 0 ? markup`<ul class="divided">${items}</ul>` : markup`<p class="muted">${none}</p>`;
  return markup`<section><h2 class="heading">${heading}</h2>${body}</section>`;
}

function entryItem(section: ReportSection, entry: ReportEntry): Markup {
  const [facts, ...lines] = linesOf(section, entry);
  const badges = [entry.severity, entry.status].map((word) => markup`<span class="badge ${word}">${word}</span>`);
  return markup`<li>
    <p class="row">${badges}<strong>${entry.title}</strong></p>
    <p class="muted">${facts}</p>
    ${lines.map((line) => markup`<p>${line}</p>`)}
  </li>`;
}
