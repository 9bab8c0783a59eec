import { expect, test, vi } from "vitest";
import { denial, reconcilerError, T0 } from "@/e2e/support/log-lines";
import { createClassifier } from "@/lib/causes/classifier";
import { ClusterIntake, inNamespaces } from "./cluster-intake";
import { createRecorder, replay } from "./recording";

const ORIGIN = { namespace: "ops", pod: "widget-0", container: "manager", workload: "widget" };
const timed = (...texts) => texts.map((text) => ({ text, time: T0 }));

function start(checkpoint?, options = {}) {
  const clock = { now: T0 };
  const scope = { key: "k", name: "lab", type: "cluster" };
  const intake = new ClusterIntake(
    { scope, classifier: createClassifier(), now: () => clock.now, ...options },
    checkpoint,
  );
  return { intake, clock, feed: intake.openLog("uid/manager", ORIGIN) };
}

test("an entry that a crash cuts in two is counted once, whole, after the restart", () => {
  const first = start();
  first.feed.push(timed("Traceback (most recent call last):", '  File "op.py", line 3, in run'), () => ({ line: 2 }));
  const { cursors, incidents } = JSON.parse(JSON.stringify(first.intake.ledger.takeBatch()));
  expect(incidents).toEqual([]);

  const second = start({ incidents: [], aliases: [], objects: [], cursors });
  expect(second.feed.resumeFrom).toEqual({ line: 2 });
  second.clock.now += 2000;
  second.intake.tick();
  second.feed.push(timed("KeyError: 'size'"), () => ({ line: 3 }));
  second.intake.finish();
  const batch = second.intake.ledger.takeBatch();
  expect(batch.failures).toMatchObject([{ raw: expect.stringMatching(/^Traceback.*KeyError/s) }]);
  expect(batch.cursors).toEqual([["log/uid/manager", { position: { line: 3 }, held: [] }]]);
});

test("an entry that a disconnect cuts in two waits for its rest", () => {
  const { intake, feed, clock } = start();
  feed.push(timed("Traceback (most recent call last):", '  File "op.py", line 3, in run'), () => 1);
  feed.interrupt();
  clock.now += 2000;
  intake.tick();
  feed.push(timed("KeyError: 'size'"), () => 2);
  intake.finish();
  expect(intake.ledger.takeBatch().failures).toMatchObject([{ raw: expect.stringMatching(/^Traceback.*KeyError/s) }]);
});

test.each([
  ["a JSON line", reconcilerError(denial("create", "pods")), 1],
  ["a line of text", "E0504 10:00:00.000000       1 loop.go:9] sync failed: the gears do not mesh", 0],
  ["a panic in JSON", JSON.stringify({ level: "error", msg: "Observed a panic", panic: "boom" }), 0],
])("%s is counted at once only if no stack can follow it", (_, line, counted) => {
  const { intake, feed } = start();
  feed.push(timed(line), () => 1);
  intake.tick();
  expect(intake.ledger.records()).toHaveLength(counted);
  intake.finish();
  expect(intake.ledger.records()).toHaveLength(1);
});

test("silence completes an entry", () => {
  const { intake, feed, clock } = start();
  feed.push(timed("panic: runtime error: index out of range [4] with length 2", "", "goroutine 1 [running]:"), () => 1);
  intake.tick();
  expect(intake.ledger.records()).toEqual([]);
  clock.now += 1000;
  intake.tick();
  expect(intake.ledger.records()).toMatchObject([{ cause: "panic", count: 1, origins: [ORIGIN] }]);
});

test("-n leaves out a controller's failures in other namespaces", () => {
  const { intake, feed } = start(undefined, { accepts: inNamespaces(["shop"]) });
  feed.push(
    timed(...["shop", "bank"].map((namespace) => reconcilerError(denial("create", "pods", namespace), { namespace }))),
    () => 1,
  );
  intake.finish();
  expect(intake.ledger.records()[0].resources.map(({ ref }) => ref.namespace)).toEqual(["shop"]);
});

test("the live view links failing lines, redacts, continues from a place and admits what it dropped", () => {
  const { intake, feed } = start();
  feed.push(
    timed("calling with Authorization: Bearer abcdefghij0123456789", reconcilerError(denial("create", "pods"))),
    () => 1,
  );
  intake.finish();
  const { lines, next } = intake.live.readLogs("ops", "widget", undefined);
  expect(lines.map(({ incidentId }) => incidentId)).toEqual([undefined, intake.ledger.records()[0].id]);
  expect(JSON.stringify(lines)).not.toContain("abcdefghij0123456789");

  feed.push(timed("one more"), () => 2);
  expect(intake.live.readLogs("ops", "widget", next)).toMatchObject({ lines: [{ raw: "one more" }], skipped: false });
  feed.push(timed(...Array(5000).fill("filler")), () => 3);
  expect(intake.live.readLogs("ops", "widget", next)).toMatchObject({ lines: { length: 2000 }, skipped: true });
});

test("a recording replays to the same incidents and checks", () => {
  const { intake } = start();
  let recording = "";
  const recorder = createRecorder(intake, (line) => {
    recording += line;
  });
  recorder.intake
    .openLog("uid/other", ORIGIN)
    .push(timed(reconcilerError(denial("create", "pods")), "next entry"), () => 1);
  intake.finish();
  const [record] = intake.ledger.records();
  const diagnosis = {
    at: T0,
    verdict: "present",
    checks: [],
    proof: {},
    resources: [{ key: 0, state: "failing" }],
    waitsFor: [],
    provides: [],
  };
  recorder.diagnosed(record, diagnosis);

  const { batch } = replay(recording, createClassifier());
  expect(batch.incidents).toMatchObject([
    { record: { fingerprint: record.fingerprint, scope: "demo", count: 1, diagnosis } },
  ]);
  expect(batch.failures).toHaveLength(1);
});

test("an entry that trips a bug is reported, and the next is counted", () => {
  const real = createClassifier();
  const classify = vi.fn(real.classify).mockImplementationOnce(() => {
    throw new TypeError("no such gear");
  });
  const { intake, feed } = start(undefined, { classifier: { ...real, classify } });
  feed.push(timed(...[1, 2].map((at) => reconcilerError(denial("create", "pods"), { at }))), () => 1);
  intake.finish();
  expect(intake.ledger.takeBatch()).toMatchObject({
    incidents: [{ record: { count: 1 } }],
    sources: [["limit/skipped", { state: "failed", detail: expect.stringMatching(/bug in Retrace: 1.*no such gear/) }]],
  });
});

test("failing watches are an outage once they are half of all, and their words are redacted", () => {
  const { intake } = start();
  const report = (id, state, detail?) => intake.reportSource({ id, type: "watch", name: id, state, detail, gaps: [] });
  for (const id of ["a", "b", "c"]) report(id, "streaming");
  report("a", "retrying", "The plugin printed Bearer abcdefghij0123456789");
  expect(intake.outage()).toBeUndefined();
  report("b", "retrying", "The same.");
  expect(intake.outage()).toMatch(/^The plugin printed Bearer \D+$/);
});

test("the live view masks the short last line of a key, even in a later answer", () => {
  const { intake, feed } = start();
  feed.push(timed("-----BEGIN PRIVATE KEY-----", "Ab1+".repeat(16)), () => 1);
  const { next } = intake.live.readLogs("ops", "widget", undefined);
  feed.push(timed("c2VjcmV0", "-----END PRIVATE KEY-----"), () => 2);
  const { lines } = intake.live.readLogs("ops", "widget", next);
  expect(lines.map(({ raw }) => raw)).toEqual(["[REDACTED]", "-----END PRIVATE KEY-----"]);
});

test("-n leaves out the failures of other Namespace objects", () => {
  const accepted = ["shop", "bank"].map((name) => inNamespaces(["shop"])({ object: { kind: "Namespace", name } }, {}));
  expect(accepted).toEqual([true, false]);
});

test("a few huge failures saturate the queue until they are stored", () => {
  const { intake } = start();
  const raw = "gears ".repeat(200_000);
  const entry = { witness: "log", format: "json", time: T0, level: "error", fields: {}, raw };
  for (let count = 0; count < 60; count += 1) intake.observe({ ...entry, message: denial("create", "pods") });
  expect(intake.saturated).toBe(true);
  intake.ledger.takeBatch();
  expect(intake.saturated).toBe(false);
});

test("the live view keeps a gap in its place, through a flood that pushes out the lines around it", () => {
  const { intake, feed } = start();
  const read = () => intake.live.readLogs("ops", "widget", undefined);
  const gap = {
    id: "gap/1",
    type: "gap",
    time: 1000,
    title: "Missing",
    workload: { namespace: "ops", name: "widget" },
  };
  feed.push(timed("before"), () => 1);
  intake.mark({ ...gap, until: 2000 });
  feed.push(timed("after"), () => 2);
  const { seq } = read().lines[1];
  feed.push(timed(...Array(3000).fill("flood")), () => 3);
  intake.mark({ ...gap, until: 3000 });
  expect(read().gaps).toMatchObject([{ before: seq, to: "1970-01-01T00:00:03.000Z" }]);
});

test("the live view shows an event that is listed again only once, and a repeat with its count", () => {
  const { intake } = start();
  const event = { witness: "event", format: "event", time: 0, level: "info", message: "Pulled", raw: "", fields: {} };
  for (const count of [1, 1, 4, 4]) intake.observe({ ...event, series: { id: "pulled", count } });
  expect(intake.live.readEvents(undefined).lines.map(({ count }) => count)).toEqual([undefined, 4]);
});
