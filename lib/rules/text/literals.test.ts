import fc from "fast-check";
import { expect, it } from "vitest";
import { requiredLiterals } from "./literals";

it.each([
  ["quota \\S+ exceeded", [" exceeded"]],
  ["too (old|large)", ["too old", "too large"]],
  ["colou?r", ["colour", "color"]],
  ["(?i)vault(?! is open)", ["vault"]],
  ["(?P<culprit>ledger) \\d+", ["ledger "]],
  ["ledger|\\d+", ["ledger", ""]],
  ["\\x41ledger", [""]],
])("reads %s", (source, literals) => {
  expect(requiredLiterals(source)).toEqual(literals);
});

it("never demands what a match lacks", () => {
  const { pattern } = fc.letrec((tie) => ({
    atom: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom("a", "b", "ab", "[ab]", "[^a]", ".", "\\w"),
      tie("pattern").map((inner) => `(${inner})`),
    ),
    item: fc
      .tuple(tie("atom"), fc.constantFrom("", "", "?", "*", "+", "+?", "{2}", "{0,2}"))
      .map((parts) => parts.join("")),
    sequence: fc.array(tie("item"), { maxLength: 3 }).map((items) => items.join("")),
    pattern: fc.array(tie("sequence"), { minLength: 1, maxLength: 2 }).map((sequences) => sequences.join("|")),
  }));
  fc.assert(
    fc.property(pattern, fc.string({ unit: fc.constantFrom(..."abc"), maxLength: 6 }), (source, text) => {
      return !new RegExp(source).test(text) || requiredLiterals(source).some((literal) => text.includes(literal));
    }),
    { seed: 7, numRuns: 3000 },
  );
});
