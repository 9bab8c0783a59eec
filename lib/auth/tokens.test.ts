import { expect, test } from "vitest";
import { identifyToken } from "./tokens";

/** Each cluster's context on this server, and the name that its collector stored. */
const CLUSTERS = { east: "production", west: "Zürich", north: "in-cluster", south: "in-cluster", spare: "west" };

test.each([
  [undefined, ["east"]],
  ["west", ["west"]],
  ["key-of-north", ["north"]],
  ["Zürich", ["west"]],
  ["in-cluster", []],
  ["elsewhere", []],
])("a token for the cluster %s is shown to %j alone", async (named, expected) => {
  const asked = [];
  const reviewers = Object.keys(CLUSTERS).map((name) => ({
    name,
    key: `key-of-${name}`,
    whoIs: async () => asked.push(name) && { name: "robot", groups: [] },
  }));
  const scopes = new Map(Object.entries(CLUSTERS).map(([context, name]) => [`key-of-${context}`, { name }]));
  const headers = { authorization: "Bearer abc", "retrace-cluster": named && Buffer.from(named).toString("latin1") };
  const outcome = await identifyToken({ headers }, reviewers, scopes).catch((error) => error);
  expect(asked).toEqual(expected);
  expect(outcome).toMatchObject(expected[0] ? { onlyIn: `key-of-${expected[0]}` } : { code: "unauthenticated" });
});
