import { z } from "zod";
import type { IncidentRecord } from "@/lib/model/incident";
import type { IncidentReport } from "@/lib/model/views";
import { readReport } from "@/lib/queries/incident";
import { maskReports } from "@/lib/queries/masked-reports";
import { createSnapshot, listVisibleSnapshots, openSnapshot, revoke } from "@/lib/queries/snapshots";
import { requireIncident, type ViewerStore, visibleRecords } from "@/lib/queries/viewer-store";
import { renderHtml } from "@/lib/reports/html";
import { renderMarkdown } from "@/lib/reports/markdown";
import { download } from "../download";
import { flag, page } from "../parameters";
import { defineRoute, type Route } from "../route";

const RENDERERS = { html: renderHtml, markdown: renderMarkdown };

async function reportOf(
  viewerStore: ViewerStore,
  record: IncidentRecord,
  mask: boolean | undefined,
): Promise<IncidentReport> {
  const report = await readReport(viewerStore, record);
  if (!mask) return report;
  const others = (await visibleRecords(viewerStore)).filter(({ id }) => id !== record.id);
  return maskReports([report], [record, ...others], viewerStore.index.scopes.values())[0] as IncidentReport;
}

export const sharingRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: "/incidents/:id/export",
    summary: "Export an incident as one self-contained HTML file, as Markdown or as JSON",
    query: z.object({ format: z.enum(["html", "markdown", "json"]).default("html"), mask: flag.optional() }),
    async handle({ viewerStore, id, query: { format, mask } }) {
      const record = await requireIncident(viewerStore, id);
      const report = await reportOf(viewerStore, record, mask);
      if (format === "json") return report;
      return download(`retrace-${record.id}`, format, RENDERERS[format]([report]));
    },
  }),
  defineRoute({
    method: "GET",
    path: "/incidents/:id/snapshots",
    summary: "List an incident's snapshots",
    async handle({ viewerStore, id }) {
      const record = await requireIncident(viewerStore, id);
      const { snapshots } = await listVisibleSnapshots(viewerStore, { limit: Number.POSITIVE_INFINITY }, record.id);
      return { snapshots };
    },
  }),
  defineRoute({
    method: "GET",
    path: "/snapshots",
    summary: "List the snapshots that the viewer may open or revoke, latest first",
    query: z.object(page),
    handle: ({ viewerStore, query }) => listVisibleSnapshots(viewerStore, query),
  }),
  defineRoute({
    method: "POST",
    path: "/incidents/:id/snapshots",
    summary: "Freeze an incident in a snapshot that outlives retention",
    body: z.strictObject({ mask: z.boolean().default(false) }),
    async handle({ viewerStore, id, body: { mask } }) {
      const record = await requireIncident(viewerStore, id);
      return createSnapshot(viewerStore, record, await reportOf(viewerStore, record, mask), mask);
    },
  }),
  defineRoute({
    method: "GET",
    path: "/snapshots/:id",
    summary: "Open a snapshot",
    handle: ({ viewerStore, id }) => openSnapshot(viewerStore, id),
  }),
  defineRoute({
    method: "DELETE",
    path: "/snapshots/:id",
    summary: "Revoke a snapshot and erase its content",
    handle: ({ viewerStore, id }) => revoke(viewerStore, id),
  }),
];
