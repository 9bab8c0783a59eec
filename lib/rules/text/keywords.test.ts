import fc from "fast-check";
import { expect, it } from "vitest";
import { KeywordIndex } from "./keywords";

const over = (unit, minLength, maxLength) => fc.string({ unit: fc.constantFrom(...unit), minLength, maxLength });

it("finds exactly the keywords that a search for each would", () => {
  fc.assert(
    fc.property(fc.array(over("ab ", 1, 5)), over("abAB é", 0, 40), (keywords, text) => {
      const index = new KeywordIndex(keywords.map((keyword) => [keyword, keyword]));
      const present = new Set(keywords.filter((keyword) => text.toLowerCase().includes(keyword)));
      expect(index.valuesIn(text)).toEqual(present);
      expect(index.occursIn(text)).toBe(present.size > 0);
    }),
    { seed: 7, numRuns: 500 },
  );
});

it("takes any digit for any other", () => {
  expect(new KeywordIndex([["e0000 ", true]]).occursIn("E1225 05:10")).toBe(true);
});
