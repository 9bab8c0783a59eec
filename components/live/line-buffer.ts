import type { LiveLine, LiveLines } from "@/lib/model/views";

export const MAX_ROWS = 20_000;

/** `key` counts up within this page, since a notice has no number from the server. */
export type Row = { key: number } & ({ line: LiveLine } | { notice: string });

/** Adds an answer to what is shown. Nothing is ever cleared: a break in the stream becomes a row that says so. */
export function appendLines(rows: Row[], { lines, skipped }: LiveLines, reconnected: boolean): Row[] {
  const notices = [
    reconnected && "Reconnected to Retrace",
    skipped && "Some lines left the server's buffer before this page asked for them",
  ].filter((notice) => notice !== false);
  const added = [...(rows.length > 0 ? notices : []).map((notice) => ({ notice })), ...lines.map((line) => ({ line }))];
  if (added.length === 0) return rows;
  const firstKey = (rows.at(-1)?.key ?? 0) + 1;
  return [...rows, ...added.map((row, index) => ({ ...row, key: firstKey + index }))].slice(-MAX_ROWS);
}

export const LEVEL_FILTERS = { all: "All", warnings: "Warnings", failures: "Failures" };

export interface LineFilter {
  level: keyof typeof LEVEL_FILTERS;
  pod: string | null;
  /** In lower case. */
  text: string;
}

export function contains({ raw, object }: LiveLine, text: string): boolean {
  return (
    raw.toLowerCase().includes(text) || (object !== undefined && `${object.namespace}/${object.name}`.includes(text))
  );
}

export function passes(line: LiveLine, { level, pod, text }: LineFilter): boolean {
  const severe = line.level === "warning" || line.level === "error" || line.level === "fatal";
  const loudEnough = level === "all" || line.incidentId !== undefined || (level === "warnings" && severe);
  return loudEnough && (!pod || line.origin?.pod === pod) && (!text || contains(line, text));
}
