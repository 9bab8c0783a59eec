import { expect, test } from "vitest";
import { labelSelector, namespaces } from "./selection-flags";

test.for(["", "app", "!app", "app=", "a==b, c != d", "app.kubernetes.io/name=Web_1", "a in (b, c),d notin(e)", "n>3"])(
  "%j is a selector",
  (selector) => expect(labelSelector(selector)).toBe(selector),
);

test.for(["=web", "app=a b", "app: web", "a in (b", "a=b,", "a===b", "app=web*"])("%j is no selector", (selector) =>
  expect(() => labelSelector(selector)).toThrow(/label selector/),
);

test("namespaces add up, each once, and one that no cluster could have is refused", () => {
  expect(["a", "", "b-1", "a"].reduce((all, name) => namespaces(name, all), [])).toEqual(["a", "b-1"]);
  expect(() => namespaces("a,b")).toThrow(/Repeat -n/);
  expect(() => namespaces("Shop")).toThrow(/lower-case/);
});
