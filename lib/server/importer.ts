import { createWriteStream, rmSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { Worker } from "node:worker_threads";
import { MAX_UPLOAD_BYTES } from "@/lib/files/limits";
import { codeOf, LimitError, RequestError, UserError } from "@/lib/model/errors";
import type { ImportProgress, ImportResult } from "@/lib/model/views";
import type { TeamRule } from "@/lib/rules/classifier";
import type { DatabaseLocation } from "@/lib/storage/open";
import { PACKAGE_ROOT } from "./package-root";
import { receiveError, type SentError } from "./thread-errors";

export interface ImportSetup {
  location: DatabaseLocation;
  teamRules: TeamRule[];
  path: string;
  name: string;
}

export type ImportMessage = { progress: ImportProgress } | { result: ImportResult } | { error: SentError };

/** Imports uploads one after another, each in a thread. */
export class Importer {
  progress: ImportProgress | null = null;
  private readonly folders = new Set<string>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly setup: Pick<ImportSetup, "location" | "teamRules">) {}

  async upload(name: string, body: ReadableStream<Uint8Array>, declaredBytes: number): Promise<ImportResult> {
    refuseAbove(declaredBytes, name);
    const folder = await mkdtemp(join(tmpdir(), "retrace-upload-")).catch(explainUnsaved);
    this.folders.add(folder);
    try {
      // On disk first, because a zip is read from its end.
      const path = join(folder, "upload");
      await pipeline(limited(body, name), createWriteStream(path)).catch(explainUnsaved);
      return await this.inTurn(() => this.run({ ...this.setup, path, name }));
    } finally {
      this.folders.delete(folder);
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** Uploads are not redacted yet, so none may outlive the server. */
  discardUploads(): void {
    for (const folder of this.folders) rmSync(folder, { recursive: true, force: true });
  }

  /** Runs a task once the earlier ones have ended, since each holds the imported incidents in memory. */
  inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = this.queue.then(task);
    this.queue = result.catch(() => {});
    return result;
  }

  private run(setup: ImportSetup): Promise<ImportResult> {
    return new Promise<ImportResult>((resolve, reject) => {
      new Worker(join(PACKAGE_ROOT, "dist/import-thread.js"), { workerData: setup })
        .on("message", (message: ImportMessage) => {
          if ("progress" in message) this.progress = message.progress;
          else if ("result" in message) resolve(message.result);
          else reject(receiveError(message.error));
        })
        .on("error", reject);
    }).finally(() => {
      this.progress = null;
    });
  }
}

function explainUnsaved(error: unknown): never {
  const code = codeOf(error);
  if (code === "ECONNRESET") throw new UserError("The upload was cut off, so nothing was imported.");
  if (!code || !["ENOSPC", "EROFS", "EACCES", "ENOENT"].includes(code)) throw error;
  throw new RequestError(
    "unavailable",
    `The upload cannot be saved in ${tmpdir()} (${code}); set TMPDIR to a writable folder with room for it.`,
  );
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
