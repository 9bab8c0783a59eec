import { LimitError } from "@/lib/model/errors";
import { workloadOf } from "@/lib/model/ref";
import { withoutColour } from "@/lib/parsing/line";
import { parseRecord } from "@/lib/parsing/nesting";
import { BugReport } from "./bug-report";
import type { Consumer, FileFacts } from "./consumer";
import { DECORATION, Markdown } from "./decoration";
import { hasHeader, isDocument } from "./document";
import type { Row } from "./exports/columns";
import { BROKEN_JSON, missingLines } from "./exports/export-reader";
import { isBrokenExport, joinedRecords, startsExport } from "./exports/json-text";
import { FileOutput } from "./file-output";
import { formatSize, MAX_LINE_LENGTH, MAX_SKIPPED_LENGTH } from "./limits";
import type { LineSink } from "./lines";
import { describe } from "./sections/describe";
import { JsonSection, json } from "./sections/json";
import { logcli } from "./sections/logcli";
import { indentOf, type Section, type SectionType } from "./sections/section";
import { yaml } from "./sections/yaml";
import { isBinaryLine } from "./text";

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

/** Tells what each line of a file is part of. Logs, objects, tables and a terminal's leftovers may follow one another. */
export class TextFile implements LineSink {
  readonly output: FileOutput;
  private textLines = 0;
  /** The counts at the start of the current section. */
  private beforeSection = { textLines: 0, storedLines: 0 };
  private section: Section | undefined;
  private readonly markdown = new Markdown();
  private readonly report: BugReport | undefined;
  /** It began as running text, and no line of a log has come yet. */
  private inDocument: boolean;
  private readonly prose: string[] = [];
  private skipped = 0;
  private indentedByTab = false;
  private jsonProbes = 0;
  private hasBinaryLines = false;

  constructor(
    private readonly consumer: Consumer,
    private readonly file: FileFacts,
  ) {
    this.report = BugReport.startingWith(file.head);
    this.inDocument =
      isDocument(file.head, this.report !== undefined) && !file.head.some((line) => this.sectionAt(line.trimStart()));
    this.output = new FileOutput(consumer, file);
  }

  /** Without blank lines, decoration and an export's own syntax, so that a log gives one count however it was saved. */
  get lines(): number {
    return this.textLines + this.output.exported.lines;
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
      this.output.nextLog(text.startsWith("==== START") ? { ...marker, workload: workloadOf(marker.pod) } : undefined);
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
    return this.output.exported.row(row, lineColumn);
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
    this.output.endLog();
    this.endProse();
    if (this.inDocument) this.file.note("It is running text, and not a log, so it was skipped.");
    if (this.output.firstOverLimit && !this.output.hasContent) this.refuse();
    if (this.hasBinaryLines)
      this.file.unread("A part of it is binary, or in another encoding. Save that part by itself.");
    const { columnsWithoutLines } = this.output.exported;
    if (columnsWithoutLines && !this.output.hasContent) this.file.unread(missingLines(columnsWithoutLines));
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
    this.output.endEntry();
    if (this.prose.length <= MAX_PROSE_LINES && this.consumer.wants(sentence)) this.prose.push(sentence);
  }

  /** Where there is no log at all, the error can only be in the sentences. */
  private endProse(): void {
    if (this.prose.length === 0) return;
    // A program's plain error cannot always be told from a sentence, so a run must not pass without it.
    if (this.output.hasContent || this.prose.length > MAX_PROSE_LINES) {
      this.file.unread(
        "It reads as a bug report, so its prose was left out, though it mentions errors. " +
          "If it is a log, take out its Markdown headings and code fences.",
      );
    }
    if (this.output.hasContent) return;
    this.textLines += this.prose.length;
    for (const sentence of this.prose) this.output.logLine(sentence);
    this.output.endLog();
  }

  private refuse(): never {
    this.output.endLog();
    throw new NothingWithinLimits(
      `${this.file.name}: ${this.output.firstOverLimit} Is it a log, with one entry on each line?`,
    );
  }

  private sectionAt(text: string): SectionType | undefined {
    return startsExport(text) ? json : SECTIONS.find(({ start }) => start.test(text));
  }

  private logLineOrRecord(text: string): void {
    const isWorthTrying = this.output.exported.hasFoundLines || this.jsonProbes < MAX_JSON_PROBES;
    if (!isWorthTrying || !/^\s*\{/.test(text)) this.output.logLine(text);
    else if (DOCKER_LINE.test(text)) {
      this.jsonProbes++;
      this.output.logLine(text);
    } else this.jsonLine(text);
  }

  private jsonLine(text: string): void {
    const value = parseRecord(text.trim());
    if (this.output.exported.json(value)) this.textLines--;
    else {
      if (!value && isBrokenExport(text)) this.file.unread(BROKEN_JSON);
      this.output.otherJson(value, [text]);
      if (this.output.hasContent) this.jsonProbes++;
    }
  }

  private endSection(): void {
    const { section } = this;
    this.section = undefined;
    section?.end();
    const isExport = section !== undefined && this.output.exported.lines > this.beforeSection.storedLines;
    if (isExport) this.textLines = this.beforeSection.textLines;
    this.beforeSection = { textLines: this.textLines, storedLines: this.output.exported.lines };
    if (section) this.output.endSection();
  }
}
