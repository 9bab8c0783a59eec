import { expect, test } from "vitest";
import { splitAtTimes } from "./sentence-parts";

const TIME = "2026-03-09T14:05:09Z";

test.each([
  ["It expired at ", "."],
  ['"helm" (spec.replicas, at ', ") wrote it."],
  ["It said “no” at ", ", and `kubectl` agrees."],
])("a time after %j is Retrace's own", (before, after) => {
  expect(splitAtTimes(before + TIME + after)).toEqual([before, TIME, after]);
});

test.each([
  `Run \`kubectl logs --since-time ${TIME} web\`.`,
  `It said “current time ${TIME} is after its end”.`,
  `It has retry=${TIME} already.`,
  "It says 2026-13-45T14:05:09Z here.",
])("%j stays as it is", (text) => {
  expect(splitAtTimes(text)).toEqual([text]);
});
