import { expect, test, vi } from "vitest";
import { watchHealth } from "./health";

vi.mock("@/lib/cluster/backoff", () => ({ pause: async () => {} }));

test("a missing namespace is named until it exists, and an outage once it lasts", async () => {
  const rounds = [{}, { created: true }, { outage: "blip" }, {}, { outage: "refused" }, { outage: "reset" }, {}];
  const said = [];
  const stop = new AbortController();
  const get = async ({ name }) => ({ state: name === "shpo" && !rounds[said.length].created ? "absent" : "found" });
  await watchHealth(
    { name: "lab", namespaces: ["shop", "shpo"], reader: { get }, outage: () => rounds[said.length].outage },
    (problem) => said.push(problem ?? "") === rounds.length && stop.abort(),
    stop.signal,
  );
  expect(said).toEqual([expect.stringMatching(/^lab has no namespace shpo,/), "", "", "", "", "refused", ""]);
});
