import { expect, test } from "vitest";
import { Continuity } from "./continuity";

test.each([
  [-2, true],
  [900, true],
  [-5000, false],
  [5000, false],
])("a first line %i ms from its container's start is seamless: %s", (offset, seamless) => {
  const startedAt = 1_700_000_000_000;
  const continuity = new Continuity();
  continuity.begin(startedAt + 60_000);
  continuity.previousRunRead();
  expect(continuity.isSeamless(startedAt + offset, [startedAt])).toBe(seamless);
});
