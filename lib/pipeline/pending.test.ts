import { expect, it } from "vitest";
import { Pending } from "./pending";

/** For each incident, which of its ten failures keep the lines around them. The first is its exemplar. */
function surroundedAmong(incidents, isLive = true) {
  const pending = new Pending(isLive);
  for (let n = 0; n < 10; n++) {
    for (let id = 0; id < incidents; id++) {
      const surroundings = { before: ["firing"], after: [], attempt: [] };
      pending.addEvidence({ incidentId: String(id), exemplar: n === 0, raw: String(n), surroundings });
    }
  }
  const kept = pending.takeBulk().failures.filter(({ surroundings }) => surroundings);
  return Array.from({ length: incidents }, (_, id) =>
    kept.flatMap(({ incidentId, raw }) => (incidentId === String(id) ? raw : [])).join(""),
  );
}

it("keeps the lines around an incident's first and last failures, and in a storm around one at each end", () => {
  expect(surroundedAmong(20)).toEqual(Array(20).fill("012789"));
  expect(surroundedAmong(21)).toEqual(Array(21).fill("09"));
  expect(surroundedAmong(502)).toEqual(["0", "0", ...Array(500).fill("09")]);
});

it("does not take a file with many incidents for a storm", () => {
  expect(surroundedAmong(100, false)).toEqual(Array(100).fill("012789"));
  expect(surroundedAmong(101, false).join("")).toHaveLength(101 + 500);
});
