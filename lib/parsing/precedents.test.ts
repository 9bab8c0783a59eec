import { expect, it } from "vitest";
import { precedentOf } from "./build-entry";
import { parseLine } from "./parse-line";

/** Reads the lines in turn, and returns the last entry with its precedent. */
function lastOf(lines) {
  const entry = lines.map((text) => parseLine(text)).at(-1);
  return { entry, precedent: precedentOf(entry) };
}

const retry = (n, error = `read tcp 10.0.0.7:4123${n}->10.0.0.9:443: reset`) =>
  JSON.stringify({
    ...{ level: "error", ts: Number(`176722560${n}.125`), msg: "Reconciler error", controller: "kiln", name: "raku" },
    ...{ reconcileID: `0a1b2c3${n}-4e5f-4a6b-8c7d-9e0f1a2b3c4d`, error },
  });

it("gives a repeated entry its own time, attempt and error", () => {
  const { entry, precedent } = lastOf([1, 2, 3].map((n) => retry(n)));
  expect(precedent.stencil).toBeDefined();
  expect(entry).toMatchObject({
    time: 1767225603125,
    attemptId: "0a1b2c33-4e5f-4a6b-8c7d-9e0f1a2b3c4d",
    error: "read tcp 10.0.0.7:41233->10.0.0.9:443: reset",
    object: { name: "raku" },
  });
});

it("takes no precedent from an entry with another short number", () => {
  const { entry, precedent } = lastOf([retry(1, "status 403"), retry(2, "status 403"), retry(3, "status 404")]);
  expect([entry.error, precedent]).toEqual(["status 404", undefined]);
});

it("goes on parsing an entry in which a slot is not copied as it stands", () => {
  const line = (took) => `{"level":"error","error":{"took":${took}}}`;
  const { entry, precedent } = lastOf(["1.234", "2.345", "3.500"].map(line));
  expect([entry.error, precedent.stencil]).toEqual(['{"took":3.5}', undefined]);
});
