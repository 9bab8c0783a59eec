import { expect, test } from "vitest";
import { isStaleAfter } from "./staleness";

const PATHS = [
  "/causes",
  "/overview?severity=noise",
  "/incidents?limit=50",
  "/groups?by=cause",
  "/incidents/one",
  "/incidents/one/timeline",
  "/incidents/one/failures?limit=50",
  "/incidents/two/failures?limit=50",
  "/incidents/two/resources",
  "/sources",
];
const staleAfter = (change) => PATHS.filter((path) => isStaleAfter(change, path));

test("a count of lines or a mark leaves the lists and the evidence alone", () => {
  expect(staleAfter({ incidents: [], andOthers: false })).toEqual([
    "/incidents/one",
    "/incidents/one/timeline",
    "/sources",
  ]);
});

test("a changed incident spares the evidence of the others", () => {
  const stale = staleAfter({ incidents: ["one"], andOthers: false });
  expect(PATHS.filter((path) => !stale.includes(path))).toEqual(["/causes", "/incidents/two/failures?limit=50"]);
});

test("a root's resources follow a change of its symptom, whose pods they may be", () => {
  expect(isStaleAfter({ incidents: ["crash-loop"], andOthers: false }, "/incidents/root/resources?limit=50")).toBe(
    true,
  );
});

test("a change that names too few spares only what never changes", () => {
  expect(staleAfter({ incidents: [], andOthers: true })).toEqual(PATHS.slice(1));
});
