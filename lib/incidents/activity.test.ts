import fc from "fast-check";
import { expect, test } from "vitest";
import { addActivity, countBetween, countPerStep, roundGrid } from "./activity";

const spans = fc.array(fc.tuple(fc.nat(1e9), fc.nat(1e6), fc.integer({ min: 1, max: 500 })), {
  minLength: 1,
  maxLength: 400,
  size: "max",
});

test("however many spans arrive, in any order, the list stays short and a chart of it adds up", () => {
  fc.assert(
    fc.property(spans, (given) => {
      const activity = [];
      for (const [start, length, count] of given) addActivity(activity, [start, start + length, count], 48);
      const counts = countPerStep(activity, roundGrid(0, 1e9 + 1e6, 120));
      expect(activity.length).toBeLessThanOrEqual(48);
      expect(counts.every((count) => Number.isInteger(count) && count >= 0)).toBe(true);
      expect(counts.reduce((a, b) => a + b)).toBe(given.reduce((total, [, , count]) => total + count, 0));
    }),
    { seed: 7 },
  );
});

test("merging blurs old failures before recent ones", () => {
  const activity = [];
  for (let minute = 0; minute < 1000; minute += 1) addActivity(activity, [minute * 60_000, minute * 60_000, 1], 100);
  expect(activity.at(-1)[2]).toBeLessThan(activity[0][2]);
});

test("an event's repeats are shared evenly over its life", () => {
  expect(countPerStep([[0, 9000, 10]], { from: 0, step: 5000, length: 2 })).toEqual([5, 5]);
  expect(countBetween([[0, 9000, 10]], 7000, 20_000)).toBe(3);
});

test("a grid has round steps and covers both ends", () => {
  expect(roundGrid(61_000, 3_661_000, 120)).toEqual({ from: 60_000, step: 60_000, length: 61 });
});
