import { expect, it } from "vitest";
import { authorOf, creatorOf, lastAuthorOf } from "./authors";

const at = (second) => `2026-03-02T09:00:${String(second).padStart(2, "0")}Z`;
const entry = (manager, second, spec, more = {}) => ({
  manager,
  ...(second !== undefined && { time: at(second) }),
  fieldsV1: { "f:spec": spec, ...more },
});
const objectOf = (...managedFields) => ({ metadata: { creationTimestamp: at(0), managedFields } });
const container = (name, fields) => ({ "f:containers": { [`k:{"name":"${name}"}`]: { ".": {}, ...fields } } });

const web = objectOf(
  entry("helm", 0, { ...container("web", { "f:args": {}, "f:resources": {} }), "f:paused": {} }),
  entry("ci", 10, container("web", { "f:image": {} })),
  entry("mesh", 20, container("proxy", { "f:image": {} })),
  entry("tuner", 30, container("web", { "f:resources": { "f:limits": { "f:example.com/gpu": {} } } })),
  entry("kubectl", undefined, { "f:replicas": {} }),
  entry("editor", 40, { "f:paused": {} }),
);

it.each([
  [["spec.replicas"], "kubectl"],
  [["spec.containers[web].image"], "ci"],
  [["spec.containers[proxy].image"], "mesh"],
  [["spec.containers[web].args[2]"], "helm"],
  [["spec.containers[web].resources.limits.example.com/gpu"], "tuner"],
  [["spec.containers[web].image", "spec.defaulted"], "ci"],
  [["spec.containers[web].image", "spec.replicas"], undefined],
  [["spec.paused"], undefined],
  [["spec.replicasPerZone"], undefined],
])("a change of %j is by %s", (paths, manager) => {
  expect(
    authorOf(
      web,
      paths.map((path) => ({ path, after: "1" })),
    )?.manager,
  ).toBe(manager);
});

it("names nobody for a removal", () => {
  expect(authorOf(web, [{ path: "spec.containers[web].args[2]" }])).toBeUndefined();
});

it("names the last author of unknown fields only where no other could be", () => {
  const [first, second] = [entry("helm", 0, { "f:a": {} }), entry("editor", 9, { "f:b": {} })];
  const lastOf = (...entries) => lastAuthorOf(objectOf(...entries), "spec")?.manager;
  expect(lastOf(first, second)).toBe("editor");
  expect(lastOf(first, second, entry("kubectl", undefined, { "f:replicas": {} }))).toBeUndefined();
  expect(lastOf(second, entry("helm", 30, { "f:a": {} }, { "f:metadata": {} }))).toBeUndefined();
});

it("does not take a later editor for the creator", () => {
  expect(creatorOf(web, "spec")).toBe("helm");
  expect(creatorOf(objectOf(entry("editor", 9, { "f:b": {} })), "spec")).toBeUndefined();
});
