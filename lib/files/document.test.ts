import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { read, tarOf } from "./fixtures/read";

const LICENCE = readFileSync("LICENSE", "utf8");
const RULES = `Whoever borrows a kiln must return it clean, and must not
leave it switched on. If the firing has failed, the borrower is
required to say so in the book, and to name at least one of the
following: the clay, the glaze or the hour. An entry that is invalid
will be struck out by the warden, who may ask for another. No error
in the book is a reason to refuse a loan, unless it is the third of
that year. The warden cannot be held to account for any pot that
is lost, or for a shelf that has timed out of its guarantee. All of
these rules are to be read aloud in the spring, and are not valid
until that is done. A member who is unable to attend may send a note.
`;
const FAILURE = 'E0504 10:00:01.000000 1 fire.go:9] "Firing failed" err="no fuel"\n';

test.each([
  ["a licence", LICENCE],
  ["rules that speak of errors", RULES],
  ["a long text in the first person", `We wrote this for our members.\n${LICENCE}`],
])("%s is skipped, and said to be", async (_, text) => {
  const { entries, files, warnings } = await read(text);
  expect({ entries, files }).toEqual({ entries: [], files: 0 });
  expect(warnings).toContain("input: It is running text, and not a log, so it was skipped.");
});

test("a document beside a log leaves nothing unread", async () => {
  expect(await read(await tarOf({ LICENSE: LICENCE, "a.log": FAILURE }))).toMatchObject({
    files: 1,
    lines: 1,
    unread: [],
  });
});

test.each([FAILURE, "Error: no fuel\n"])("a program that prints its licence is heard after it: %j", async (failure) => {
  expect(await read(LICENCE, failure)).toMatchObject({ entries: [{ raw: failure.trim() }], warnings: [] });
});

test("a log of plain sentences is no document", async () => {
  const log = Array.from({ length: 12 }, (_, n) => `error in the firing of kiln ${n}, and it will be tried again\n`);
  expect(await read(...log)).toMatchObject({ files: 1, lines: 12, warnings: [] });
});
