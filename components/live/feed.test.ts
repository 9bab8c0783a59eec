import { expect, test } from "vitest";
import { asText } from "./download";
import { EMPTY_FEED, MAX_ROWS, withAnswer } from "./feed";

const TIME = "2026-03-01T10:00:00.000Z";
const line = (raw, seq, more = {}) => ({ seq, raw, message: raw, time: TIME, level: null, ...more });
const answer = (texts, more = {}) => ({
  lines: texts.map((raw, seq) => line(raw, seq)),
  next: texts.length,
  skipped: false,
  keptSince: "first",
  ...more,
});
const gap = (before, to = "T2") => ({ id: "g", before, from: "T1", to, title: "Lines may be missing", reason: "Why." });
const shown = ({ rows }) => rows.map((row) => row.line?.raw ?? `(${row.notice ?? `gap to ${row.gap.to}`})`);

test("a reconnect appends and says so", () => {
  const feed = withAnswer({ ...withAnswer(EMPTY_FEED, answer(["a", "b"])), state: "reconnecting" }, answer(["c"]));
  expect(shown(feed)).toEqual(["a", "b", "(Reconnected to Retrace)", "c"]);
  expect(new Set(feed.rows.map(({ key }) => key)).size).toBe(4);
});

test("lost lines are announced between lines, but not before the first", () => {
  const first = withAnswer(EMPTY_FEED, answer(["a"], { skipped: true }));
  const second = withAnswer(first, answer(["z"], { skipped: true }));
  expect(shown(second)).toEqual(["a", expect.stringContaining("left"), "z"]);
});

test("the oldest rows go once the page holds its limit", () => {
  const full = withAnswer(EMPTY_FEED, answer(Array.from({ length: MAX_ROWS }, (_, index) => `${index}`)));
  const rows = shown(withAnswer(full, answer(["new"])));
  expect([rows.length, rows[0], rows.at(-1)]).toEqual([MAX_ROWS, "1", "new"]);
});

test("what a restarted collector reads again is not shown twice, however late it comes", () => {
  const answers = [
    answer(["a", "a", "b"]),
    { lines: [], next: 0, skipped: false, unavailable: "No collector." },
    answer([], { keptSince: "second", skipped: true }),
    answer(["a", "b", "c"], { keptSince: "second" }),
    answer([], { keptSince: "second", lines: [line("b", 9, { count: 2 })] }),
  ];
  const rows = shown(answers.reduce(withAnswer, EMPTY_FEED));
  expect(rows).toEqual(["a", "a", "b", expect.stringContaining("restarted"), "c", "b"]);
});

test("a gap gets one row, where it happened, and its end can move", () => {
  const first = withAnswer(EMPTY_FEED, answer(["a", "b"], { gaps: [gap(1)] }));
  expect(shown(first)).toEqual(["a", "(gap to T2)", "b"]);
  expect(withAnswer(first, answer([], { gaps: [gap(1)] })).rows).toBe(first.rows);
  expect(shown(withAnswer(first, answer(["c"], { gaps: [gap(1, "T3")] })))).toEqual(["a", "(gap to T3)", "b", "c"]);
});

test("a download has gaps, tells containers apart, and gives events their times and counts", () => {
  const download = (lines, gaps = []) => asText(withAnswer(EMPTY_FEED, answer([], { lines, gaps })).rows);
  const from = (container) => ({ origin: { pod: "op-1", container } });
  expect(download([line("a", 0, from("manager")), line("b", 1, from("manager"))], [gap(1)])).toBe(
    "a\n# Gap from T1 to T2. Lines may be missing. Why.\nb\n",
  );
  expect(download([line("a", 0, from("manager")), line("b", 1, from("agent"))])).toBe(
    "[pod/op-1/manager] a\n[pod/op-1/agent] b\n",
  );
  expect(download([line("Pulled", 0), line("BackOff", 1, { count: 7 })])).toBe(
    `${TIME} Pulled\n${TIME} BackOff (x7)\n`,
  );
});
