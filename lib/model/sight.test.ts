import { expect, test } from "vitest";
import { CONNECTION, followedClusters, NOTHING_ALLOWED, sightOf, withSight } from "./sight";

const watch = (name, state = "streaming", more = {}) => ({ id: name, type: "watch", name, state, ...more });
const log = (name, state = "streaming", more = {}) => ({ ...watch(name, state, more), type: "log" });
const connection = (state, more = {}) => ({ id: CONNECTION, type: "cluster", name: "API server", state, ...more });
const refused = (name) => watch(name, "forbidden", { detail: `No ${name} in shop.` });
const WELL = [watch("pods"), watch("events"), watch("jobs"), log("op-1/manager")];

test.each([
  ["all streams", [], "reading"],
  ["a log that is opening", [log("new", "connecting")], "reading"],
  ["a container between runs", [log("op", "retrying", { sight: "reading" })], "reading"],
  ["a finished container", [log("op", "ended")], "reading"],
  ["one broken log", [log("op", "retrying")], "partly-hidden"],
  ["a refused kind", [refused("leases")], "partly-hidden"],
  ["a limit", [{ ...watch("streams", "capped"), type: "limit" }], "partly-hidden"],
  ["a first list", [watch("roles", "connecting")], "behind"],
  ["a slow server, and a refused kind", [connection("streaming", { sight: "behind" }), refused("leases")], "behind"],
  ["a silent route, whatever its streams say", [connection("retrying")], "not-reading"],
  ["half of the watches failing", ["a", "b", "c"].map((name) => watch(name, "retrying")), "not-reading"],
])("%s", (_, sources, sight) => {
  const report = sightOf([...WELL, ...sources]);
  expect(report.sight).toBe(sight);
  expect(report.blindSpots.length > 0).toBe(sight !== "reading");
});

test("sources with the same trouble share a sentence", () => {
  const narrowed = (name) => watch(name, "streaming", { sight: "partly-hidden", readIn: ["shop"] });
  const logs = ["a/manager", "b/manager"].map((name) => log(name, "forbidden", { detail: "No logs." }));
  const sources = [
    narrowed("pods"),
    narrowed("events"),
    ...logs,
    ...["roles", "roles (changes)", "leases"].map(refused),
  ];
  expect(sightOf(sources).blindSpots).toEqual([
    "Not allowed to list events, pods outside shop, so other namespaces are hidden.",
    "The logs of a/manager, b/manager: No logs.",
    "Not allowed to list leases, roles; grant list and watch on them.",
  ]);
});

test("a single refusal keeps its whole sentence", () => {
  expect(sightOf([refused("events")])).toEqual({ sight: "not-reading", blindSpots: ["No events in shop."] });
});

const sightOfFinished = (blindSpots) => withSight({ blindSpots }).sight;

test("with no right to anything, nothing is read, and a finished reading says the same", () => {
  const { sight, blindSpots } = sightOf([connection("streaming"), refused("pods"), refused("events")]);
  expect([sight, sightOfFinished(blindSpots), blindSpots[0]]).toEqual(["not-reading", "not-reading", NOTHING_ALLOWED]);
  expect([sightOfFinished(["No leases."]), sightOfFinished([])]).toEqual(["partly-hidden", "reading"]);
});

test("a cluster of an earlier run counts only when there is no other", () => {
  const [old, current, files] = [{ sight: "not-reading", retired: true }, { sight: "reading" }, { sight: null }];
  expect(followedClusters([old, current, files])).toEqual([current]);
  expect(followedClusters([old, files])).toEqual([old]);
});
