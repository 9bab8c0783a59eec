/** The entry of a thread that imports one upload, so that a long import stalls neither pages nor collection. */
import { parentPort, workerData } from "node:worker_threads";
import { openDatabase } from "@/lib/storage/open";
import type { ImportMessage, ImportSetup } from "./importer";
import { storeFiles } from "./store-files";
import { sendError } from "./thread-errors";

function post(message: ImportMessage): void {
  parentPort?.postMessage(message);
}

const { location, teamRules, path, name } = workerData as ImportSetup;
const database = await openDatabase(location);
const outcome = await storeFiles(database, [{ path, name }], teamRules, (progress) => post({ progress })).then(
  (result) => ({ result }),
  (error) => ({ error: sendError(error) }),
);
await database.close();
post(outcome);
