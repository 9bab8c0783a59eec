import { expect, it } from "vitest";
import { concerns } from "./concerns";

it.each([
  ["Deployment", "web", true],
  ["ConfigMap", "theme", true],
  ["Service", "theme", false],
])("an incident concerns its victims and its culprit: %s %s", (kind, name, expected) => {
  const record = {
    culprit: { type: "ConfigMap", namespace: "shop", name: "theme" },
    streak: { since: null, count: 0 },
    resources: [{ ref: { kind: "Deployment", namespace: "shop", name: "web" } }],
  };
  expect(concerns(record, { kind, namespace: "shop", name })).toBe(expected);
});
