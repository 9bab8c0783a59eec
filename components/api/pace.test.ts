import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { pace } from "./pace";

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

function paced(work) {
  const starts = [];
  const trigger = pace(() => {
    starts.push(Date.now());
    return work();
  });
  return { starts, trigger };
}

test("the first change shows at once, and a burst after it costs one more refresh", async () => {
  const { starts, trigger } = paced(async () => {});
  for (let change = 0; change < 100; change++) trigger();
  await vi.runAllTimersAsync();
  expect(starts).toEqual([0, 100]);
});

test("a slow server gets a longer rest", async () => {
  const { starts, trigger } = paced(() => new Promise((resolve) => setTimeout(resolve, 1000)));
  trigger();
  trigger();
  await vi.runAllTimersAsync();
  expect(starts).toEqual([0, 3000]);
});

test("a failed refresh does not stop later ones", async () => {
  const { starts, trigger } = paced(() => Promise.reject(new Error("offline")));
  trigger();
  await vi.advanceTimersByTimeAsync(1000);
  trigger();
  expect(starts).toEqual([0, 1000]);
});
