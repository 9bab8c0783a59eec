import fc from "fast-check";
import { expect, it } from "vitest";
import { Backlog, countLines } from "./backlog";

it("hands on or counts every line, in order, however the reader keeps up", () => {
  const step = fc.oneof(fc.record({ write: fc.integer({ min: 1, max: 900 }) }), fc.record({ take: fc.nat(3000) }));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 60 }), (steps) => {
      const backlog = new Backlog(2000);
      const taken = [];
      for (const [time, { write, take }] of steps.entries()) {
        if (write) backlog.add({ stream: "stdout", time, bytes: Buffer.alloc(write, "\n") });
        else taken.push(...backlog.take(take));
      }
      backlog.end(steps.length);
      const rest = backlog.take(Number.POSITIVE_INFINITY);
      taken.push(...rest);
      const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
      expect(sum(rest.map(({ bytes }) => bytes.length))).toBeLessThanOrEqual(2000);
      expect(sum(taken.map(({ bytes, skippedLines = 0 }) => countLines(bytes) + skippedLines))).toBe(
        sum(steps.map(({ write = 0 }) => write)),
      );
      expect(taken).toEqual(taken.toSorted((a, b) => a.time - b.time));
    }),
    { seed: 16 },
  );
});
