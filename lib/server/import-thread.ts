/** The entry of a thread that imports one upload or removes what was imported, so that a long one stalls neither pages nor collection. */
import { parentPort, workerData } from "node:worker_threads";
import { READ_BYTES } from "@/lib/files/bytes";
import type { ImportResult } from "@/lib/model/views";
import { discardScope } from "@/lib/storage/discard-scope";
import { explained, openDatabase } from "@/lib/storage/open";
import type { Database } from "@/lib/storage/schema";
import type { ImportMessage, ImportSetup } from "./importer";
import { removeImport } from "./remove-import";
import { storeFiles } from "./store-files";
import { sendError } from "./thread-errors";

function post(message: ImportMessage): void {
  parentPort?.postMessage(message);
}

const { location, teamRules, task } = workerData as ImportSetup;

async function run(database: Database): Promise<ImportResult | undefined> {
  if ("remove" in task) return void (await explained(database, removeImport(database, task.remove)));
  if ("discard" in task) return void (await explained(database, discardScope(database, task.discard)));
  const { file, name, by } = task;
  try {
    const stream = file.createReadStream({ start: 0, highWaterMark: READ_BYTES });
    const upload = { name, size: (await file.stat()).size, stream };
    return await storeFiles(database, [upload], teamRules, (progress) => post({ progress }), by);
  } finally {
    await file.close();
  }
}

const database = await openDatabase(location);
const outcome = await run(database).then(
  (result) => ({ result }),
  (error) => ({ error: sendError(error) }),
);
await database.close();
post(outcome);
