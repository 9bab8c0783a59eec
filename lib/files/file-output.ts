import type { Saved } from "@/lib/dump/dump";
import type { KubeObject } from "@/lib/model/cluster";
import type { Entry, Origin } from "@/lib/model/entry";
import { isRecord } from "@/lib/model/json";
import type { Millis } from "@/lib/model/time";
import type { Contents } from "@/lib/parsing/envelopes/envelope";
import { firstFullStamp } from "@/lib/parsing/line-time";
import { parseRecord } from "@/lib/parsing/nesting";
import type { Stamp } from "@/lib/parsing/timestamps";
import type { Consumer, FileFacts } from "./consumer";
import { ExportReader } from "./exports/export-reader";
import { FileLog } from "./file-log";
import { listingOf } from "./listing";
import { KUBECTL_NOTICE } from "./not-logs";
import { objectIn, readObject } from "./records";
import { json } from "./sections/json";
import type { Output } from "./sections/section";
import type { Statuses } from "./statuses";

/** Hands the log lines, objects and records that are found in one file to the consumer and the dump. */
export class FileOutput implements Output {
  latestTime: Millis | null = null;
  /** A line of a log, an event or an object was read, or a list that says there are none. */
  hasContent = false;
  firstOverLimit: string | undefined;
  readonly exported = new ExportReader({
    line: (contents) => this.storedLine(contents),
    note: (message) => this.file.note(message),
    unread: (message) => this.file.unread(message),
  });
  private log: FileLog;
  private readonly firstStamp: Stamp | undefined;
  /** The namespaces of the section's objects, for as long as every one of them was kept. */
  private namespaces: Set<string> | undefined = new Set();

  constructor(
    private readonly consumer: Consumer,
    private readonly file: FileFacts,
  ) {
    this.firstStamp = firstFullStamp(file.head);
    this.log = new FileLog(consumer, file, file.origin, this.firstStamp);
  }

  logLine(text: string, isContent = true): void {
    this.exported.flush();
    this.hasContent ||= isContent && !KUBECTL_NOTICE.test(text);
    this.log.line(text);
  }

  otherJson(value: unknown, lines: string[]): void {
    const isContent = this.hasContent || !this.exported.lacksLines(value);
    for (const line of lines) this.logLine(line, isContent);
  }

  unorderedLine(text: string, stamp: string): void {
    this.exported.inOrder({ text }, stamp);
  }

  record(value: unknown, type?: { kind?: string; apiVersion?: string }, saved?: Saved): boolean {
    const object = objectIn(value, type);
    // An object inside a watch event or a log record may be long gone.
    const isKept = object && saved && isRecord(value) && "metadata" in value && this.file.dump.add(object, saved);
    if (isKept) this.namespaces?.add(object.metadata.namespace ?? "");
    else this.namespaces = undefined;
    // A log store's answer may have `metadata` too.
    const isObject = Boolean(object?.kind || object?.metadata.name || object?.status?.conditions);
    return (!isObject && this.exported.json(value)) || this.object(object, isKept ? this.file.statuses : undefined);
  }

  endList(list: unknown): void {
    const listing = this.namespaces && listingOf(list, this.namespaces, this.file.name);
    if (listing) this.file.dump.addListing(listing);
  }

  entry(entry: Entry): void {
    this.hasContent = true;
    this.noteTime(entry.time);
    if (entry.level !== "info" || this.consumer.wants(entry.message)) this.consumer.onEntry(entry);
  }

  sawObjects(): void {
    this.hasContent = true;
  }

  unread(message: string): void {
    this.namespaces = undefined;
    this.file.unread(message);
  }

  overLimit(message: string): void {
    this.firstOverLimit ??= message;
    this.unread(`${message} It was skipped.`);
  }

  /** The objects that follow are of another list. */
  endSection(): void {
    this.namespaces = new Set();
  }

  endEntry(): void {
    this.log.endEntry();
  }

  endLog(): void {
    this.exported.flush();
    this.noteTime(this.log.end());
  }

  /** The lines that follow are another container's. */
  nextLog(origin: Origin | undefined): void {
    this.endLog();
    this.log = new FileLog(this.consumer, this.file, origin, this.firstStamp);
  }

  private storedLine(contents: Contents): void {
    if (json.start.test(contents.text) && this.object(objectIn(parseRecord(contents.text)))) return;
    this.hasContent = true;
    this.log.storedLine(contents);
  }

  private object(object: KubeObject | undefined, statuses?: Statuses): boolean {
    if (!object) return false;
    this.hasContent = true;
    const { entries, info } = readObject(object, this.file.modified, statuses);
    if (info) this.consumer.onObject?.(info);
    for (const entry of entries) this.entry(entry);
    return true;
  }

  private noteTime(time: Millis | null): void {
    if (time !== null) this.latestTime = Math.max(time, this.latestTime ?? time);
  }
}
