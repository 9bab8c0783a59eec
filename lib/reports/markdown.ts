import type { Fix } from "@/lib/model/diagnosis";
import { SECOND } from "@/lib/model/time";
import { VERSION } from "@/lib/model/version";
import type { Failure, IncidentDetail, IncidentReport, MarkView, Timeline } from "@/lib/model/views";
import { codeBlock, codeSpan, prose } from "./markdown-text";
import {
  CHECK_RESULTS,
  counted,
  describeEvidence,
  describeFailures,
  describeFixKind,
  describeMark,
  describeNovelty,
  describeOutcome,
  describeResource,
  describeSample,
  describeStatus,
  detailWithoutWarning,
  formatTime,
  MASKED_NOTICE,
  UNREAD_NOTICE,
} from "./phrases";
import { truncate } from "./plain-text";
import { describeEarlierMarks, marksOf, SHOWN_MARKS } from "./timeline-marks";

// One incident must fit in a GitHub issue, which takes 65,536 characters.
const SHOWN_RESOURCES = 15;
/** Of an incident on its own, more follow in a fold, for as long as there is room. */
const SHOWN_FAILURES = 3;
const ROOM_FOR_EVIDENCE = 40_000;
const PERIODS = 12;
const LONGEST_EVIDENCE = 4000;

/** A bug report or a CI job's summary. Log text appears only as code, or as words that cannot be anything else. */
export function renderMarkdown(reports: IncidentReport[], unread: string[] = []): string {
  const incidents = reports.map(({ incident }) => incident);
  const blocks = [
    ...(reports.length === 1 ? [] : [`# ${describeOutcome(incidents, unread)}`]),
    ...(unread.length > 0 ? [`**${UNREAD_NOTICE}**`, unread.map((reason) => `- ${prose(reason)}`).join("\n")] : []),
    ...(reports.some(({ masked }) => masked) ? [`> ${MASKED_NOTICE}`] : []),
    ...reports.flatMap((report) => incidentBlocks(report, reports.length === 1 ? ROOM_FOR_EVIDENCE : 0)),
    `<sub>Made by Retrace ${VERSION}</sub>`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function incidentBlocks(report: IncidentReport, roomForEvidence: number): string[] {
  const { incident, timeline } = report;
  const { chain, summary, checks, precededBy, related, history = [] } = incident;
  const notes = history.filter(({ type }) => type === "note").reverse();
  return [
    `## ${prose(incident.title)}`,
    list(facts(incident)),
    prose(incident.explanation),
    codeBlock(truncate(chain.length > 0 ? chain.join("\n  ↳ ") : summary, LONGEST_EVIDENCE), "text"),
    section("Affected resources", list(resources(incident))),
    section(
      "Checks",
      list(
        checks.map(
          (check) => `**${CHECK_RESULTS[check.result].label}:** ${prose(check.title)} — ${prose(check.detail)}`,
        ),
      ),
    ),
    section(
      "What changed before",
      list(precededBy.map((mark) => `${formatTime(mark.time)}: ${prose(describeMark(mark))}`)),
    ),
    section("Related incidents", list(related.map(({ title, reason }) => prose(`${title} ${reason}`)))),
    section("Fixes", incident.fixes.map(fixBlock).join("\n\n")),
    section("Timeline", timeline ? timelineBlocks(timeline) : ""),
    section("Notes", notes.map(noteBlock).join("\n\n")),
    section("Evidence", evidenceBlocks(report, roomForEvidence)),
  ];
}

function section(title: string, body: string): string {
  return body && `### ${title}\n\n${body}`;
}

function list(items: string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

function facts(incident: IncidentDetail): string[] {
  const { severity, cause, causeTitle, cluster, controllers, nextRetryAt, runbook, id } = incident;
  const values = {
    Status: [severity, describeStatus(incident), describeNovelty(incident)].filter(Boolean).join(", "),
    Cause: `${prose(causeTitle)} (${codeSpan(cause)})`,
    Seen: describeFailures(incident),
    Cluster: cluster && codeSpan(cluster.name),
    "Imported from": incident.imports?.map(({ name }) => codeSpan(name)).join(", "),
    Controllers: controllers.map(codeSpan).join(", "),
    "Next retry": nextRetryAt && formatTime(nextRetryAt),
    Runbook: runbook && codeSpan(runbook),
    Incident: codeSpan(id),
  };
  return Object.entries(values).flatMap(([name, value]) => (value ? [`**${name}:** ${value}`] : []));
}

function resources({ resources, resourceCount }: IncidentDetail): string[] {
  const shown = resources
    .slice(0, SHOWN_RESOURCES)
    .map((resource) => `${codeSpan(describeResource(resource))}: ${counted(resource.count, "failure")}`);
  return resourceCount > shown.length
    ? [...shown, `and ${counted(resourceCount - shown.length, "more resource")}`]
    : shown;
}

function fixBlock(fix: Fix, index: number): string {
  const blocks = [
    `#### ${index + 1}. ${prose(fix.title)} (${describeFixKind(fix)})`,
    fix.warning && `> **What would be lost:** ${prose(fix.warning)}`,
    prose(detailWithoutWarning(fix)),
    fix.manifest && codeBlock(fix.manifest, "yaml"),
    fix.commands.length > 0 && codeBlock(fix.commands.join("\n"), "sh"),
    fix.snippet && codeBlock(fix.snippet, "text"),
  ];
  return blocks.filter(Boolean).join("\n\n");
}

/** The failures in a few equal periods, and what else happened between them. */
function timelineBlocks(timeline: Timeline): string {
  const { from, stepSeconds, total } = timeline;
  const steps = Math.ceil(total.length / PERIODS);
  const timeAt = (step: number): string => new Date(Date.parse(from) + step * stepSeconds * SECOND).toISOString();
  const rows: [time: string, text: string][] = [];
  for (let step = 0; step < total.length; step += steps) {
    const counts = total.slice(step, step + steps);
    const [first, last] = [counts.findIndex(Boolean), counts.findLastIndex(Boolean)];
    const count = counts.reduce((sum, one) => sum + one);
    if (count > 0)
      rows.push([timeAt(step + first), `${counted(count, "failure")} until ${formatTime(timeAt(step + last + 1))}`]);
  }
  const marks = marksOf(timeline).filter(({ type }) => type !== "note");
  for (const mark of marks.slice(-SHOWN_MARKS)) rows.push([mark.time, prose(describeMark(mark))]);
  rows.sort(([a], [b]) => Date.parse(a) - Date.parse(b));
  const omission = marks.length > SHOWN_MARKS ? `${describeEarlierMarks(marks.length - SHOWN_MARKS)}\n\n` : "";
  return omission + list(rows.map(([time, text]) => `${formatTime(time)}: ${text}`));
}

function noteBlock({ time, by, edited, detail = "" }: MarkView): string {
  const heading = `${formatTime(time)}${by ? `, by ${codeSpan(by)}` : ""}${edited ? " (edited)" : ""}:`;
  return `${heading}\n\n${detail.includes("\n") ? codeBlock(detail, "text") : `> ${prose(detail)}`}`;
}

function evidenceBlocks(report: IncidentReport, room: number): string {
  let used = 0;
  const blocks = report.failures.map(evidenceBlock).filter((block, index) => {
    used += block.length;
    return index < SHOWN_FAILURES || used <= room;
  });
  const shown = report.failures.slice(0, blocks.length);
  const omissions = [
    describeSample(report, blocks.length),
    shown.some(({ surroundings }) => surroundings) && "The lines around each failure are left out.",
    shown.some(({ raw }) => (raw?.length ?? 0) > LONGEST_EVIDENCE) &&
      `Text is cut after ${counted(LONGEST_EVIDENCE, "character")}.`,
  ];
  const folded = blocks.splice(SHOWN_FAILURES);
  const fold = folded.length > 0 ? [`<details><summary>${folded.length} more</summary>`, ...folded, "</details>"] : [];
  return [omissions.filter(Boolean).join(" "), ...blocks, ...fold].filter(Boolean).join("\n\n");
}

function evidenceBlock(failure: Failure): string {
  const text = truncate(failure.raw ?? failure.summary, LONGEST_EVIDENCE);
  return `${codeSpan(describeEvidence(failure))}\n\n${codeBlock(text, "text")}`;
}
