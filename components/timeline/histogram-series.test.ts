import { expect, test } from "vitest";
import { paletteFor, seriesOf } from "./histogram-series";

const chart = (totals) => ({ series: Object.entries(totals).map(([cause, total]) => ({ cause, counts: [total] })) });
const WHOLE = chart({ forbidden: 70, conflict: 60, tls: 50, timeout: 40, panic: 30, throttled: 20, unknown: 10 });

test("the six largest causes get a colour each, and the others share one", () => {
  const series = seriesOf(WHOLE, paletteFor(WHOLE));
  expect(new Set(series.map(({ color }) => color)).size).toBe(7);
  expect(series.at(-1)).toMatchObject({ label: "1 more", counts: [10] });
});

test("a cause keeps its colour in a narrower range, and a newcomer takes one that is not in use", () => {
  const before = paletteFor(WHOLE);
  const narrow = chart({ unknown: 9, panic: 3, forbidden: 1 });
  const after = paletteFor(narrow, before);
  for (const cause of ["panic", "forbidden"]) expect(after.indexOf(cause)).toBe(before.indexOf(cause));
  expect(seriesOf(narrow, after).map(({ counts }) => counts)).toEqual([[1], [9], [3]]);
  expect(paletteFor(narrow, after)).toBe(after);
});
