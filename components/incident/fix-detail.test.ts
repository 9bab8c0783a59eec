import { expect, test } from "vitest";
import { detailWithoutWarning } from "./fix-detail";

const warning = "The disk (and $1 a month).";

test.each([
  [`Last resort. What would be lost: ${warning} Back it up.`, "Last resort. Back it up."],
  [`Note: a last resort. At stake: ${warning}`, "Note: a last resort."],
  [`At stake: ${warning} Back it up.`, "Back it up."],
  [`Last resort. ${warning}`, "Last resort."],
  ["Last resort: back it up.", "Last resort: back it up."],
])("the warning leaves the detail with whatever labels it: %s", (detail, expected) => {
  expect(detailWithoutWarning({ detail, warning })).toBe(expected);
});

test("a fix with no warning keeps its detail", () => {
  expect(detailWithoutWarning({ detail: "What would be lost: nothing." })).toBe("What would be lost: nothing.");
});
