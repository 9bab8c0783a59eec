import { describe, expect, it } from "vitest";
import { incidentOf, logged, reconcileError } from "@/lib/rules/fixtures/entries";
import { CAUSE_IDS, CAUSES } from ".";
import { createClassifier } from "./classifier";
import { titleOf } from "./title";

const { classify } = createClassifier();

it("has each cause once", () => {
  expect(new Set(CAUSE_IDS).size).toBe(CAUSES.length);
});

// A cause that shows in no error's words has no examples.
describe.each(CAUSES.filter(({ examples }) => examples.length > 0))("$id", ({ id, examples }) => {
  it.each(examples)("wins over every other rule on $text", ({ text, object, ...details }) => {
    expect(classify(reconcileError(text, object))).toMatchObject({ cause: id, ...details });
  });

  it.each(examples)("finds the same cause at any level and depth of escaping in $text", ({ text, object }) => {
    const escaped = JSON.stringify(JSON.stringify(text)).slice(3, -3);
    for (const level of ["debug", "info", "warning", "fatal"]) {
      expect(classify(logged("Pass ended", { level, error: escaped, object }))?.cause).toBe(id);
    }
  });

  it.each(examples)("has a one-sentence title that names the culprit of $text", ({ text, object }) => {
    const finding = classify(reconcileError(text, object));
    for (const refs of [[], [{ kind: "Site", namespace: "shop", name: "blog" }], [{ name: "a" }, { name: "b" }]]) {
      const title = titleOf(incidentOf(finding, refs));
      expect(title).toMatch(/^\S.*[^.]\.$/);
      expect(title).not.toMatch(/undefined| {2}/);
      if (finding.culprit) expect(title).toContain(finding.culprit.name);
    }
  });
});
