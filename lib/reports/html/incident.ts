import type { Check, Fix } from "@/lib/model/diagnosis";
import type { Failure, IncidentDetail, IncidentReport } from "@/lib/model/views";
import { type Content, type Markup, markup } from "../markup";
import {
  CHECK_RESULTS,
  counted,
  describeEvidence,
  describeFailures,
  describeNovelty,
  describeResource,
  describeSample,
  describeStatus,
  detailWithoutWarning,
  formatCount,
  formatTime,
} from "../phrases";
import { markItem, timelineFigure } from "./timeline";

/** `level` is that of the title's heading: 1 for an incident on its own, 2 for one of several. */
export function incidentArticle(report: IncidentReport, id: string, level: 1 | 2): Markup {
  const { incident, timeline, failures } = report;
  const sample = describeSample(report);
  const section = (title: string, body: Content): Content =>
    body && markup`<section><h${level + 1} class="heading">${title}</h${level + 1}>${body}</section>`;
  const changes = incident.precededBy.map((mark) => markItem(mark));
  const notes = (incident.history ?? []).filter(({ type }) => type === "note").map((mark) => markItem(mark));
  const related = incident.related.map(({ title, reason }) => markup`<li>${title}<p class="muted">${reason}</p></li>`);
  return markup`<article id="${id}">
    <p class="row">${badges(incident)}<span class="muted">${incident.causeTitle}</span></p>
    <h${level} class="title">${incident.title}</h${level}>
    ${facts(incident)}
    ${section("Diagnosis", diagnosis(incident))}
    ${section("Proof", list(incident.checks.map(checkItem)))}
    ${section("Fixes, best first", list(incident.fixes.map(fixItem)))}
    ${section("Timeline", timeline && timelineFigure(timeline, id))}
    ${section("What changed before", list(changes))}
    ${section("Affected resources", incident.resources.length > 0 && resourceTable(incident))}
    ${section("Related incidents", list(related))}
    ${section("Notes", list(notes))}
    ${section("Evidence", sample ? markup`<p class="muted">${sample}</p>${list(failures.map(evidenceItem))}` : list(failures.map(evidenceItem)))}
    <p class="muted">${incident.grouping.reason} Incident <code>${incident.id}</code>, grouped by <code>${incident.grouping.fingerprint}</code></p>
  </article>`;
}

export function badges(incident: IncidentDetail): Markup {
  return markup`<span class="badge ${incident.severity}">${incident.severity}</span>
    <span class="badge ${incident.status}">${describeStatus(incident)}</span>
    ${incident.known !== undefined && markup`<span class="badge">${describeNovelty(incident)}</span>`}
    ${incident.recording && markup`<span class="badge">recording</span>`}`;
}

function list(items: Markup[]): Content {
  return items.length > 0 && markup`<ul class="divided">${items}</ul>`;
}

function facts(incident: IncidentDetail): Markup {
  const values = {
    Seen: describeFailures(incident),
    Cluster: incident.cluster?.name,
    "Imported from": incident.imports?.map(({ name }) => name).join(", "),
    Controllers: incident.controllers.join(", "),
    "Next retry": incident.nextRetryAt && formatTime(incident.nextRetryAt),
    Runbook: incident.runbook,
  };
  const known = Object.entries(values).filter(([, value]) => value);
  return markup`<dl>${known.map(([name, value]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}

function diagnosis({ explanation, chain, summary }: IncidentDetail): Markup {
  const wrappers = chain.slice(0, -1).map((wrapper) => `${wrapper}\n↳ `);
  return markup`<p>${explanation}</p><pre class="context">${wrappers}<mark>${chain.at(-1) ?? summary}</mark></pre>`;
}

function checkItem({ result, title, detail }: Check): Markup {
  return markup`<li>
    <p class="row"><span class="badge ${result}">${CHECK_RESULTS[result].label}</span><strong>${title}</strong></p>
    <p class="muted">${detail}</p>
  </li>`;
}

function fixItem(fix: Fix, index: number): Markup {
  const copyable = (text: string): Markup => markup`<pre class="copy">${text.trimEnd()}</pre>`;
  return markup`<li><details ${index === 0 && "open"}>
    <summary><strong>${fix.title}</strong> <span class="badge ${fix.risk}">${fix.risk}</span>
      ${fix.audience === "author" && markup`<span class="badge">for the controller's author</span>`}
    </summary>
    ${fix.warning && markup`<p class="alert"><strong>What would be lost:</strong> ${fix.warning}</p>`}
    <p>${detailWithoutWarning(fix)}</p>
    ${fix.manifest && copyable(fix.manifest)}
    ${fix.commands.map(copyable)}
    ${fix.snippet && copyable(fix.snippet)}
  </details></li>`;
}

function resourceTable({ resources, resourceCount }: IncidentDetail): Markup {
  const unlisted = resourceCount - resources.length;
  return markup`<table>
    <tr><th scope="col">Resource</th><th scope="col">Failures</th></tr>
    ${resources.map((resource) => markup`<tr><td>${describeResource(resource)}</td><td>${formatCount(resource.count)}</td></tr>`)}
  </table>
  ${unlisted > 0 && markup`<p class="muted">And ${counted(unlisted, "more resource")}.</p>`}`;
}

function evidenceItem(failure: Failure, index: number): Markup {
  const { before = [], after = [], attempt = [] } = failure.surroundings ?? {};
  return markup`<li><details ${index === 0 && "open"}>
    <summary>${describeEvidence(failure)}</summary>
    <pre class="context">${before.map((line) => `${line}\n`)}<mark>${failure.raw ?? failure.summary}</mark>${after.map((line) => `\n${line}`)}</pre>
    ${failure.raw === null && markup`<p class="muted">Whoever made this report may not read the log that this came from.</p>`}
    ${attempt.length > 0 && markup`<p class="muted">Earlier in the same attempt</p><pre class="context">${attempt.join("\n")}</pre>`}
  </details></li>`;
}
