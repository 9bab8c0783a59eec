import type { LiveLine } from "@/lib/model/views";
import type { Row } from "./feed";

/** Rows as a file. Lines of several containers get the prefix of `kubectl logs --prefix`, and breaks a line with `#`. */
export function asText(rows: Row[]): string {
  const streams = new Set(rows.flatMap((row) => ("line" in row ? prefixOf(row.line) : [])));
  const textOf = (row: Row): string => {
    if ("notice" in row) return `# ${row.notice}.`;
    if ("gap" in row) return `# Gap from ${row.gap.from} to ${row.gap.to}. ${row.gap.title}. ${row.gap.reason}`;
    const { line } = row;
    if (line.origin?.pod) return streams.size > 1 ? `${prefixOf(line)} ${line.raw}` : line.raw;
    // An event's text has neither its time nor its count.
    return [line.time, line.raw, line.count && `(x${line.count})`].filter(Boolean).join(" ");
  };
  return rows.map((row) => `${textOf(row)}\n`).join("");
}

function prefixOf({ origin }: LiveLine): string {
  return `[pod/${origin?.pod}/${origin?.container}]`;
}
