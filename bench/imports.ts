import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { type Retrace, startRetrace, temporaryFolder } from "../e2e/support/retrace";
import { addActivity } from "../lib/incidents/activity";
import type { IncidentRecord } from "../lib/model/incident";
import { HOUR } from "../lib/model/time";
import { databaseFileIn } from "../lib/storage/data-dir";
import { openAndMigrate } from "../lib/storage/open";
import { missingSettings } from "./cluster";
import { writeLog } from "./logs";
import { cpuOf, type Figures, memoryOf, millisOf, spread } from "./measure";

const READ = 20_000;
const COPIES = 50;
const SAMPLES = 5;
const FLAGS = ["--no-collect", "--max-size", "8GiB"];

/** As if its failures had come again every hour. */
function repeated(body: string, maxSpans: number): string {
  const counted: Pick<IncidentRecord, "count" | "tally" | "activity"> = JSON.parse(body);
  const activity: IncidentRecord["activity"] = [];
  for (let copy = COPIES - 1; copy >= 0; copy -= 1) {
    for (const [start, end, count] of counted.activity)
      addActivity(activity, [start - copy * HOUR, end - copy * HOUR, count], maxSpans);
  }
  const count = COPIES * counted.count;
  return JSON.stringify({ ...counted, count, tally: { log: count }, activity });
}

/** A data directory with one import of a million failures. A fiftieth is imported, and its rows are copied without their surrounding lines. */
async function largeStore(incidents: number): Promise<string> {
  const dataDir = temporaryFolder();
  const log = await writeLog({ lines: READ, failEvery: 1, incidents, millisPerLine: 100 });
  await (await startRetrace(["open", log], { dataDir })).stop();
  const database = await openAndMigrate({ file: databaseFileIn(dataDir) });
  await sql`pragma cache_size = -2000000`.execute(database.sql);
  await sql`pragma journal_mode = off`.execute(database.sql);
  const copies = sql`with recursive copies(n) as (select 1 union all select n + 1 from copies where n < ${COPIES - 1})`;
  await database.sql.transaction().execute(async (db) => {
    await sql`${copies} insert into failures (scope, incident_id, resource_key, time, exemplar, stored_at, body)
      select scope, incident_id, resource_key, time - n * ${HOUR}, 0, stored_at, json_remove(body, '$.surroundings')
      from failures cross join copies`.execute(db);
    await sql`${copies} insert into cursors (scope, key, incident_id, stored_at, body)
      select scope, key || n, incident_id, stored_at, body from cursors cross join copies`.execute(db);
    await sql`${copies} insert into import_journals (scope, import_id, number, incident_id, body)
      select scope, import_id, number + n * ${READ}, incident_id, body from import_journals cross join copies`.execute(
      db,
    );
    for (const [table, maxSpans] of [
      ["incidents", 240],
      ["incident_resources", 48],
    ] as const) {
      const { rows } = await sql<{
        row: number;
        body: string;
      }>`select rowid as row, body from ${sql.table(table)}`.execute(db);
      for (const { row, body } of rows)
        await sql`update ${sql.table(table)} set body = ${repeated(body, maxSpans)} where rowid = ${row}`.execute(db);
    }
  });
  await database.close();
  return dataDir;
}

async function send({ url }: Retrace, method: string, path: string, body?: string): Promise<void> {
  const response = await fetch(`${url}/api/v1${path}`, { method, body });
  if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
  await response.arrayBuffer();
}

async function importSixLines(retrace: Retrace): Promise<string> {
  const before = { cpu: cpuOf(retrace), memory: memoryOf(retrace) };
  const samples: number[] = [];
  let peak = before.memory;
  const watching = setInterval(() => (peak = Math.max(peak, memoryOf(retrace))), 20);
  for (let sample = 0; sample < SAMPLES; sample += 1) {
    const lines = Array.from({ length: 6 }, (_, attempt) => missingSettings("shop", `extra-${sample}`, attempt));
    samples.push(await millisOf(() => send(retrace, "POST", "/imports", lines.join(""))));
  }
  clearInterval(watching);
  const cpu = Math.round((1000 * (cpuOf(retrace) - before.cpu)) / SAMPLES);
  return `${spread(samples)}, ${cpu} ms of CPU each, ${peak - before.memory} MiB more`;
}

/** Asks for the list of incidents all the while. */
async function answersDuring(retrace: Retrace, removal: string): Promise<string> {
  const samples: number[] = [];
  await retrace.get("/api/v1/incidents");
  let isDone = false;
  const removing = millisOf(() => send(retrace, "DELETE", removal)).finally(() => (isDone = true));
  for (; !isDone; await sleep(50)) samples.push(await millisOf(() => retrace.get("/api/v1/incidents")));
  const took = ((await removing) / 1000).toFixed(1);
  return `${took} s; other requests ${spread(samples)}, at worst ${Math.round(Math.max(...samples))} ms`;
}

/** Small imports into a store of a million failures, and the removal of those, on SQLite. */
export async function imports(): Promise<Figures> {
  const empty = await startRetrace(FLAGS);
  const figures: Figures = { "six lines into an empty store": await importSixLines(empty) };
  await empty.stop();

  for (const incidents of [50, 5000]) {
    const retrace = await startRetrace(FLAGS, { dataDir: await largeStore(incidents) });
    const [large] = (await retrace.get("/api/v1/imports")).imports;
    figures[`six lines into 1M failures of ${incidents} incidents`] = await importSixLines(retrace);
    const [name, path] =
      incidents === 50 ? ["all imports", "/clusters/files"] : ["that import", `/imports/${large.id}`];
    figures[`  removing ${name}`] = await answersDuring(retrace, path);
    await retrace.stop();
  }
  return figures;
}
