import type { LiveGap, LiveLine, LiveLines } from "@/lib/model/views";

export const MAX_ROWS = 20_000;

type Content = { line: LiveLine } | { gap: LiveGap } | { notice: string };
/** `key` counts up within this page, since a notice has no number from the server. */
export type Row = { key: number } & Content;

/** All that one page has been sent of a log, or of a cluster's events. */
export interface Feed {
  rows: Row[];
  state: "connecting" | "live" | "reconnecting" | "unavailable" | "forbidden";
  /** Why it is not live. */
  reason?: string;
  /** When the collector that answers began to keep lines. */
  keptSince?: string;
  /** The end of each gap that has had a row, by id. */
  gapEnds: Record<string, string>;
  /** The lines that an earlier collector sent, which its successor may read again. */
  inherited: Set<string>;
}

export const EMPTY_FEED: Feed = { rows: [], state: "connecting", gapEnds: {}, inherited: new Set() };

/** Adds an answer to what is shown. Nothing is cleared or shown twice, and each break becomes a row that says so. */
export function withAnswer(feed: Feed, answer: LiveLines): Feed {
  const { gaps = [], keptSince = feed.keptSince, unavailable } = answer;
  if (unavailable) return { ...feed, state: "unavailable", reason: unavailable };

  const restarted = feed.keptSince !== undefined && keptSince !== feed.keptSince;
  const inherited = restarted
    ? new Set(feed.rows.flatMap((row) => ("line" in row ? identityOf(row.line) : [])))
    : feed.inherited;
  const lines = answer.lines.filter((line) => !inherited.has(identityOf(line)));
  const changedGaps = gaps.filter(({ id, to }) => feed.gapEnds[id] !== to);
  const newGaps = changedGaps.filter(({ id }) => !(id in feed.gapEnds));
  const notices = feed.rows.length > 0 ? noticesOf(feed, answer, restarted) : [];
  const added = [...notices.map((notice) => ({ notice })), ...inOrder(lines, newGaps)];

  let { rows } = feed;
  if (added.length + changedGaps.length > 0) {
    const firstKey = (rows.at(-1)?.key ?? 0) + 1;
    const kept = rows.map((row) =>
      "gap" in row ? { ...row, gap: changedGaps.find(({ id }) => id === row.gap.id) ?? row.gap } : row,
    );
    rows = [...kept, ...added.map((row, index) => ({ ...row, key: firstKey + index }))].slice(-MAX_ROWS);
  }
  const gapEnds = { ...feed.gapEnds, ...Object.fromEntries(changedGaps.map(({ id, to }) => [id, to])) };
  return { rows, state: "live", keptSince, gapEnds, inherited };
}

function identityOf({ time, origin, raw, count }: LiveLine): string {
  return [time, origin?.pod, origin?.container, count, raw].join(" ");
}

function noticesOf({ state }: Feed, { skipped }: LiveLines, restarted: boolean): string[] {
  if (restarted) return ["Retrace restarted; what it read just before may be missing here"];
  return [
    state === "reconnecting" && "Reconnected to Retrace",
    skipped && "Some lines left the server's buffer before this page asked for them",
  ].filter((notice) => notice !== false);
}

function inOrder(lines: LiveLine[], gaps: LiveGap[]): Content[] {
  const placeOf = (row: { line: LiveLine } | { gap: LiveGap }): number =>
    "gap" in row ? row.gap.before : row.line.seq;
  return [...gaps.map((gap) => ({ gap })), ...lines.map((line) => ({ line }))].sort((a, b) => placeOf(a) - placeOf(b));
}
