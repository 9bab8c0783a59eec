import { expect, test } from "vitest";
import { appendLines, MAX_ROWS } from "./line-buffer";

const answer = (texts, skipped = false) => ({
  lines: texts.map((raw, seq) => ({ seq, raw, message: raw, time: null, level: null })),
  next: texts.length,
  skipped,
});
const shown = (rows) => rows.map((row) => row.line?.raw ?? `(${row.notice})`);

test("a reconnect appends and says so", () => {
  const rows = appendLines(appendLines([], answer(["a", "b"]), false), answer(["c"]), true);
  expect(shown(rows)).toEqual(["a", "b", "(Reconnected to Retrace)", "c"]);
  expect(new Set(rows.map(({ key }) => key)).size).toBe(4);
});

test("lost lines are announced between lines, but not before the first", () => {
  const first = appendLines([], answer(["a"], true), false);
  expect(shown(appendLines(first, answer(["z"], true), false))).toEqual(["a", expect.stringContaining("left"), "z"]);
});

test("the oldest rows go once the page holds its limit", () => {
  const full = appendLines([], answer(Array.from({ length: MAX_ROWS }, (_, index) => `${index}`)), false);
  const rows = shown(appendLines(full, answer(["new"]), false));
  expect([rows.length, rows[0], rows.at(-1)]).toEqual([MAX_ROWS, "1", "new"]);
});
