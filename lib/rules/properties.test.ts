import fc from "fast-check";
import { expect, it } from "vitest";
import { CAUSE_IDS } from "@/lib/causes";
import { CATALOGUE } from "@/lib/causes/catalogue";
import { createClassifier, RULEBOOK } from "@/lib/causes/classifier";
import { titleOf } from "@/lib/causes/title";
import { parseLine } from "@/lib/parsing/parse-line";
import { incidentOf, logged, reconcileError } from "./fixtures/entries";
import { keywordsOf } from "./rulebook";

const { wants, classify } = createClassifier();
const SEEDED = { seed: 7, numRuns: 3000 };

const examples = CATALOGUE.flatMap((cause) => cause.examples);
const piece = fc.oneof(
  fc.constantFrom(...RULEBOOK.signs.flatMap(keywordsOf)),
  fc.constantFrom(...examples.flatMap((example) => example.split(/(?<=: )/))),
  fc.constantFrom(...examples.flatMap((example) => example.split(" "))),
  fc.constantFrom(" ", ": ", '"', '\\"', "{", "}", "<html>", "failed to ", "İ", "__proto__", "constructor"),
  fc.string({ unit: "binary", maxLength: 6 }),
);
const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(" "));

it("gives any entry a bounded finding with a title, or none", () => {
  const entry = fc.record({
    level: fc.constantFrom(null, "info", "warning", "error"),
    error: fc.option(text, { nil: undefined }),
    continuation: fc.option(text, { nil: undefined }),
    fields: fc.dictionary(fc.constantFrom("reason", "errors", "stack"), fc.jsonValue({ maxDepth: 1 })),
  });
  fc.assert(
    fc.property(text, entry, (message, rest) => {
      const finding = classify(logged(message, rest));
      if (!finding) return;
      expect(CAUSE_IDS).toContain(finding.cause);
      expect(finding.summary).toMatch(/^[^\n]{1,1000}$/);
      expect(finding.template).not.toBe("");
      expect(titleOf(incidentOf(finding))).not.toContain("undefined");
    }),
    SEEDED,
  );
});

it("wants every line in which it finds a failure", () => {
  const formats = [
    (message) => message,
    (message) => `I0102 15:04:05.000000       1 site.go:9] ${message}`,
    (message) => `E0102 15:04:05.000000       1 site.go:9] ${message}`,
    (message) => `2026-01-02 15:04:05.000000 E | site: ${message}`,
    (message) => `level=warn msg=${JSON.stringify(message)}`,
    (message) => JSON.stringify({ level: 50, msg: message }),
    (message) => JSON.stringify({ log: JSON.stringify({ level: 50, msg: message }), stream: "stdout" }),
    (message) => JSON.stringify({ level: "debug", msg: "Pass ended", reason: message }),
    (message) => JSON.stringify({ log: JSON.stringify({ level: "info", msg: message }), stream: "stdout" }),
  ];
  fc.assert(
    fc.property(text, fc.constantFrom(...formats), (message, format) => {
      const line = format(message);
      return classify(parseLine(line)) === null || wants(line);
    }),
    SEEDED,
  );
});

// At quadratic cost each of these would take hours, so finishing at all is the test.
it("reads a megabyte of any repeated fragment", () => {
  const fragments = [
    " ",
    "a",
    "a.",
    "a-",
    "a/",
    ": ",
    "\\",
    "\n",
    '"',
    "{",
    "v1.Pod{",
    "<",
    "<html><style",
    "0",
    "-",
    "http://",
    "User a cannot ",
  ];
  const firstExamples = CATALOGUE.flatMap((cause) => cause.examples.slice(0, 1));
  const units = [...fragments, ...firstExamples.map((example) => `${example.slice(0, 60)} `)];
  for (const unit of units) {
    const line = unit.repeat(Math.ceil(2 ** 20 / unit.length));
    expect(wants(`${line} failed`)).toBe(true);
    expect(JSON.stringify(classify(reconcileError(line))).length).toBeLessThan(20_000);
  }
});
