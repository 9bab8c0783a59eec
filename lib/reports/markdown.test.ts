import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { reportQuoting, sampleReport } from "./fixtures/reports";
import { renderHtml } from "./html";
import { renderMarkdown } from "./markdown";
import { prose } from "./markdown-text";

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
  ...[
    "[a](b)",
    "![a](b)",
    "<b>",
    "</sub>",
    "<!--",
    "&amp;",
    "(",
    ")",
    '"',
    ".",
    ":",
    "'",
    "“",
    "”",
    "!",
    "word",
    "\u202e",
    "$x$",
  ],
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

test.each([
  ['It says "pods/web is not ready: 0/3" twice.', 'It says "`pods/web is not ready: 0/3`" twice.'],
  ['It says “User "ops:bot" cannot get pods/log”.', 'It says “`User "ops:bot" cannot get pods/log`”.'],
  ['It says "secrets "db.env" not found", and "ok".', 'It says "`secrets "db.env" not found`", and "ok".'],
  ["Run `kubectl get pods -A` (see `-o wide`).", "Run `kubectl get pods -A` (see `-o wide`)."],
  ['It says "not found", as it didn’t exist.', 'It says "not found", as it didn’t exist.'],
])("a quotation stays in one piece: %s", (text, expected) => {
  expect(prose(text)).toBe(expected);
});

describe.each([renderMarkdown, renderHtml])("%o", (render) => {
  const { incident, timeline, failures, createdAt } = sampleReport();
  const history = [{ id: "n", type: "note", time: createdAt, title: "Note", detail: "Asked the platform team" }];
  const reportOf = (held, count, moreEvidence = false) => ({
    ...{ createdAt, timeline, moreEvidence, incident: { ...incident, count, history } },
    failures: Array.from({ length: held }, (_, n) => ({ ...failures[0], raw: `line ${n} of the log` })),
  });

  test("holds the notes, the timeline and all the evidence", () => {
    const text = render([reportOf(48, 48)]);
    expect(text.match(/line \d+ of the log/g)).toHaveLength(48);
    expect(text).toMatch(/Timeline.*Asked the platform team/s);
    expect(text).not.toContain("sample");
  });

  test("says whose condition changed", () => {
    const marks = ["Deployment", "ReplicaSet"].map((kind) => ({
      ...{ id: kind, type: "condition", time: createdAt, title: "ReplicaFailure was cleared" },
      object: { kind, name: "web" },
    }));
    const text = render([{ ...reportOf(1, 1), timeline: { ...timeline, marks } }]);
    for (const { id } of marks) expect(text).toContain(`${id} web: ReplicaFailure was cleared`);
  });

  test("says when its evidence is a sample", () => {
    expect(render([reportOf(20, 48)])).toContain("This is a sample: 20 pieces of evidence for 48 failures.");
    expect(render([reportOf(48, 48, true)])).toContain("This is a sample");
    expect(render([reportOf(0, 48)])).toContain("There is no evidence here for its 48 failures.");
  });
});

test("evidence that would not fit in an issue is cut, and said to be", () => {
  const report = sampleReport({}, "x".repeat(5000));
  const text = renderMarkdown([{ ...report, failures: Array(100).fill(report.failures[0]) }]);
  expect(text.length).toBeLessThan(65_536);
  expect(text).toMatch(/This is a sample: 9 pieces .* cut after 4,000 characters/);
});
