import { expect, it } from "vitest";
import { stencilOf } from "./stencil";

it("puts other texts wherever the first ones stood, and leaves the original as it was", () => {
  const original = { error: "port 41234 of 41234-abc", tries: [{ took: 0.125 }, "abc"], kiln: { name: "raku" } };
  const before = structuredClone(original);
  const filled = stencilOf(original, ["41234", "abc", "0.125"])(["50000", "xyz", "1.500"]);
  expect(filled).toEqual({ error: "port 50000 of 50000-xyz", tries: [{ took: 1.5 }, "xyz"], kiln: { name: "raku" } });
  expect(filled.kiln).toBe(original.kiln);
  expect(original).toEqual(before);
});

it("takes the longer of two texts that start alike, and never looks into what it has put in", () => {
  expect(stencilOf("ab abc", ["ab", "abc"])(["abc", "$&"])).toBe("abc $&");
});
