import { Readable } from "node:stream";
import type { Millis } from "@/lib/model/time";
import { type Bytes, unclosable, untilFailure } from "./bytes";
import { spool } from "./spool";
import { Unreadable } from "./unreadable";

/** A file inside an archive. Its name is only ever a label: nothing is written under it. */
export interface Member {
  name: string;
  /** Where a file on disk lies. The folders above the one that was given may name its pod. */
  path?: string;
  bytes: Bytes;
  /** As it was saved, so before it is decompressed. A pipe has none. */
  size?: number;
  modified?: Millis;
}

const TAR_BLOCK = 512;
const ENCRYPTED = "it is encrypted. Unpack it with its password, and give the files.";
const UNKNOWN_METHOD = "it is packed by another method than Deflate. Unpack it, and give the files.";

/** An archive that was cut off between two files looks whole, but for the block of zeros that ends it. */
async function* withTarEnding(bytes: Bytes): Bytes {
  let last = Buffer.alloc(0);
  for await (const chunk of bytes) {
    last = Buffer.concat([last, chunk.subarray(-TAR_BLOCK)]).subarray(-TAR_BLOCK);
    yield chunk;
  }
  if (last.some((byte) => byte !== 0)) throw new Error("unexpected end of archive");
}

export async function* tarMembers(bytes: Bytes): AsyncIterable<Member> {
  const { default: tar } = await import("tar-stream");
  const archive = tar.extract();
  // The members that came before a failure of the source are read first.
  let failure: { error: unknown } | undefined;
  const source = Readable.from(
    untilFailure(withTarEnding(bytes), (error) => (failure = { error })),
    { objectMode: false },
  );
  source.pipe(archive);
  try {
    for await (const entry of archive) {
      // A member that is left half read would destroy the archive, so the reader never gets to close it.
      const chunks = entry[Symbol.asyncIterator]() as AsyncIterator<Buffer>;
      const { type, name, size, mtime } = entry.header;
      if (type === "file") yield { name, bytes: unclosable(chunks), size, modified: mtime?.getTime() };
      while (!(await chunks.next()).done);
    }
  } catch (error) {
    failure ??= { error };
  } finally {
    source.destroy();
  }
  if (failure) throw failure.error;
}

/** A zip's directory is at its end, so the archive is spooled first. */
export async function* zipMembers(name: string, bytes: Bytes): AsyncIterable<Member> {
  const { default: yauzl } = await import("yauzl");
  const file = await spool(bytes);
  try {
    const zip = await yauzl.fromFdPromise(file.fd);
    const closed: { member: string; reason: string }[] = [];
    let opened = 0;
    for await (const entry of zip.eachEntry()) {
      if (entry.fileName.endsWith("/")) continue;
      if (!entry.canDecodeFileData()) {
        closed.push({ member: entry.fileName, reason: entry.isEncrypted() ? ENCRYPTED : UNKNOWN_METHOD });
        continue;
      }
      opened += 1;
      const stream = await zip.openReadStreamPromise(entry);
      try {
        yield {
          name: entry.fileName,
          bytes: stream,
          size: entry.uncompressedSize,
          modified: entry.getLastModDate().getTime(),
        };
      } finally {
        stream.destroy();
      }
    }
    if (opened === 0 && closed[0]) throw new Unreadable(`Cannot read ${name}: ${closed[0].reason}`);
    for (const { member, reason } of closed) {
      const refuse = (): Promise<never> => Promise.reject(new Unreadable(`Cannot read ${name}/${member}: ${reason}`));
      yield { name: member, bytes: { [Symbol.asyncIterator]: () => ({ next: refuse }) } };
    }
  } finally {
    await file.close();
  }
}
