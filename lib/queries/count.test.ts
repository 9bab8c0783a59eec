import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CONFLICT, denial } from "@/e2e/support/log-lines";
import { createMute } from "@/lib/incidents/mute";
import { FACETS, GROUPINGS } from "@/lib/model/views";
import { books, ODD, seconds } from "@/lib/pipeline/fixtures/books";
import { controllerCounts, matchesByController } from "./controller-failures";
import { line, listOf, timeAt } from "./fixtures/logs";
import { storeOf } from "./fixtures/store";
import { findMatches, listGroups, listIncidents, panelOf } from "./lists";
import { readOverview } from "./overview";
import { visibleIncidents } from "./viewer-store";

const ALL = { limit: 1000 };
const END = 4000;
const QUOTA = 'pods "x" is forbidden: exceeded quota: compute, requested: pods=1, used: pods=2, limited: pods=2';
const ERRORS = [denial("create", "pods"), QUOTA, CONFLICT, ODD];
const NAMESPACES = ["shop", "mill"];
const NAMES = ["a", "b", "c"];
const CONTROLLERS = ["loom", "kiln"];
const OWNER = { kind: "Shop", namespace: "shop", name: "main" };

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const charted = (histogram) => sum(histogram?.series.flatMap(({ counts }) => counts) ?? []);
const shown = ({ count, countInRange = count }) => countInRange;
const widget = (namespace, name) => ({ group: "example.io", kind: "Widget", namespace, name });

function storeWith(failures, mutes = () => []) {
  const { ledger } = books();
  for (const name of ["a", "b"])
    ledger.addObject({ ref: widget("shop", name), uid: name, owner: OWNER, conditions: [] });
  for (const [index, failure] of failures.entries()) {
    const { witness = "log", error, at, controller, workload, object, isGuess, repeats = 1 } = failure;
    const time = at === null ? null : seconds(at);
    ledger.add({
      ...{ witness, format: witness, level: "error", message: error, raw: error, fields: {}, time, controller },
      ...{ object, objectGuessed: isGuess },
      ...(witness === "log" && {
        attemptId: `${index}`,
        origin: workload && { namespace: "ops", pod: workload, workload },
      }),
      ...(witness === "event" && {
        reason: "Failed",
        series: { id: `${index}`, count: repeats, since: time === null ? undefined : time - repeats * 7000 },
      }),
    });
  }
  ledger.settle();
  const records = ledger.records();
  return storeOf(records, seconds(END), mutes(records));
}

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const objects = fc.tuple(fc.constantFrom(...NAMESPACES), fc.constantFrom(...NAMES)).map((ref) => widget(...ref));
const anyFailure = fc.record({
  witness: fc.constantFrom("log", "log", "event", "condition"),
  error: fc.constantFrom(...ERRORS),
  at: fc.integer({ min: 0, max: END }),
  controller: fc.option(fc.constantFrom(...CONTROLLERS), { nil: undefined }),
  workload: maybe(fc.constantFrom("east", "west")),
  object: fc.option(fc.oneof({ arbitrary: objects, weight: 5 }, fc.constant(OWNER)), { nil: undefined }),
  isGuess: fc.constantFrom(false, false, false, true),
  repeats: fc.integer({ min: 1, max: 30 }),
});
const moment = fc.integer({ min: seconds(-300), max: seconds(END) });
const rarely = (arbitrary) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, arbitrary);
const anyFilter = fc.record({
  from: maybe(moment),
  to: maybe(moment),
  namespace: rarely(fc.subarray(NAMESPACES)),
  controller: rarely(fc.subarray([...CONTROLLERS, "east"])),
  workload: rarely(fc.constant(["ops/west"])),
  resource: rarely(fc.oneof(objects, fc.constant(OWNER))),
  severity: rarely(fc.constant(["critical", "warning"])),
  q: rarely(fc.constantFrom("pods", "shop/a")),
});
/** The larger ones have more failures than an incident keeps times for. */
const pool = [3, 10, 20, 40, 80, 150, 1500].map((size) =>
  storeWith(fc.sample(anyFailure, { seed: size, numRuns: size })),
);
const stores = fc.nat(pool.length - 1).map((index) => pool[index]);
const holds = (...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 15, numRuns: 80 });

describe("for any filter and range", () => {
  test("the chart, the rows and their sparklines add up to the whole", () =>
    holds(stores, anyFilter, async (store, filter) => {
      const { total, countInRange, histogram } = await readOverview(store, filter);
      const { incidents } = await listIncidents(store, filter, ALL);
      expect(incidents).toHaveLength(total);
      expect([charted(histogram), sum(incidents.map(shown))]).toEqual([countInRange, countInRange]);
      for (const incident of incidents) {
        expect(sum(incident.sparkline)).toBe(shown(incident));
        expect(shown(incident)).toBeLessThanOrEqual(incident.count);
        expect(incident.sparkline.every((count) => Number.isInteger(count) && count >= 0)).toBe(true);
      }
    }));

  test("groups add up to the whole unless they say what they share, and each opens into its own count", () =>
    holds(stores, anyFilter, fc.constantFrom(...GROUPINGS), async (store, filter, by) => {
      const whole = (await readOverview(store, filter)).countInRange;
      const { groups } = await listGroups(store, filter, by, ALL);
      const shared = sum(groups.map(({ sharedCount }) => sharedCount));
      const onlyInOne = sum(groups.map(({ countInRange }) => countInRange)) - shared;
      // Each shared failure is in two groups here, since there are two controllers and two workloads.
      expect(onlyInOne + shared / 2).toBe(whole);
      for (const { value, incidentCount, countInRange } of groups) {
        const { incidents } = await listIncidents(store, { ...filter, group: { by, value } }, ALL);
        expect([incidents.length, sum(incidents.map(shown))]).toEqual([incidentCount, countInRange]);
      }
    }));

  test("a facet's value promises what ticking it gives", () =>
    holds(stores, anyFilter, async (store, filter) => {
      const { facets } = await readOverview(store, filter);
      for (const facet of FACETS) {
        for (const { value, count, countInRange } of facets[facet]) {
          expect(await readOverview(store, { ...filter, [facet]: [value] })).toMatchObject({
            total: count,
            countInRange,
          });
        }
      }
    }));

  test("two ranges that meet add up to the range over both", () =>
    holds(stores, anyFilter, moment, async (store, filter, cut) => {
      const count = async (from, to) => (await readOverview(store, { ...filter, from, to })).countInRange;
      expect((await count(undefined, cut)) + (await count(cut + 1, undefined))).toBe(await count());
    }));

  test("the count is that of the lines that were logged", () => {
    const logged = fc.record({
      at: fc.integer({ min: 0, max: END / 2 }).map((half) => 2 * half),
      object: objects,
    });
    const lines = fc.uniqueArray(logged, { minLength: 1, maxLength: 45, size: "max", selector: ({ at }) => at });
    const controllerOf = ({ name }) => (name === "a" ? "loom" : "kiln");
    const filters = fc.record({
      from: moment,
      to: moment,
      namespace: maybe(fc.constant(["shop"])),
      controller: maybe(fc.constant(["loom"])),
    });
    return holds(lines, filters, async (failures, filter) => {
      const store = storeWith(
        failures.map(({ at, object }) => ({
          ...{ at, object, controller: controllerOf(object) },
          error: denial("create", "pods", object.namespace),
        })),
      );
      const expected = failures.filter(
        ({ at, object }) =>
          seconds(at) >= filter.from &&
          seconds(at) <= filter.to &&
          (filter.namespace?.includes(object.namespace) ?? true) &&
          (filter.controller?.includes(controllerOf(object)) ?? true),
      );
      expect((await readOverview(store, filter)).countInRange).toBe(expected.length);
    });
  });
});

const repeated = (times, failure) => Array.from({ length: times }, (_, n) => ({ at: END - 60 * n, ...failure }));

test("an object's page counts its own failures, without its owner's condition, and a culprit's counts all", async () => {
  const store = storeWith([
    ...repeated(47, { error: QUOTA, object: widget("shop", "a") }),
    ...repeated(13, { error: QUOTA, object: widget("shop", "c") }),
    { witness: "condition", at: END, error: QUOTA, object: OWNER },
  ]);
  for (const [resource, count] of [
    [OWNER, 47],
    [widget("shop", "c"), 13],
    [{ kind: "ResourceQuota", namespace: "shop", name: "compute" }, 60],
  ]) {
    const { incidents, histogram } = panelOf(store, await findMatches(store, { resource }));
    expect([incidents.map(shown), charted(histogram)]).toEqual([[count], count]);
  }
});

test("two workloads that run into one fault each count their own failures", async () => {
  const store = storeWith([
    ...repeated(6, { error: QUOTA, object: widget("shop", "a"), workload: "east" }),
    ...repeated(42, { error: QUOTA, object: widget("shop", "c"), workload: "west" }),
  ]);
  const matchesFor = matchesByController(await visibleIncidents(store));
  const countsOf = (namespace, name) => controllerCounts(matchesFor("cluster-uid", { namespace, name }), store.now);
  expect(countsOf("ops", "east")).toEqual({ openIncidents: 1, failuresLastHour: 6 });
  expect(countsOf("ops", "west")).toEqual({ openIncidents: 1, failuresLastHour: 42 });
  expect(countsOf("elsewhere", "east")).toEqual({ openIncidents: 0, failuresLastHour: 0 });
});

test("a controller has the failures of its own pods, whoever reports them", async () => {
  const workload = (kind, name) => ({ group: "apps", kind, namespace: "ops", name });
  const store = storeWith([
    ...repeated(6, { error: QUOTA, object: workload("StatefulSet", "east"), workload: "manager" }),
    ...repeated(4, { error: QUOTA, object: workload("Deployment", "west"), workload: "manager" }),
    ...repeated(3, { error: QUOTA, object: widget("ops", "west"), workload: "manager" }),
  ]);
  const matchesFor = matchesByController(await visibleIncidents(store));
  const countOf = (name) => controllerCounts(matchesFor("cluster-uid", { namespace: "ops", name }), store.now);
  expect(["east", "west", "manager"].map((name) => countOf(name).failuresLastHour)).toEqual([6, 4, 13]);
});

test("failures that name no object keep their own times, and have a group", async () => {
  const error = denial("create", "pods");
  const store = storeWith([
    ...[0, 60, 120].map((at) => ({ error, at })),
    ...repeated(5, { error, object: widget("shop", "c") }).reverse(),
  ]);
  const { groups } = await listGroups(store, { to: seconds(200) }, "resource", ALL);
  expect(groups.map(({ label, countInRange, failureCount }) => [label, countInRange, failureCount])).toEqual([
    ["No resource listed", 3, 3],
    ["Widget shop/c", 0, 5],
  ]);
});

test("undated failures are in the whole, and in no range", async () => {
  const store = storeWith([null, null, 10].map((at) => ({ error: QUOTA, at, object: widget("shop", "a") })));
  const { countInRange, histogram } = await readOverview(store, {});
  expect([countInRange, charted(histogram)]).toEqual([3, 1]);
  expect((await readOverview(store, { from: 0 })).countInRange).toBe(1);
});

test("muted noise is in the muted fold, unless a severity was chosen", async () => {
  const store = storeWith(
    [ODD, CONFLICT, "the belt slipped"].map((error, n) => ({ error, at: END, object: widget("mill", NAMES[n]) })),
    ([first]) => [[first.id, createMute(first, seconds(END), null)]],
  );
  const hiddenBy = async (...severity) => (await readOverview(store, { muted: false, severity })).hidden;
  expect(await hiddenBy("critical", "warning")).toEqual({ noise: 2, muted: 1 });
  expect((await hiddenBy("critical")).muted).toBe(0);
});

test.each([[{ x2x7q: 1 }], [{ x2x7q: 3, k9w4z: 2 }]])(
  "a root lists its crash loop's pods with the failures that each logged: %j",
  async (crashes) => {
    const files = Object.entries(crashes).flatMap(([suffix, times]) => {
      const name = `loom-6d5f7c9b84-${suffix}`;
      const event = {
        ...{ apiVersion: "v1", kind: "Event", metadata: { name, namespace: "mill", uid: name } },
        involvedObject: { kind: "Pod", namespace: "mill", name },
        ...{ type: "Warning", reason: "BackOff", message: "Back-off restarting failed container" },
        ...{ count: 41, firstTimestamp: timeAt(-3000), lastTimestamp: timeAt(130) },
      };
      const exits = Array.from({ length: times }, (_, n) => line(120 - 60 * n, "fatal", denial("list", "pods"))[1]);
      return [
        [`${suffix}.json`, JSON.stringify(event)],
        [`mill/${name}/logs.txt`, `${exits.reverse().join("\n")}\n`],
      ];
    });
    const { raised } = await listOf(Object.fromEntries(files));
    const counts = Object.values(crashes);
    expect(raised).toMatchObject([{ count: sum(counts), resources: counts.map((count) => ({ kind: "Pod", count })) }]);
  },
);
