import type { FileHandle } from "node:fs/promises";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { MAX_UPLOAD_BYTES } from "@/lib/files/limits";
import { spool } from "@/lib/files/spool";
import { codeOf, LimitError, RequestError, UserError } from "@/lib/model/errors";
import type { ImportProgress, ImportResult } from "@/lib/model/views";
import type { TeamRule } from "@/lib/rules/classifier";
import type { DatabaseLocation } from "@/lib/storage/open";
import { PACKAGE_ROOT } from "./package-root";
import { receiveError, type SentError } from "./thread-errors";

export interface ImportSetup {
  location: DatabaseLocation;
  teamRules: TeamRule[];
  /** The thread takes the file over, and closes it. */
  task: { file: FileHandle; name: string; by?: string } | { remove: string } | { discard: string };
}

export type ImportMessage = { progress: ImportProgress } | { result?: ImportResult } | { error: SentError };

/** Imports uploads, and removes imports, one after another and each in a thread. */
export class Importer {
  progress: ImportProgress | null = null;
  /** Runs a task once the earlier ones have ended, since each holds the imported incidents in memory. */
  readonly inTurn = pLimit(1);
  private worker: Worker | undefined;
  private stopped = false;

  constructor(private readonly setup: Pick<ImportSetup, "location" | "teamRules">) {}

  async upload(
    name: string,
    body: ReadableStream<Uint8Array>,
    declaredBytes: number,
    by?: string,
  ): Promise<ImportResult> {
    refuseAbove(declaredBytes, name);
    // Saved first, so that a slow sender does not hold up other imports.
    const file = await spool(limited(body, name)).catch(explainCutOff);
    return this.inTurn(() => this.run<ImportResult>({ file, name, by }));
  }

  remove(id: string): Promise<void> {
    return this.inTurn(() => this.run({ remove: id }));
  }

  /** Removes all imported files, or the demo. */
  discard(scope: string): Promise<void> {
    return this.inTurn(() => this.run({ discard: scope }));
  }

  /** Ends the import that is under way, of which nothing is then stored. */
  async stop(): Promise<void> {
    this.stopped = true;
    await this.worker?.terminate();
  }

  private run<Result>(task: ImportSetup["task"]): Promise<Result> {
    return new Promise<Result>((resolve, reject) => {
      const interrupted = new RequestError("unavailable", "Retrace is stopping; try again when it is back.");
      if (this.stopped) throw interrupted;
      const script = join(PACKAGE_ROOT, "dist/import-thread.js");
      this.worker = new Worker(script, {
        workerData: { ...this.setup, task },
        transferList: "file" in task ? [task.file] : [],
      })
        .on("message", (message: ImportMessage) => {
          if ("progress" in message) this.progress = message.progress;
          else if ("error" in message) reject(receiveError(message.error));
          else resolve(message.result as Result);
        })
        .on("error", reject)
        .on("exit", () => reject(interrupted));
    }).finally(() => {
      this.progress = null;
    });
  }
}

function explainCutOff(error: unknown): never {
  throw codeOf(error) === "ECONNRESET" ? new UserError("The upload was cut off, so nothing was imported.") : error;
}

function refuseAbove(bytes: number, name: string): void {
  if (bytes <= MAX_UPLOAD_BYTES) return;
  const limit = `${MAX_UPLOAD_BYTES / 1024 ** 2} MiB`;
  throw new LimitError(
    `${name} is over the upload limit of ${limit}; compress it, or use \`retrace open\`, which has none.`,
  );
}

async function* limited(body: ReadableStream<Uint8Array>, name: string): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of body as unknown as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    refuseAbove(bytes, name);
    yield chunk;
  }
}
