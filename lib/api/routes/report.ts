import { z } from "zod";
import { DAY } from "@/lib/model/time";
import { readPeriodReport } from "@/lib/queries/period-report";
import { renderPeriodHtml } from "@/lib/reports/period/html";
import { renderPeriodMarkdown } from "@/lib/reports/period/markdown";
import { download } from "../download";
import { duration, filters, flag } from "../parameters";
import { defineRoute, type Route } from "../route";

const RENDERERS = { html: renderPeriodHtml, markdown: renderPeriodMarkdown };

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
      return download(`retrace-report-${report.to.slice(0, 10)}`, format, RENDERERS[format](report));
    },
  }),
];
