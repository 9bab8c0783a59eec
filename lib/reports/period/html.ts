import type { PeriodReport, ReportEntry } from "@/lib/model/api/period-report";
import { REPORT_SECTIONS, type ReportSection, UNSEEN_SECTION } from "@/lib/model/report-sections";
import { VERSION } from "@/lib/model/version";
import { REPORT_POLICY } from "../html";
import { STYLES } from "../html/styles";
import { Markup, markup } from "../markup";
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
  return markup`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${REPORT_POLICY}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${title} · Retrace</title>
      <style>${new Markup(STYLES)}</style>
    </head>
    <body>
      <header><strong>Retrace report</strong><span class="muted">${describePeriod(report)}</span></header>
      <main>${main}</main>
      <footer>Made by Retrace ${VERSION}.</footer>
    </body>
    </html>\n`.source;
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
