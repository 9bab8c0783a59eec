import fc from "fast-check";
import { expect, test } from "vitest";
import { KeywordIndex } from "./keywords";

const textOf = (minLength, maxLength) =>
  fc
    .string({ unit: fc.constantFrom(..."abc "), minLength, maxLength, size: "max" })
    .map((text) => text.replace(/ {3,}/g, "  "));
const singleSpaced = (text) => text.replaceAll("  ", " ");

test("a keyword is found wherever it lies and however it is spaced, and only if it is there", () => {
  fc.assert(
    fc.property(fc.array(textOf(2, 7), { minLength: 1, maxLength: 3 }), textOf(0, 40), (keywords, text) => {
      const index = new KeywordIndex(keywords.map((keyword) => [keyword, keyword]));
      const present = keywords.filter((keyword) => singleSpaced(text).includes(singleSpaced(keyword)));
      expect(index.occursIn(text)).toBe(present.length > 0);
      expect(index.valuesIn(text)).toEqual(new Set(present));
    }),
    { seed: 11, numRuns: 3000 },
  );
});
