import { expect, it } from "vitest";
import { Relations } from "./relations";

const db = { kind: "Database", namespace: "shop", name: "orders" };
const incident = (id, more) => ({ id, fingerprint: id, scope: "c", disposition: "failure", resources: [], ...more });

it.each([
  ["is no root if it recovered before the wait began", 50, []],
  ["stays the root if it recovered during the wait", 150, ["caused-by", "causes"]],
])("an incident on the awaited object %s", (_, at, expected) => {
  const root = incident("root", { resources: [{ ref: db }], lastSeen: 10, diagnosis: { verdict: "recovered", at } });
  const waiting = incident("waiting", { firstSeen: 100, diagnosis: { waitsFor: [db] } });
  const relations = new Relations([root, waiting]);
  expect([...relations.of(waiting), ...relations.of(root)].map(({ relation }) => relation)).toEqual(expected);
});
