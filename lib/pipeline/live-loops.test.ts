import { expect, test } from "vitest";
import { createClassifier } from "@/lib/causes/classifier";
import { diagnose, fixesFor } from "@/lib/causes/diagnose";
import { severityOf } from "@/lib/incidents/severity";
import { statusOf } from "@/lib/incidents/status";
import { Rewrites } from "@/lib/witnesses/rewrites";
import { ClusterIntake } from "./cluster-intake";

const START = Date.parse("2026-03-02T10:00:00Z");
const ORIGIN = { namespace: "tooling", workload: "kilns", pod: "kilns-0", container: "manager" };
const classifier = createClassifier();
const iso = (time) => new Date(time).toISOString();

/** An intake with a clock, one controller's log and a watch. */
function bench({ checkpoint, now = START, watches = true } = {}) {
  const scope = { key: "k", name: "lab", type: "cluster" };
  const intake = new ClusterIntake({ scope, classifier, now: () => now }, checkpoint);
  const watch = (state) =>
    intake.reportSource({ id: "w", type: "watch", name: "Kiln", state, detail: state, gaps: [] });
  if (watches) watch("streaming");
  const feed = intake.openLog("kilns-0", ORIGIN);
  const rewrites = new Rewrites();
  let attempts = 0;
  const self = {
    intake,
    feed,
    watch,
    now: () => now,
    say: (text) => feed.push([{ text, time: now }], () => null),
    log(msg = "Firing", isNext = true) {
      const object = { controller: "firing", controllerKind: "Kiln", namespace: "pottery", name: "raku" };
      attempts += Number(isNext);
      self.say(JSON.stringify({ level: "info", msg, ...object, reconcileID: `r-${attempts}` }));
    },
    write(status, { spec = {}, at = now, annotations, kind = "Kiln" } = {}) {
      const ownerReferences = kind === "Kiln" ? [] : [{ apiVersion: "example.com/v1", kind: "Kiln", name: "raku" }];
      const fieldsV1 = { "f:status": {}, "f:metadata": {} };
      const managedFields = [{ manager: "kilnd", time: iso(at - (at % 1000)), fieldsV1 }];
      const metadata = { namespace: "pottery", name: "raku", uid: "u", managedFields, annotations, ownerReferences };
      intake.noteWrite(rewrites.see({ apiVersion: "example.com/v1", kind, metadata, spec, status }, now));
    },
    repeat(times, every, step = () => {}) {
      for (let n = 0; n < times; n++) {
        step(n);
        now += every;
        intake.tick();
      }
    },
    records() {
      intake.ledger.takeBatch();
      return intake.ledger.records();
    },
    states: () => self.records().map((record) => statusOf(record, now)),
  };
  return self;
}

test.each([
  ["ten seconds apart are no loop", (n) => n * 10_000, []],
  ["in short bursts are no loop", (n) => n * 10 + Math.floor(n / 15) * 2000, []],
  ["in a row are a loop", (n) => n * 10, ["failing"]],
])("lines that come at once, of reconciles %s", (_, offsetOf, states) => {
  const lab = bench();
  const about = { level: "info", msg: "Reconciling", controller: "firing", namespace: "pottery", name: "raku" };
  for (let n = 0; n < 200; n++)
    lab.say(JSON.stringify({ ts: iso(START - 3_600_000 + offsetOf(n)), ...about, reconcileID: `r-${n}` }));
  lab.repeat(1, 100);
  expect(lab.states()).toEqual(states);
});

test("a timestamp in the status is one incident for log and watch, names the field, and recovers and regresses", async () => {
  const lab = bench();
  const loop = () => {
    lab.log();
    lab.write({ phase: "Hot", checkedAt: iso(lab.now()) });
  };
  lab.repeat(22, 100, loop);
  expect(lab.states()).toEqual(["failing"]);
  lab.repeat(78, 100, loop);
  lab.write({ phase: "Hot" }, { spec: { mended: true } });
  lab.repeat(20, 100);
  const [record, ...others] = lab.records();
  expect(others).toEqual([]);
  expect(record).toMatchObject({
    title: "kilnd keeps Kiln pottery/raku in a hot loop by rewriting status.checkedAt.",
    summary: expect.stringContaining("Each write by kilnd changes only status.checkedAt, and wakes the controller"),
    count: 99,
    controllers: ["firing"],
  });
  expect(severityOf(record)).toBe("warning");
  expect((await diagnose(record, undefined, lab.now())).verdict).toBe("present");
  expect(fixesFor(record, { status: "failing", severity: "warning" })[0].title).toContain("status.checkedAt");

  lab.repeat(60, 100);
  expect(lab.states()).toEqual(["recovered"]);
  lab.repeat(30, 100, loop);
  expect(lab.records()).toMatchObject([{ announced: "regressed" }]);
});

test.each([
  [
    "a time in a message",
    (n) => ({ conditions: [{ message: `Checked at ${iso(START + n)} in ${n}ms` }] }),
    "status.conditions[0].message",
  ],
  ["a count of reconciles", (n) => ({ reconcileCount: n }), "status.reconcileCount"],
  ["an epoch", (n) => ({ seen: START + n }), "status.seen"],
  ["a list in no order", (n) => ({ shelves: n % 2 ? ["a", "b"] : ["b", "a"] }), "status.shelves[0], status.shelves[1]"],
  ["a phase that goes round", (n) => ({ phase: ["Pending", "Firing", "Ready"][n % 3] }), "status.phase"],
])("the watch alone shows %s", (_, status, field) => {
  const lab = bench();
  lab.repeat(40, 50, (n) => lab.write(status(n)));
  expect(lab.records()).toMatchObject([{ cause: "hot-loop", facts: { field, manager: "kilnd" } }]);
  lab.repeat(120, 100);
  expect(lab.states()).toEqual(["recovered"]);
});

test("an annotation that is rewritten is named too", () => {
  const lab = bench();
  lab.repeat(40, 50, () => lab.write({}, { annotations: { "example.com/seen": iso(lab.now()) } }));
  expect(lab.records()).toMatchObject([{ facts: { field: "metadata.annotations.example.com/seen" } }]);
});

test.each([
  ["progress", 20, (lab, n) => [lab.log(), lab.write({ fired: n, at: iso(lab.now()) })]],
  [
    "progress on every tenth pass",
    20,
    (lab, n) => [lab.log(), lab.write({ fired: Math.floor(n / 10), at: iso(lab.now()) })],
  ],
  ["edits of the spec", 20, (lab, n) => [lab.log(), lab.write({ observedGeneration: n }, { spec: { heat: n % 2 } })]],
  ["a heartbeat", 1000, (lab) => [lab.log(), lab.write({ at: iso(lab.now()) })]],
  [
    "old heartbeats that a resumed watch delivers in a rush",
    10,
    (lab, n) => lab.write({ at: iso(n) }, { at: START - (300 - n) * 10_000 }),
  ],
  [
    "a steady requeue, however quick",
    200,
    (lab) => [lab.log(), lab.write({ at: iso(lab.now()) }), lab.log("Reconcile done, requeueing after 200ms", false)],
  ],
])("%s is no loop", (_, every, step) => {
  const lab = bench();
  lab.repeat(300, every, (n) => step(lab, n));
  expect(lab.records()).toEqual([]);
});

test("lines alone show a loop, a requeue that hardly waits, and the recovery", () => {
  const lab = bench({ watches: false });
  lab.repeat(60, 10, () => [lab.log(), lab.log("Reconcile done, requeueing after 5ms", false)]);
  expect(lab.records()).toMatchObject([
    { title: "The firing controller reconciles Kiln pottery/raku in a hot loop.", facts: { variant: "requeue" } },
  ]);
  lab.repeat(80, 100);
  expect(lab.states()).toEqual(["recovered"]);
});

test("a log with no kind and no ids joins the watch's incident, and counts each pass once", () => {
  const lab = bench();
  lab.repeat(80, 100, () => {
    for (const what of ["is invoked", "succeeded"])
      lab.say(`[2026-03-02 10:00:00,000] kopf.objects [INFO    ] [pottery/raku] Handler 'stamp' ${what}.`);
    lab.write({ at: iso(lab.now()) });
  });
  lab.repeat(25, 100);
  expect(lab.records()).toMatchObject([{ count: 79, tally: { log: 79 }, resources: [{ ref: { kind: "Kiln" } }] }]);
});

test("an owner that is woken by the rewriting of what it owns is in the same incident", () => {
  const lab = bench();
  const ref = { group: "example.com", kind: "Burner", namespace: "pottery", name: "raku" };
  lab.intake.reportObject({ ref, uid: "u", owner: { ...ref, kind: "Kiln" }, conditions: [] });
  lab.repeat(80, 100, () => [lab.log(), lab.write({ at: iso(lab.now()) }, { kind: "Burner" })]);
  expect(lab.records()).toMatchObject([
    {
      title: "kilnd keeps Burner pottery/raku in a hot loop by rewriting status.at.",
      summary: expect.stringMatching(/^Kiln .* Each write to Burner pottery.raku by kilnd/),
    },
  ]);
});

test("silence is no recovery while the watch is down, or the controller is gone", () => {
  const [blind, stopped] = [bench(), bench()];
  blind.repeat(30, 100, () => blind.write({ at: iso(blind.now()) }));
  blind.watch("retrying");
  stopped.repeat(60, 10, () => stopped.log());
  stopped.feed.close();
  for (const lab of [blind, stopped]) lab.repeat(60, 1000);
  expect([...blind.states(), ...stopped.states()]).toEqual(["failing", "waiting"]);
});

test("after a restart, a stored loop recovers once the controller reconciles calmly", () => {
  const before = bench({ watches: false });
  before.repeat(60, 10, () => before.log());
  const checkpoint = { incidents: structuredClone(before.records()), aliases: [], cursors: [], objects: [] };
  const after = bench({ checkpoint, now: before.now() + 1000, watches: false });
  after.say("go build ./...");
  after.repeat(15, 1000);
  expect(after.states()).toEqual(["failing"]);
  after.log();
  after.repeat(6, 1000);
  expect(after.states()).toEqual(["recovered"]);
});
