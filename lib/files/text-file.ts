import type { Dump, Saved } from "@/lib/dump/dump";
import { Tail } from "@/lib/dump/log-tails";
import type { KubeObject } from "@/lib/model/cluster";
import type { Entry, Origin } from "@/lib/model/entry";
import { LimitError } from "@/lib/model/errors";
import type { ObjectInfo } from "@/lib/model/inventory";
import { isRecord } from "@/lib/model/json";
import { workloadOf } from "@/lib/model/ref";
import type { Millis } from "@/lib/model/time";
import type { Contents } from "@/lib/parsing/envelopes/envelope";
import { withoutColour } from "@/lib/parsing/line";
import { firstFullStamp } from "@/lib/parsing/line-time";
import { createLogReader, type LogReader } from "@/lib/parsing/log-reader";
import { parseRecord } from "@/lib/parsing/nesting";
import { type RawStamp, readStamp, type Stamp } from "@/lib/parsing/timestamps";
import { BugReport } from "./bug-report";
import { DECORATION, Markdown } from "./decoration";
import { hasHeader, isDocument } from "./document";
import type { Row } from "./exports/columns";
import { BROKEN_JSON, ExportReader, missingLines } from "./exports/export-reader";
import { isBrokenExport, joinedRecords, startsExport } from "./exports/json-text";
import { formatSize, MAX_LINE_LENGTH, MAX_SKIPPED_LENGTH } from "./limits";
import type { LineSink } from "./lines";
import { listingOf } from "./listing";
import { KUBECTL_NOTICE } from "./not-logs";
import { objectIn, readObject } from "./records";
import { describe } from "./sections/describe";
import { JsonSection, json } from "./sections/json";
import { logcli } from "./sections/logcli";
import { indentOf, type Output, type Section, type SectionType } from "./sections/section";
import { yaml } from "./sections/yaml";
import type { Statuses } from "./statuses";
import { isBinaryLine } from "./text";
import { Wrapping } from "./wrapping";

export interface Consumer {
  wants(line: string): boolean;
  surroundings?: boolean;
  onEntry(entry: Entry): void;
  onObject?(object: ObjectInfo): void;
  /** Every log line. */
  onLine?(text: string): void;
}

interface FileFacts {
  name: string;
  origin?: Origin;
  isOfNode?: boolean;
  /** It is the log of a container's run before its last restart. */
  isPrevious?: boolean;
  modified?: Millis;
  /** Takes its objects. */
  dump: Dump;
  statuses: Statuses;
  /** The lines of its first few kilobytes. */
  head: string[];
  note(message: string): void;
  unread(message: string): void;
}

/** All that is left of one file is past a limit. In a folder or an archive, the others are still read. */
export class NothingWithinLimits extends LimitError {}

const SECTIONS = [json, yaml, describe, logcli];
/** A file whose first lines of JSON are all a program's own is not searched for a log store's records any further. */
const MAX_JSON_PROBES = 200;
/** Docker's own file, whose split lines the parser joins. */
const DOCKER_LINE = /^\{"log":".*"stream":"std(?:out|err)",(?:"attrs":\{[^}]*\},)?"time":"[^"]*"\}\s*$/;
const MAX_PROSE_LINES = 1000;
const DUMP_MARKER =
  /^==== (?:START|END) logs for (?:container (?<container>\S+) of pod )?(?<namespace>[^\s/]+)\/(?<pod>\S+) ====/;
/** The start of nearly every line of a busy log, which nothing else here starts with. */
const PLAINLY_LOG =
  /^(?:\{"(?:level|severity|ts|time|log)"(?!: ?\[)|[IWEF]\d{4} |\d{4}-\d\d-\d\dT[\d:.]{8,18}Z(?:\t| (?!\{))|time=|\[pod\/)/;

/** Reads one text file, in which logs, objects, tables and a terminal's leftovers may follow one another. */
export class TextFile implements LineSink {
  latestTime: Millis | null = null;
  /** A line of a log, an event or an object was read, or a list that says there are none. */
  hasContent = false;
  private textLines = 0;
  /** The counts at the start of the current section. */
  private beforeSection = { textLines: 0, storedLines: 0 };
  private log: LogReader;
  private origin: Origin | undefined;
  private tail: Tail | undefined;
  private section: Section | undefined;
  /** The namespaces of the section's objects, for as long as every one of them was kept. */
  private namespaces: Set<string> | undefined = new Set();
  private readonly markdown = new Markdown();
  private readonly report: BugReport | undefined;
  /** It began as running text, and no line of a log has come yet. */
  private inDocument: boolean;
  private readonly firstStamp: Stamp | undefined;
  private readonly prose: string[] = [];
  private skipped = 0;
  private indentedByTab = false;
  private firstOverLimit: string | undefined;
  private jsonProbes = 0;
  private hasBinaryLines = false;
  private readonly exported = new ExportReader({
    line: (contents) => this.storedLine(contents),
    note: (message) => this.file.note(message),
    unread: (message) => this.file.unread(message),
  });

  private readonly output: Output = {
    logLine: (text) => this.logLine(text),
    otherJson: (value, lines) => this.otherJson(value, lines),
    unorderedLine: (text, stamp) => this.exported.inOrder({ text }, stamp),
    record: (value, type, saved) => this.record(value, type, saved),
    endList: (list) => {
      const listing = this.namespaces && listingOf(list, this.namespaces, this.file.name);
      if (listing) this.file.dump.addListing(listing);
    },
    sawObjects: () => {
      this.hasContent = true;
    },
    entry: (entry) => {
      this.hasContent = true;
      this.noteTime(entry.time);
      if (entry.level !== "info" || this.consumer.wants(entry.message)) this.consumer.onEntry(entry);
    },
    unread: (message) => {
      this.namespaces = undefined;
      this.file.unread(message);
    },
    overLimit: (message) => {
      this.namespaces = undefined;
      this.firstOverLimit ??= message;
      this.file.unread(`${message} It was skipped.`);
    },
  };

  constructor(
    private readonly consumer: Consumer,
    private readonly file: FileFacts,
  ) {
    this.report = BugReport.startingWith(file.head);
    this.inDocument =
      isDocument(file.head, this.report !== undefined) && !file.head.some((line) => this.sectionAt(line.trimStart()));
    this.firstStamp = firstFullStamp(file.head);
    this.log = this.openLog(file.origin);
  }

  /** Without blank lines, decoration and an export's own syntax, so that a log gives one count however it was saved. */
  get lines(): number {
    return this.textLines + this.exported.lines;
  }

  line(raw: string): void {
    this.inDocument &&= !hasHeader(raw);
    if (this.inDocument) return;
    const records = joinedRecords(raw);
    if (records) {
      for (const record of records) this.line(record);
      return;
    }
    if (!this.section && !this.report && !this.markdown.active && PLAINLY_LOG.test(raw)) {
      this.textLines++;
      this.logLineOrRecord(raw);
      return;
    }
    this.hasBinaryLines ||= isBinaryLine(raw);
    const clean = withoutColour(raw.endsWith("\r") ? raw.slice(0, -1) : raw).replace(/^[\0\uFEFF]+/, "");
    const line = this.report ? this.report.unmark(clean) : this.markdown.strip(clean, this.lines === 0);
    const text = line.trimStart();
    if (text === "") return;
    // Pretty-printed entries that were written with no line break between them.
    if (text === "}{") {
      this.line("}");
      this.line("{");
      return;
    }
    // Indented, it could be a line of a script in a YAML string.
    const isDecoration = DECORATION.test(text);
    if (!(isDecoration && indentOf(line) === 0) && this.section?.take(line)) {
      this.textLines++;
      return;
    }
    this.endSection();
    if (isDecoration) return;
    if (this.lines === 0) this.indentedByTab = line[0] === "\t";
    this.textLines++;
    const marker = text[0] === "=" ? DUMP_MARKER.exec(text.slice(0, 1000))?.groups : undefined;
    if (marker?.pod) {
      this.endLog();
      this.log = this.openLog(
        text.startsWith("==== START") ? { ...marker, workload: workloadOf(marker.pod) } : undefined,
      );
      return;
    }
    // klog indents the lines of a value with a tab, and they stay with their entry.
    this.section =
      line[0] === "\t" && !this.indentedByTab ? undefined : this.sectionAt(text)?.open(this.output, indentOf(line));
    if (this.section?.take(line)) return;
    if (this.report?.isProse(line)) this.setAside(line);
    else this.logLineOrRecord(line);
  }

  /** Takes a row of a log store's table, and says whether it held a line. */
  row(row: Row, lineColumn: string | undefined): boolean {
    this.hasBinaryLines ||= row.some(({ value }) => isBinaryLine(String(value)));
    return this.exported.row(row, lineColumn);
  }

  /** Only a JSON list that was saved without line breaks may be longer than the limit. */
  piece(text: string, position: "first" | "middle" | "last"): void {
    if (position === "first") {
      this.endSection();
      this.textLines++;
      this.skipped = 0;
      const start = text.slice(0, 4096).trimStart();
      if (this.sectionAt(start) === json) this.section = new JsonSection(this.output);
      else this.output.overLimit(`Line ${this.lines} is longer than the limit of ${formatSize(MAX_LINE_LENGTH)}.`);
    }
    if (this.section instanceof JsonSection) this.feedJson(this.section, text);
    else this.skipped += text.length;
    if (this.skipped > MAX_SKIPPED_LENGTH) this.refuse();
  }

  end(): void {
    this.endSection();
    this.endLog();
    this.endProse();
    if (this.inDocument) this.file.note("It is running text, and not a log, so it was skipped.");
    if (this.firstOverLimit && !this.hasContent) this.refuse();
    if (this.hasBinaryLines)
      this.file.unread("A part of it is binary, or in another encoding. Save that part by itself.");
    const { columnsWithoutLines } = this.exported;
    if (columnsWithoutLines && !this.hasContent) this.file.unread(missingLines(columnsWithoutLines));
  }

  private feedJson(section: JsonSection, text: string): void {
    for (let rest = section.feed(text); /\S/.test(rest); ) {
      this.endSection();
      const next = new JsonSection(this.output);
      this.section = next;
      rest = next.feed(rest);
    }
  }

  private setAside(sentence: string): void {
    this.textLines--;
    this.log.flush();
    if (this.prose.length <= MAX_PROSE_LINES && this.consumer.wants(sentence)) this.prose.push(sentence);
  }

  /** Where there is no log at all, the error can only be in the sentences. */
  private endProse(): void {
    if (this.prose.length === 0) return;
    // A program's plain error cannot always be told from a sentence, so a run must not pass without it.
    if (this.hasContent || this.prose.length > MAX_PROSE_LINES) {
      this.file.unread(
        "It reads as a bug report, so its prose was left out, though it mentions errors. " +
          "If it is a log, take out its Markdown headings and code fences.",
      );
    }
    if (this.hasContent) return;
    this.textLines += this.prose.length;
    for (const sentence of this.prose) this.logLine(sentence);
    this.endLog();
  }

  private refuse(): never {
    this.endLog();
    throw new NothingWithinLimits(
      `${this.file.name}: ${this.firstOverLimit} Is it a log, with one entry on each line?`,
    );
  }

  private openLog(origin: Origin | undefined): LogReader {
    const { wants, surroundings, onEntry } = this.consumer;
    const { firstStamp } = this;
    this.origin = origin;
    this.tail = origin?.container ? new Tail() : undefined;
    const { dump, isOfNode } = this.file;
    const now = dump.latestPossibleIn(origin, isOfNode);
    const warn = this.file.unread;
    return createLogReader({
      emit: onEntry,
      wants,
      surroundings,
      origin,
      now,
      firstStamp,
      warn,
      isFile: true,
      isOfNode,
      rejoin: () => new Wrapping(),
    });
  }

  private sectionAt(text: string): SectionType | undefined {
    return startsExport(text) ? json : SECTIONS.find(({ start }) => start.test(text));
  }

  private logLineOrRecord(text: string): void {
    const isWorthTrying = this.exported.hasFoundLines || this.jsonProbes < MAX_JSON_PROBES;
    if (!isWorthTrying || !/^\s*\{/.test(text)) this.logLine(text);
    else if (DOCKER_LINE.test(text)) {
      this.jsonProbes++;
      this.logLine(text);
    } else this.jsonLine(text);
  }

  private jsonLine(text: string): void {
    const value = parseRecord(text.trim());
    if (this.exported.json(value)) this.textLines--;
    else {
      if (!value && isBrokenExport(text)) this.file.unread(BROKEN_JSON);
      this.otherJson(value, [text]);
      if (this.hasContent) this.jsonProbes++;
    }
  }

  private otherJson(value: unknown, lines: string[]): void {
    const isContent = this.hasContent || !this.exported.lacksLines(value);
    for (const line of lines) this.logLine(line, isContent);
  }

  private logLine(text: string, isContent = true): void {
    this.exported.flush();
    this.hasContent ||= isContent && !KUBECTL_NOTICE.test(text);
    this.consumer.onLine?.(text);
    this.tail?.push(text);
    this.log.push(text);
  }

  private storedLine({ text, ...envelope }: Contents): void {
    if (json.start.test(text) && this.object(objectIn(parseRecord(text)))) return;
    this.hasContent = true;
    const stamp = this.consumer.onLine && readStamp((envelope.stamp ?? "") as RawStamp);
    this.consumer.onLine?.(stamp ? `${new Date(stamp.wall - (stamp.offset ?? 0)).toISOString()} ${text}` : text);
    this.log.push(text, undefined, envelope.stream === undefined ? undefined : envelope);
  }

  private record(value: unknown, type?: { kind?: string; apiVersion?: string }, saved?: Saved): boolean {
    const object = objectIn(value, type);
    // An object inside a watch event or a log record may be long gone.
    const isKept = object && saved && isRecord(value) && "metadata" in value && this.file.dump.add(object, saved);
    if (isKept) this.namespaces?.add(object.metadata.namespace ?? "");
    else this.namespaces = undefined;
    // A log store's answer may have `metadata` too.
    const isObject = Boolean(object?.kind || object?.metadata.name || object?.status?.conditions);
    return (!isObject && this.exported.json(value)) || this.object(object, isKept ? this.file.statuses : undefined);
  }

  private object(object: KubeObject | undefined, statuses?: Statuses): boolean {
    if (!object) return false;
    this.hasContent = true;
    const { entries, info } = readObject(object, this.file.modified, statuses);
    if (info) this.consumer.onObject?.(info);
    for (const entry of entries) this.output.entry(entry);
    return true;
  }

  private noteTime(time: Millis | null): void {
    if (time !== null) this.latestTime = Math.max(time, this.latestTime ?? time);
  }

  private endSection(): void {
    const { section } = this;
    this.section = undefined;
    section?.end();
    const isExport = section !== undefined && this.exported.lines > this.beforeSection.storedLines;
    if (isExport) this.textLines = this.beforeSection.textLines;
    this.beforeSection = { textLines: this.textLines, storedLines: this.exported.lines };
    if (section) this.namespaces = new Set();
  }

  private endLog(): void {
    this.exported.flush();
    this.log.flush();
    const end = this.log.latestTime();
    this.noteTime(end);
    if (this.origin && end !== null) this.file.dump.addLog(this.origin, end);
    if (this.origin && this.tail) this.file.dump.tails.add(this.origin, this.file.isPrevious === true, this.tail, end);
  }
}
