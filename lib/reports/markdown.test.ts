import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { reportQuoting, sampleReport } from "./fixtures/reports";
import { renderMarkdown } from "./markdown";

const parser = new MarkdownIt({ html: true, linkify: true });
const tokensOf = (report) => parser.parse(renderMarkdown([report]), {}).flatMap((token) => token.children ?? token);
const structureOf = (report) =>
  tokensOf(report)
    .map(({ type }) => type)
    .filter((type) => type !== "text" && type !== "code_inline");

const PIECES = [
  ...[
    "`",
    "``",
    "```",
    "~~~",
    "\n",
    "\n\n",
    " ",
    "    ",
    "\\",
    "*",
    "**",
    "_",
    "~~",
    "|",
    "- ",
    "1. ",
    "> ",
    "# ",
    "---",
  ],
  ...["[a](b)", "![a](b)", "<b>", "</sub>", "<!--", "&amp;", "(", ")", '"', ".", ":", "word", "\u202e", "$x$"],
  ...["@team", "#12", "GH-12", ":tada:", "www.example.com", "https://example.com", "a@example.com", "deadbeef12"],
];

test("reads as a bug report", async () => {
  await expect(renderMarkdown([sampleReport()])).toMatchFileSnapshot("fixtures/report.md");
});

test("log text adds no markup, link, mention or reference", () => {
  const expected = structureOf(reportQuoting("word"));
  const texts = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(texts, (text) => {
      fc.pre(/[!-~]/.test(text));
      const report = reportQuoting(text);
      expect(structureOf(report)).toEqual(expected);
      const outsideCode = tokensOf(report).filter(({ type }) => type === "text");
      expect(outsideCode.map(({ content }) => content).join("\n")).not.toMatch(/[@#$]|\bGH-\d+\b|:tada:|example\.com/);
    }),
    { numRuns: 500 },
  );
});

test("evidence survives a fence inside it", () => {
  const raw = "before\n```\n@team\n````\nafter";
  expect(tokensOf(sampleReport({}, raw)).findLast(({ type }) => type === "fence").content).toBe(`${raw}\n`);
});

test("says so when there is nothing to report", () => {
  expect(renderMarkdown([])).toMatch(/^# No incidents\n/);
});
