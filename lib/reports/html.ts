import type { IncidentReport } from "@/lib/model/views";
import { htmlDocument } from "./html/document";
import { badges, incidentArticle } from "./html/incident";
import { type Markup, markup } from "./markup";
import { describeOutcome, formatTime, MASKED_NOTICE, UNREAD_NOTICE } from "./phrases";

export function renderHtml(reports: IncidentReport[], unread: string[] = []): string {
  const [first] = reports;
  const single = reports.length === 1 ? first : undefined;
  const title =
    single?.incident.title ??
    describeOutcome(
      reports.map(({ incident }) => incident),
      unread,
    );
  const main = markup`
    ${reports.some(({ masked }) => masked) && markup`<p class="alert">${MASKED_NOTICE}</p>`}
    ${unread.length > 0 && markup`<p class="alert"><strong>${UNREAD_NOTICE}</strong> ${unread.join(" ")}</p>`}
    ${!single && contents(title, reports)}
    ${reports.map((report, index) => incidentArticle(report, anchor(index), single ? 1 : 2))}`;
  const when = first && `As it stood at ${formatTime(first.createdAt)}`;
  return htmlDocument({ title, when, main, hint: "One click selects a whole command or manifest." });
}

function anchor(index: number): string {
  return `incident-${index + 1}`;
}

function contents(title: string, reports: IncidentReport[]): Markup {
  const items = reports.map(
    ({ incident }, index) => markup`<li>${badges(incident)} <a href="#${anchor(index)}">${incident.title}</a></li>`,
  );
  return markup`<div class="stack">
    <h1 class="title">${title}</h1>
    ${items.length > 0 && markup`<nav aria-label="Incidents"><section><ol class="divided">${items}</ol></section></nav>`}
  </div>`;
}
