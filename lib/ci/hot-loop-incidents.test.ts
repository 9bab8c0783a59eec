import { expect, test } from "vitest";
import { hotLoopReports, LoopsInFiles } from "./hot-loop-incidents";

const START = Date.parse("2026-03-02T10:00:00Z");
const at = (millis) => new Date(START + millis).toISOString();
const times = (count, line) => Array.from({ length: count }, (_, index) => line(index)).flat();

function json(millis, attempt, name = "cart", msg = "Reconciling") {
  const fields = { controller: "basket", controllerKind: "Basket", namespace: "shop", name };
  return JSON.stringify({ level: "info", ts: at(millis), msg, ...fields, reconcileID: attempt });
}

function loopsIn(lines) {
  const detector = new LoopsInFiles();
  for (const line of lines) detector.read(line);
  return detector.loops();
}

test("counts attempts and not lines, among other objects' attempts", () => {
  const lines = times(120, (n) => [
    json(n * 20, `a${n}`),
    json(n * 20, `b${n}`, `other-${n}`),
    json(n * 20, `a${n}`, "cart", "Done"),
  ]);
  expect(loopsIn(lines)).toMatchObject([
    { controller: "basket", object: { name: "cart" }, count: 120, from: START, to: START + 2380 },
  ]);
});

test.each([
  ["whole-second timestamps", times(100, (n) => json(Math.floor(n / 5) * 1000, `a${n}`))],
  ["a loop after slow polling", times(200, (n) => json(n < 140 ? n * 1000 : 140_000 + n, `a${n}`))],
  [
    "the console format",
    times(
      60,
      (n) =>
        `${at(n * 9)}\tINFO\tSynced\t{"controller": "basket", "namespace": "shop", "name": "cart", "reconcileID": "a${n}"}`,
    ),
  ],
  ["no attempt ids", times(80, (n) => json(n * 50, undefined))],
  [
    "klog",
    times(
      80,
      (n) =>
        `I0302 ${at(n * 50).slice(11, 23)}000       1 sync.go:12] "Started syncing deployment" deployment="shop/cart"`,
    ),
  ],
])("finds a loop with %s", (_, lines) => {
  expect(loopsIn(lines)).toMatchObject([{ object: { namespace: "shop", name: "cart" } }]);
});

test.each([
  ["exponential backoff", times(18, (n) => json(5 * 2 ** n, `a${n}`))],
  ["polling every second", times(600, (n) => json(n * 1000, `a${n}`))],
  ["bursts with pauses", times(400, (n) => json(n * 10 + Math.floor(n / 30) * 3000, `a${n}`))],
  ["one talkative attempt", times(500, (n) => json(n * 10, "a"))],
  ["one attempt that goes through a list, with no ids", times(500, (n) => json(n, undefined))],
  [
    "a quick requeue that is kept to",
    times(200, (n) => [
      json(n * 250, `a${n}`),
      json(n * 250, `a${n}`, "cart", "Reconcile done, requeueing after 250ms"),
    ]),
  ],
  ["a short log given twice", times(2, () => times(30, (n) => json(n, `a${n}`)))],
])("does not flag %s", (_, lines) => {
  expect(loopsIn(lines)).toEqual([]);
});

test("an incident's id does not depend on the names of the objects, and its evidence is redacted", () => {
  const reportFor = (...names) =>
    hotLoopReports(
      loopsIn(names.flatMap((name) => times(60, (n) => json(n, name + n, name, "GET https://ci:hunter2@git.example")))),
      START,
    );
  const [one] = reportFor("e2e-x7k");
  const [two, ...others] = reportFor("e2e-p2m", "e2e-q9z");
  expect(others).toEqual([]);
  expect(two.incident).toMatchObject({ id: one.incident.id, resourceCount: 2, count: 120 });
  expect(one.incident.title).toBe("The basket controller reconciles Basket shop/e2e-x7k in a hot loop.");
  expect(JSON.stringify(one)).not.toContain("hunter2");
});
