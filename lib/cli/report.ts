import { existsSync } from "node:fs";
import { resolve } from "node:path";
import envPaths from "env-paths";
import { writeOutput } from "@/lib/ci/documents";
import { clientOf } from "@/lib/mcp/remote-answers";
import { FULL_ACCESS } from "@/lib/model/access";
import type { PeriodReport } from "@/lib/model/api/period-report";
import { UserError } from "@/lib/model/errors";
import { IncidentIndex } from "@/lib/queries/incident-index";
import { type PeriodWanted, readPeriodReport } from "@/lib/queries/period-report";
import { renderPeriodHtml } from "@/lib/reports/period/html";
import { renderPeriodMarkdown } from "@/lib/reports/period/markdown";
import { renderPeriodText } from "@/lib/reports/period/terminal";
import { databaseFileIn, tryLockDataDir } from "@/lib/storage/data-dir";
import { explained, openAndMigrate, openDatabase } from "@/lib/storage/open";
import { printJson, terminalOptions } from "./output";

/** A document goes to its file, or with none to standard output. */
interface ReportFlags extends Omit<PeriodWanted, "cluster"> {
  cluster?: string;
  url?: string;
  dataDir?: string;
  json?: boolean;
  markdown?: string | true;
  html?: string | true;
}

export async function report(flags: ReportFlags): Promise<void> {
  const { url, json, markdown, html } = flags;
  const printed = [json, markdown, html].filter((flag) => flag === true).length;
  if (printed > 1) throw new UserError("Only one form can be printed; give --markdown and --html a file each.");
  if (typeof html === "string" && typeof markdown === "string" && resolve(html) === resolve(markdown)) {
    throw new UserError(`${html} is given for both --markdown and --html; give each its own file.`);
  }
  const period = await (url ? askServer(url, flags) : readStore(flags));
  for (const [target, render] of [
    [markdown, renderPeriodMarkdown],
    [html, renderPeriodHtml],
  ] as const) {
    if (target === true) process.stdout.write(render(period));
    else if (target !== undefined) await writeOutput(target, render(period));
  }
  if (json) printJson(period);
  else if (printed === 0) process.stdout.write(renderPeriodText(period, terminalOptions()));
}

function askServer(url: string, { since, cluster, mask = false }: ReportFlags): Promise<PeriodReport> {
  const get = clientOf({ url, cluster, token: process.env.RETRACE_TOKEN });
  return get("report", { since: `${Math.ceil(since)}ms`, mask: String(mask) });
}

async function readStore(flags: ReportFlags): Promise<PeriodReport> {
  const dataDir = resolve(flags.dataDir ?? envPaths("retrace", { suffix: "" }).data);
  const file = databaseFileIn(dataDir);
  if (!existsSync(file)) {
    throw new UserError(
      `There is no store at ${file}; name its folder with --data-dir, or a running Retrace with --url.`,
    );
  }
  // A Retrace that holds the store has prepared it, and goes on writing while this reads.
  const unlock = tryLockDataDir(dataDir);
  const database = await (unlock ? openAndMigrate({ file }) : openDatabase({ file })).finally(() => unlock?.());
  try {
    const wanted = { ...flags, cluster: flags.cluster ? [flags.cluster] : undefined };
    const index = new IncidentIndex(database.sql);
    const viewerStore = { sql: database.sql, index, access: FULL_ACCESS, now: Date.now() };
    return await explained(
      database,
      index.refresh().then(() => readPeriodReport(viewerStore, wanted)),
    );
  } finally {
    await database.close();
  }
}
