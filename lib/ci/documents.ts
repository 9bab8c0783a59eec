import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf, UserError } from "@/lib/model/errors";
import { FILES_SCOPE, type IncidentRecord, type Severity } from "@/lib/model/incident";
import type { IncidentReport } from "@/lib/model/views";
import { maskReports } from "@/lib/queries/masked-reports";
import { renderHtml } from "@/lib/reports/html";
import { renderJunit } from "@/lib/reports/junit";
import { renderMarkdown } from "@/lib/reports/markdown";
import { formatBaseline } from "./baseline";
import { excuseFor } from "./gate";
import type { Variants } from "./variants";

const LISTED_RESOURCES = 200;
const MASKED_GAPS = "The output of retrace analyze names the files.";

/** Paths to write. */
export interface Documents {
  markdown?: string;
  html?: string;
  junit?: string;
  writeBaseline?: string;
}

/** The baseline is never masked: it must match the next run, and stays with the code. */
export async function writeDocuments(
  reports: IncidentReport[],
  variants: Variants,
  { records, unread }: { records: IncidentRecord[]; unread: string[] },
  { markdown, html, junit, writeBaseline, mask, failOn = "warning" }: Documents & { mask?: boolean; failOn?: Severity },
): Promise<void> {
  const bounded = reports.map((report) => ({
    ...report,
    incident: { ...report.incident, resources: report.incident.resources.slice(0, LISTED_RESOURCES) },
  }));
  const newFirst = bounded.sort((a, b) => Number(a.incident.known ?? false) - Number(b.incident.known ?? false));
  const shared = mask ? maskReports(newFirst, records, [FILES_SCOPE]) : newFirst;
  const cases = shared.map(({ incident }) => ({ incident, excuse: excuseFor(incident, failOn) }));
  // The reasons name files, and so pods and namespaces.
  const gaps = mask && unread.length > 0 ? [MASKED_GAPS] : unread;

  if (markdown) await writeOutput(markdown, renderMarkdown(shared, gaps));
  if (html) await writeOutput(html, renderHtml(shared, gaps));
  if (junit) await writeOutput(junit, renderJunit(cases, gaps));
  if (writeBaseline && unread.length === 0)
    await writeOutput(
      writeBaseline,
      formatBaseline(
        reports.map(({ incident }) => incident),
        variants,
      ),
    );
}

export async function writeOutput(path: string, content: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  } catch (error) {
    throw new UserError(`Cannot write ${path}: ${messageOf(error)}.`);
  }
}
