import { stat } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import type { Readable } from "node:stream";
import { Dump, MAX_DUMP_BYTES } from "@/lib/dump/dump";
import type { Entry } from "@/lib/model/entry";
import { LimitError } from "@/lib/model/errors";
import { decodeText } from "@/lib/model/text";
import type { Millis } from "@/lib/model/time";
import { isToolState } from "@/lib/model/tool-state";
import type { ImportProgress, Skipped } from "@/lib/model/views";
import { type Member, tarMembers, zipMembers } from "./archives";
import { type Bytes, counted, HEAD_BYTES, openFile, peek } from "./bytes";
import type { Consumer } from "./consumer";
import { Copies } from "./copies";
import { DECOMPRESSORS } from "./decompress";
import { readCsv } from "./exports/csv";
import { tableIn } from "./exports/table";
import {
  formatSize,
  MAX_ARCHIVE_DEPTH,
  MAX_COMPRESSION_RATIO,
  MAX_FILES,
  MAX_UNPACKED_BYTES,
  MAX_WARNINGS,
  RATIO_FLOOR_BYTES,
} from "./limits";
import { LineSplitter } from "./lines";
import { isAsset, standInOf } from "./not-logs";
import { filesUnder, isNodeLog, isPreviousLog, originFromPath, withoutLinks } from "./paths";
import { containerOf } from "./sniff";
import { Statuses } from "./statuses";
import { isBinary, textOf } from "./text";
import { NothingWithinLimits, TextFile } from "./text-file";
import { guarded, Unreadable, unreadable } from "./unreadable";
import { Warnings } from "./warnings";

/** A file or folder, or a stream such as standard input or an upload. */
export type Input = { path: string; name?: string } | { name: string; stream: Readable; size?: number };

/** What a text file can be recognised by. */
export interface FileStart {
  /** Its path on disk, or else its name. */
  place: string;
  head: Buffer;
  size: number | null;
}

export interface ReadOptions extends Consumer {
  /** Comes before the file's entries. */
  onFile?(file: FileStart): void;
  /** The file's text, piece by piece. */
  onText?(text: string): void;
  onProgress?(progress: ImportProgress): void;
  /** Awaited between chunks, so that reading keeps pace with whatever stores the entries. */
  drain?(): Promise<void>;
}

export interface ReadResult {
  lines: number;
  /** How many held a log, events or objects. */
  files: number;
  /** The pages, images, scripts and keys that lay beside them. */
  skipped: Skipped;
  latestTime: Millis | null;
  dump: Dump;
  warnings: string[];
  /** The warnings which say that input was empty or not read in full. */
  unread: string[];
}

const PROGRESS_STEP_BYTES = 1024 * 1024;
const READABLE =
  "Give text in UTF-8, or in UTF-16 with a byte order mark, or a gzip, zstd, xz, bzip2, tar or zip of it.";

class Import {
  private lines = 0;
  private latestTime: Millis | null = null;
  private readonly dump = new Dump(Date.now());
  private readonly statuses = new Statuses();
  private readonly warnings = new Warnings();
  private filesWithContent = 0;
  private readonly skipped: Skipped = { count: 0, names: [] };
  private files = 0;
  private bytes = 0;
  private unpacked = 0;
  private progress = { name: "", bytes: 0, totalBytes: null as number | null, reportedAt: 0 };

  /** Absent while the import can hold no more than one file. */
  private copies: Copies | undefined;

  constructor(
    private readonly options: ReadOptions,
    inputs: number,
  ) {
    if (inputs > 1) this.copies = new Copies();
  }

  end(): ReadResult {
    for (const entry of this.statuses.release(this.dump)) this.options.onEntry(entry);
    if (this.dump.overflowed) {
      this.warnings.note(
        `The objects take more than the limit of ${formatSize(MAX_DUMP_BYTES)}. Each was judged, but checks could not read the later ones.`,
      );
    }
    const { lines, filesWithContent: files, skipped, latestTime, dump } = this;
    return { lines, files, skipped, latestTime, dump, ...this.warnings.lists() };
  }

  async read(input: Input): Promise<void> {
    const name = "stream" in input ? input.name : (input.name ?? input.path);
    const [linesBefore, filesBefore] = [this.lines, this.filesWithContent];
    this.progress = { name, bytes: 0, totalBytes: "stream" in input ? (input.size ?? null) : null, reportedAt: 0 };
    try {
      if ("stream" in input) await this.readFile({ name, bytes: this.metered(input.stream), size: input.size }, 0);
      else await this.readPath(input.path, name);
    } catch (error) {
      // A download that was cut off still has its first lines.
      if (!(error instanceof Unreadable) || this.lines === linesBefore) throw error;
      this.warnings.unread(`${error.message} What came before was read.`);
    }
    if (this.filesWithContent === filesBefore) {
      this.warnings.unread(`${name} ${this.progress.bytes === 0 ? "is empty" : "holds no logs, events or objects"}.`);
    }
    this.report(0);
  }

  private report(linesUnderWay: number): void {
    const { name, bytes, totalBytes } = this.progress;
    this.progress.reportedAt = this.bytes + this.unpacked;
    this.options.onProgress?.({ name, bytes, totalBytes, lines: this.lines + linesUnderWay });
  }

  private metered(stream: Readable): Bytes {
    return counted(stream, (length) => {
      this.bytes += length;
      this.progress.bytes += length;
    });
  }

  private readonly chargeUnpacked = (length: number): void => {
    this.unpacked += length;
    const isBomb = this.unpacked > RATIO_FLOOR_BYTES && this.unpacked > this.bytes * MAX_COMPRESSION_RATIO;
    if (!isBomb && this.unpacked <= MAX_UNPACKED_BYTES) return;
    const limit = isBomb ? `${MAX_COMPRESSION_RATIO} times its own size` : formatSize(MAX_UNPACKED_BYTES);
    throw new LimitError(
      `${this.progress.name} unpacks to more than the limit of ${limit}. Unpack it, and give the logs that matter.`,
    );
  };

  private async readPath(path: string, name: string): Promise<void> {
    const stats = await stat(path).catch((error) => Promise.reject(unreadable(name, error)));
    if (!stats.isDirectory()) {
      // A pipe, as from `<(kubectl logs …)`, has no size.
      const [size, modified] = stats.isFile() ? [stats.size, stats.mtimeMs] : [];
      this.progress.totalBytes = size ?? null;
      const bytes = this.metered(openFile(path, stats.size));
      return this.readFile({ name, bytes, size, modified, path: resolve(path) }, 0);
    }
    const found = [];
    for await (const file of guarded(
      name,
      filesUnder(path, (child, error) => this.warnings.unread(unreadable(child, error).message)),
    )) {
      this.checkFileCount(found.push(file));
    }
    const files = withoutLinks(found);
    this.progress.totalBytes = files.reduce((total, { size }) => total + size, 0);
    for (const file of files) {
      const bytes = this.metered(openFile(file.path, file.size));
      await this.readMember(
        { ...file, name: join(name, relative(path, file.path)), path: resolve(file.path), bytes },
        0,
      );
    }
  }

  private checkFileCount(count: number): void {
    if (count <= MAX_FILES) return;
    throw new LimitError(
      `${this.progress.name} holds more than the limit of ${MAX_FILES.toLocaleString("en")} files. Give a part of it.`,
    );
  }

  private async readMember(member: Member, depth: number): Promise<void> {
    this.copies ??= new Copies();
    try {
      await this.readFile(member, depth);
    } catch (error) {
      if (!(error instanceof Unreadable || error instanceof NothingWithinLimits)) throw error;
      this.warnings.unread(error.message);
    }
  }

  private async readFile(file: Member, depth: number): Promise<void> {
    const { name } = file;
    const { head, bytes, close } = await peek(guarded(name, file.bytes));
    const container = containerOf(head);
    const start = container ? "" : decodeText(head);
    const isMember = name !== this.progress.name;
    if (isMember && isAsset(name, start)) {
      if (++this.skipped.count <= MAX_WARNINGS) this.skipped.names.push(name);
      return void (await close());
    }
    if (!container && !isBinary(start)) {
      const standIn = standInOf(start);
      if (standIn) this.warnings.unread(`${name} is ${standIn}, and not a log. Save or download the log again.`);
      const isShort = head.length < HEAD_BYTES;
      this.options.onFile?.({ place: file.path ?? name, head, size: isShort ? head.length : (file.size ?? null) });
      return this.readText({ ...file, bytes }, start, isShort);
    }
    if (!container || container.type === "unsupported") {
      await close();
      throw new Unreadable(`Cannot read ${name}: it is ${container?.what ?? "a binary file"}. ${READABLE}`);
    }
    if (depth >= MAX_ARCHIVE_DEPTH) {
      await close();
      throw new LimitError(
        `${name} is nested in more than the limit of ${MAX_ARCHIVE_DEPTH} archives. Unpack it first.`,
      );
    }
    if (container.type === "compressed") {
      const unpacked = DECOMPRESSORS[container.compression](bytes, this.chargeUnpacked);
      return this.readFile({ ...file, bytes: unpacked }, depth + 1);
    }
    for await (const member of guarded(name, container.type === "tar" ? tarMembers(bytes) : zipMembers(name, bytes))) {
      this.checkFileCount(++this.files);
      if (isToolState(member.name)) continue;
      const contents = container.type === "zip" ? counted(member.bytes, this.chargeUnpacked) : member.bytes;
      await this.readMember({ ...member, name: `${name}/${member.name}`, bytes: contents }, depth + 1);
    }
  }

  private async readText({ name, path, bytes, modified }: Member, start: string, isShort: boolean): Promise<void> {
    const { copies, options } = this;
    copies?.nextFile();
    const onEntry = (entry: Entry): void => (copies?.isCopy(entry) ? undefined : options.onEntry(entry));
    const unread = (message: string): void => this.warnings.unread(`${name}: ${message}`);
    const table = await tableIn(start, isShort);
    const file = new TextFile(
      { ...options, onEntry },
      {
        name,
        modified,
        dump: this.dump,
        statuses: this.statuses,
        head: table ? [] : start.replaceAll("\u00a0", " ").split(/\r\n?|\n/),
        origin: originFromPath(path ?? name),
        isOfNode: isNodeLog(path ?? name),
        isPrevious: isPreviousLog(path ?? name),
        note: (message) => this.warnings.note(`${name}: ${message}`),
        unread,
      },
    );
    const splitter = new LineSplitter(file, /\r[^\n]/.test(start) && !start.includes("\n") ? "\r" : "\n");
    let damage: Unreadable | undefined;
    try {
      const text = this.paced(textOf(bytes), file);
      if (table) await readCsv(text, table, file, unread);
      else for await (const piece of text) splitter.write(piece);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      damage = error;
    }
    splitter.end();
    file.end();
    this.lines += file.lines;
    const { hasContent, latestTime } = file.output;
    if (hasContent) this.filesWithContent++;
    if (latestTime !== null) this.latestTime = Math.max(latestTime, this.latestTime ?? latestTime);
    if (damage) throw damage;
  }

  private async *paced(text: AsyncIterable<string>, file: TextFile): AsyncIterable<string> {
    for await (const piece of text) {
      this.options.onText?.(piece);
      yield piece;
      if (this.bytes + this.unpacked >= this.progress.reportedAt + PROGRESS_STEP_BYTES) this.report(file.lines);
      await this.options.drain?.();
    }
  }
}

/** Reads logs, events and objects from files in any form that people save them in, streaming, in bounded memory. */
export async function readInputs(inputs: Input[], options: ReadOptions): Promise<ReadResult> {
  const reading = new Import(options, inputs.length);
  for (const input of inputs) await reading.read(input);
  return reading.end();
}
