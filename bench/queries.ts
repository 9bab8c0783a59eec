import { statSync } from "node:fs";
import { join } from "node:path";
import { startRetrace, temporaryFolder } from "../e2e/support/retrace";
import { writeLog } from "./logs";
import { type Figures, failuresIn, memoryOf, millisOf, spread } from "./measure";
import { launchBrowser } from "./tools";

const SAMPLES = 60;

/** 5,000 incidents and a million failures over 12 days, read by a server that has just started. */
export async function queries(): Promise<Figures> {
  const dataDir = temporaryFolder();
  const file = await writeLog({ lines: 1e6, failEvery: 1, incidents: 5000, millisPerLine: 1000 });
  const flags = ["--max-size", "8GiB"];
  const imported = await millisOf(async () => (await startRetrace(["open", file, ...flags], { dataDir })).stop());
  const retrace = await startRetrace(flags, { dataDir });
  const ids: string[] = (await retrace.incidents()).map(({ id }: { id: string }) => id);
  const figures: Figures = {
    stored: `${(await retrace.get("/api/v1/overview")).total} incidents, ${await failuresIn(retrace, "")} failures`,
    import: `${Math.round(imported / 1000)} s, ${Math.round(statSync(join(dataDir, "retrace.db")).size / 2 ** 20)} MiB on disk`,
  };

  const paths: Record<string, (sample: number) => string> = {
    list: () => "/incidents",
    search: (sample) => `/incidents?q=why is team-${sample % 40}/app-${sample} failing?`,
    "overview with its chart": () => "/overview",
    incident: (sample) => `/incidents/${ids[sample]}`,
    timeline: (sample) => `/incidents/${ids[sample]}/timeline`,
    evidence: (sample) => `/incidents/${ids[sample]}/failures`,
  };
  for (const [name, pathFor] of Object.entries(paths)) {
    const samples: number[] = [];
    for (let sample = 0; sample < SAMPLES; sample += 1)
      samples.push(await millisOf(() => retrace.get(`/api/v1${pathFor(sample)}`)));
    figures[name] = spread(samples);
  }

  const browser = await launchBrowser();
  const loads = { rows: [] as number[], chart: [] as number[] };
  for (let sample = 0; sample < 10; sample += 1) {
    const page = await browser.newPage();
    const startedAt = performance.now();
    await page.goto(retrace.url, { waitUntil: "commit" });
    await page.locator('a[href^="/incidents/"]').first().waitFor();
    loads.rows.push(performance.now() - startedAt);
    await page.locator(".recharts-surface").first().waitFor();
    loads.chart.push(performance.now() - startedAt);
    await page.close();
  }
  await browser.close();
  figures["overview page, empty cache, until rows"] = spread(loads.rows);
  figures["overview page, empty cache, until the chart"] = spread(loads.chart);
  figures.memory = `${memoryOf(retrace)} MiB`;
  await retrace.stop();
  return figures;
}
