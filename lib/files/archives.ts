import { createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Millis } from "@/lib/model/time";
import type { Bytes } from "./bytes";

/** A file inside an archive. Its name is only ever a label: nothing is written under it. */
export interface Member {
  name: string;
  bytes: Bytes;
  modified?: Millis;
}

export async function* gunzip(bytes: Bytes): Bytes {
  const { createGunzip } = await import("node:zlib");
  const inflater = createGunzip({ chunkSize: 64 * 1024 });
  // A failure on either side destroys the inflater, and so is thrown from the loop.
  pipeline(bytes, inflater).catch(() => {});
  yield* inflater;
}

export async function* tarMembers(bytes: Bytes): AsyncIterable<Member> {
  const { default: tar } = await import("tar-stream");
  const archive = tar.extract();
  const source = Readable.from(bytes, { objectMode: false });
  source.on("error", (error) => archive.destroy(error)).pipe(archive);
  try {
    for await (const entry of archive) {
      // A member that is left half read would destroy the archive, so the reader never gets to close it.
      const chunks = entry[Symbol.asyncIterator]() as AsyncIterator<Buffer>;
      const unclosable: Bytes = { [Symbol.asyncIterator]: () => ({ next: () => chunks.next() }) };
      const { type, name, mtime } = entry.header;
      if (type === "file") yield { name, bytes: unclosable, modified: mtime?.getTime() };
      while (!(await chunks.next()).done);
    }
  } finally {
    source.destroy();
  }
}

async function* zipFileMembers(path: string): AsyncIterable<Member> {
  const { default: yauzl } = await import("yauzl");
  const zip = await yauzl.openPromise(path, { autoClose: false });
  try {
    for await (const entry of zip.eachEntry()) {
      if (entry.fileName.endsWith("/")) continue;
      const stream = await zip.openReadStreamPromise(entry);
      try {
        yield { name: entry.fileName, bytes: stream, modified: entry.getLastModDate().getTime() };
      } finally {
        stream.destroy();
      }
    }
  } finally {
    zip.close();
  }
}

/** A zip's directory is at its end, so the archive goes to a private temporary file first. */
export async function* zipMembers(bytes: Bytes): AsyncIterable<Member> {
  const folder = await mkdtemp(join(tmpdir(), "retrace-"));
  try {
    const path = join(folder, "import.zip");
    await pipeline(bytes, createWriteStream(path, { mode: 0o600 }));
    yield* zipFileMembers(path);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
