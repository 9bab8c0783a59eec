import { formatSize, MAX_LINE_LENGTH } from "../limits";
import type { Output, Section, SectionType } from "./section";

type Tree = Record<string, unknown>;

/** Grafana's names for what Cloud Logging calls these. */
const ALIASES: Record<string, string> = { Line: "textPayload", Time: "timestamp" };
const MAX_KEY_DEPTH = 10;

function splitRow(row: string, delimiter: string): string[] {
  const cells: string[] = [];
  for (let at = 0; at <= row.length; ) {
    let from = at;
    if (row[at] === '"') {
      from = row.indexOf('"', at + 1);
      while (from >= 0 && row[from + 1] === '"') from = row.indexOf('"', from + 2);
    }
    const next = from < 0 ? -1 : row.indexOf(delimiter, from);
    const cell = row.slice(at, next < 0 ? undefined : next);
    cells.push(cell[0] === '"' ? cell.slice(1, cell.endsWith('"') ? -1 : undefined).replaceAll('""', '"') : cell);
    at += cell.length + 1;
  }
  return cells;
}

function put(tree: Tree, [key = "", ...below]: string[], value: string): void {
  if (below.length === 0) tree[key] = value;
  else {
    if (typeof tree[key] !== "object") tree[key] = Object.create(null);
    put(tree[key] as Tree, below, value);
  }
}

/** A download from Cloud Logging or Grafana. Each row is put back into the shape of the JSON download. */
class CsvSection implements Section {
  private columns: string[][] | undefined;
  private delimiter = ",";
  private row = "";
  private inQuotes = false;

  constructor(private readonly output: Output) {}

  take(line: string): boolean {
    this.row = this.inQuotes ? `${this.row}\n${line}` : line.replace(/^ +/, "");
    for (let at = line.indexOf('"'); at >= 0; at = line.indexOf('"', at + 1)) this.inQuotes = !this.inQuotes;
    if (this.row.length > MAX_LINE_LENGTH) {
      this.output.overLimit(`A CSV row is longer than the limit of ${formatSize(MAX_LINE_LENGTH)}.`);
      this.inQuotes = false;
    } else if (!this.inQuotes) this.readRow();
    return true;
  }

  end(): void {
    if (this.inQuotes) this.readRow();
  }

  private readRow(): void {
    if (!this.columns) {
      this.delimiter = /[,;\t]/.exec(this.row)?.[0] ?? ",";
      const titles = splitRow(this.row, this.delimiter).map((title) => title.trim());
      this.columns = titles.map((title) => (ALIASES[title] ?? title).split(".", MAX_KEY_DEPTH));
      return;
    }
    const record: Tree = Object.create(null);
    for (const [index, cell] of splitRow(this.row, this.delimiter).entries()) {
      const path = this.columns[index];
      if (path && cell) put(record, path, cell);
    }
    this.output.record(record);
  }
}

export const csv: SectionType = {
  start:
    /^(?:(?:"?[\w./@ -]{1,200}"?[,;\t]){0,200}"?(?:textPayload|jsonPayload\.[\w.]{1,200})"?(?:[,;\t]|\s*$)|(?:"?labels"?,)?"?Time"?,"?Line"?(?:,|\s*$))/,
  open: (output) => new CsvSection(output),
};
