import { expect, test } from "vitest";
import { createLineSearch, shownParts } from "./line-search";

const error = 'cannot create resource "configmaps"';
const LINE = {
  raw: JSON.stringify({ msg: "Reconciler error", reconcileID: "7f3a", error }),
  message: "Reconciler error",
  isMessageStock: true,
  error,
  object: { group: "apps", kind: "Deployment", namespace: "shop", name: "web" },
};

test.each([
  ["Deployment shop/web", ["Deployment shop/web"]],
  ['resource "configmaps"', ['resource "configmaps"']],
  ["web CANNOT", ["web cannot"]],
  ["deploy/web -n shop", ["Deployment shop/web"]],
  ["deployment.apps/web", ["Deployment shop/web"]],
  ["7f3a", []],
])("%s matches, and highlights %j", (query, highlights) => {
  const search = createLineSearch(query);
  const [object, words] = shownParts(LINE);
  const stretches = search.stretchesIn(object + words, LINE, object.length);
  expect(search.matches(LINE)).toBe(true);
  expect(stretches.map((stretch) => (object + words).slice(...stretch))).toEqual(highlights);
});

test.each(["deploy/web -n mill", "sts/web", "configmaps resource", ".*", "shop/web timeout", "web is not ready"])(
  "%s does not match",
  (query) => expect(createLineSearch(query).matches(LINE)).toBe(false),
);

test("an object with no namespace is not found as undefined", () => {
  expect(createLineSearch("undefined").matches({ ...LINE, object: { kind: "Node", name: "worker" } })).toBe(false);
});
