import { expect, test } from "vitest";
import { ATTEMPT_LINES, boundaryOf, mayBeBoundary, waitAskedIn } from "./boundaries";

test.each(ATTEMPT_LINES)("$example is $is, and passes the cheap test", ({ example, is }) => {
  expect(boundaryOf(example)?.is).toBe(is);
  expect(mayBeBoundary(JSON.stringify({ msg: example }))).toBe(true);
});

test("reads how long an attempt took and asks to wait", () => {
  expect(boundaryOf("Reconciliation failed after 1.5s, next try in 1m0s")).toMatchObject({ took: 1500, wait: 60_000 });
  expect(waitAskedIn('{"msg":"Reconcile done, requeueing after 250ms","name":"a"}')).toBe(250);
  expect(waitAskedIn("Handler 'a' failed with an exception and will try again in 2.5 seconds: x")).toBe(2500);
});
