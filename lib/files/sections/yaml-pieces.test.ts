import fc from "fast-check";
import { expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { parseInPieces } from "./yaml-pieces";

const text = fc.constantFrom(
  "a",
  "f:spec",
  "app.io/name",
  "a: b",
  "- x",
  "7",
  "",
  "# c",
  "one\n- two\nk: v\n",
  "kept\n\n\n",
  "w ".repeat(60),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(text, fc.integer(), fc.constant(null)),
    fc.array(tie("value"), { maxLength: 4 }),
    fc.dictionary(text, tie("value"), { maxKeys: 4 }),
  ),
}));

it("reads a document as it is read whole, however small the pieces", () => {
  fc.assert(
    fc.property(value, fc.boolean(), fc.nat(80), (spec, indentSeq, longest) => {
      const document = stringify({ kind: "Kiln", spec, status: {} }, { indentSeq }).trimEnd();
      expect(parseInPieces(document, parse, longest)).toEqual(parse(document));
    }),
    { seed: 5, numRuns: 400 },
  );
});

it("never gives the parser much of a large object at once", () => {
  const shelves = Array.from({ length: 300 }, (_, index) => ({ name: `shelf-${index}`, pots: ["cup", "bowl"] }));
  const list = [{ kind: "Kiln", status: { shelves } }];
  const lengths = [];
  const measured = (piece) => lengths.push(piece.length) && parse(piece);
  expect(parseInPieces(stringify(list, { indentSeq: false }), measured, 500)).toEqual(list);
  expect(Math.max(...lengths)).toBeLessThan(600);
});

it("follows an alias to an anchor in another piece, and refuses what is not YAML", () => {
  expect(parseInPieces("first: &glaze celadon\nsecond: *glaze", parse, 5)).toEqual({
    first: "celadon",
    second: "celadon",
  });
  expect(() => parseInPieces("first: [cup\nsecond: bowl", parse, 5)).toThrow();
});
