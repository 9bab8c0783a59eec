import { z } from "zod";
import { DAY } from "@/lib/model/time";
import { readPeriodReport } from "@/lib/queries/period-report";
import { REPORT_POLICY } from "@/lib/reports/html/document";
import { renderPeriodHtml } from "@/lib/reports/period/html";
import { renderPeriodMarkdown } from "@/lib/reports/period/markdown";
import { duration, filters, flag } from "../parameters";
import { defineRoute, type Route } from "../route";

const DOCUMENTS = {
  html: { render: renderPeriodHtml, type: "text/html", extension: "html" },
  markdown: { render: renderPeriodMarkdown, type: "text/markdown", extension: "md" },
};

export const reportRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: "/report",
    summary: "What is open, and what broke, recovered, regressed and could not be seen in a period",
    query: z.object({
      since: duration.optional().describe("How far back; 24h unless given"),
      cluster: filters.cluster.describe("Cluster keys or names"),
      format: z.enum(["json", "html", "markdown"]).default("json"),
      mask: flag.optional(),
    }),
    async handle({ viewerStore, query: { since = DAY, cluster, format, mask } }) {
      const report = await readPeriodReport(viewerStore, { since, cluster, mask });
      if (format === "json") return report;
      const { render, type, extension } = DOCUMENTS[format];
      const headers = {
        "content-type": `${type}; charset=utf-8`,
        "content-disposition": `attachment; filename="retrace-report-${report.to.slice(0, 10)}.${extension}"`,
        "content-security-policy": REPORT_POLICY,
      };
      return new Response(render(report), { headers });
    },
  }),
];
