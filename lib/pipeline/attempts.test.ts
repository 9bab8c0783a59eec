import { expect, test } from "vitest";
import { createClassifier } from "@/lib/causes/classifier";
import { AttemptFiler } from "@/lib/reconciles/attempt-filer";
import { AttemptLog } from "@/lib/reconciles/attempt-log";
import { AttemptSpotter } from "@/lib/reconciles/spotter";
import { ClusterIntake } from "./cluster-intake";

const START = Date.parse("2026-03-02T10:00:00Z");
const ORIGIN = { namespace: "tooling", workload: "kilns", pod: "kilns-0", container: "manager" };
const RAKU = { kind: "Kiln", namespace: "pottery", name: "raku" };
const MISSING = 'loading the glaze: configmaps "celadon" not found';
const classifier = createClassifier();

/** Takes `[milliseconds, text]` pairs, and gives one object's attempts, oldest first. */
function read(lines, object = RAKU) {
  const intake = new ClusterIntake({ scope: { key: "k", name: "lab", type: "cluster" }, classifier, now: () => START });
  const timed = lines.flatMap(([at, text]) => text.split("\n").map((line) => ({ text: line, time: START + at })));
  intake.openLog("kilns-0", ORIGIN).push(timed, () => null);
  intake.finish();
  const log = intake.live.attempts;
  const [series, ...others] = log.read({ object }).series;
  expect(others).toEqual([]);
  const attempts = series.attempts.toReversed();
  const open = (index) => log.read({ object, open: attempts.at(index).key }).series[0].opened;
  return { ...series, attempts, open, log, intake };
}

function zap(id, msg, { name = "raku", ...fields } = {}) {
  const about = { controller: "kiln", controllerKind: "Kiln", namespace: "pottery", name, reconcileID: id };
  return JSON.stringify({ level: fields.error ? "error" : "info", msg, ...about, ...fields });
}

const messagesOf = ({ lines }) => lines.map(({ message }) => message);

test("controller-runtime's attempts are told apart by id, timed, and tied to their incident", () => {
  const { attempts, open, intake } = read([
    [0, zap("a", "Reconciling")],
    [1, zap("x", "Reconciling", { name: "raku-2" })],
    [5, zap("a", "Loaded 3 shelves", { generation: 1 })],
    [9, zap("a", "Fired")],
    [12, zap("a", "Reconcile done, requeueing after 30s")],
    [2012, zap("b", "Reconciling")],
    [2015, zap("b", "Loaded 4 shelves", { generation: 2, password: "hunter2-hunter2" })],
    [2020, zap("b", "Reconciler error", { error: MISSING })],
    [2025, zap("c", "Loaded 4 shelves")],
  ]);
  expect(attempts).toMatchObject([
    {
      id: "a",
      outcome: "requeued",
      milliseconds: 12,
      timedInFull: true,
      waitAsked: 30_000,
      waited: 2000,
      lineCount: 4,
    },
    { id: "b", outcome: "failed", error: MISSING, incidentId: intake.ledger.records()[0].id, waited: 5 },
    { id: "c", outcome: "no-error", milliseconds: null, timedInFull: false, waited: null },
  ]);

  const { comparison } = open(1);
  expect(comparison.good.id).toBe("a");
  expect(comparison.lines.map(({ failing, good }) => [failing?.message, good?.message])).toEqual([
    ["Reconciling", "Reconciling"],
    ["Loaded 4 shelves", "Loaded 3 shelves"],
    [undefined, "Fired"],
    [undefined, "Reconcile done, requeueing after 30s"],
    ["Reconciler error", undefined],
  ]);
  expect(comparison.lines[1].good.fields).toEqual({ generation: "1" });
  expect(JSON.stringify(open(1))).not.toContain("hunter2");
});

test("a stack below an error belongs to it", () => {
  const about =
    '{"controller": "kiln", "controllerKind": "Kiln", "namespace": "pottery", "name": "raku", "reconcileID": "a"';
  const stack = "example.com/kilns.(*Reconciler).Fire\n\t/src/fire.go:41";
  const { open } = read([
    [0, `2026-03-02T10:00:00Z\tERROR\tReconciler error\t${about}, "error": "cracked"}\n${stack}`],
  ]);
  expect(open(0).lines).toMatchObject([{ error: "cracked", raw: expect.stringContaining("fire.go:41") }]);
});

test("Flux says how long an attempt took, though it logs only its end", () => {
  const { attempts } = read([[5000, zap("a", "Reconciliation finished in 1.5s, next run in 10m0s")]]);
  expect(attempts).toMatchObject([
    { outcome: "succeeded", startedAt: "2026-03-02T10:00:03.500Z", milliseconds: 1500, waitAsked: 600_000 },
  ]);
});

test("kopf logs no start, so an attempt is what its object said before the handler's outcome", () => {
  const kopf = (level, text, name = "raku") =>
    `[2026-03-02 10:00:00,000] kopf.objects [${level}] [pottery/${name}] ${text}`;
  const traceback = "Traceback (most recent call last):\n  File \"/app/h.py\", line 9, in fire\nKeyError: 'glaze'";
  const failed = kopf(
    "ERROR",
    `Handler 'fire' failed with an exception and will try again in 10 seconds: 'glaze'\n${traceback}`,
  );
  const { attempts, open } = read([
    [0, kopf("INFO", "Heating")],
    [1, kopf("INFO", "Heating, unlike raku", "bisque")],
    [20, failed],
    [10_020, failed],
    [20_000, kopf("INFO", "Heating")],
    [20_030, kopf("INFO", "Handler 'fire' succeeded.")],
  ]);
  expect(attempts).toMatchObject([
    { outcome: "failed", lineCount: 2, waitAsked: 10_000, waited: 10_000, timedInFull: false },
    { outcome: "failed", lineCount: 1 },
    { outcome: "succeeded", milliseconds: 30 },
  ]);
  expect(open(0).lines[1].raw).toContain("KeyError");
  expect(open(0).comparison.good.number).toBe(3);
});

test("kube-controller-manager reports an error after it has said that it finished", () => {
  const klog = (text, more = "") =>
    `I0302 10:00:00.000000       1 deployment_controller.go:590] "${text}" deployment="pottery/raku"${more}`;
  const pass = (at) => [
    [at, klog("Started syncing deployment")],
    [at + 2, klog("Scaling")],
    [at + 4, klog("Finished syncing deployment", ' duration="4ms"')],
  ];
  const error = (at) => [at, klog("Error syncing deployment", ' err="replicasets.apps is forbidden: no"')];
  const { attempts, open } = read([...pass(0), ...pass(10), error(15), ...pass(20), error(25)], {
    ...RAKU,
    kind: "Deployment",
  });
  expect(attempts.map(({ outcome, lineCount }) => `${outcome} ${lineCount}`)).toEqual([
    "no-error 3",
    "failed 4",
    "failed 4",
  ]);
  expect(attempts[0]).toMatchObject({ milliseconds: 4, timedInFull: true, waited: 6 });
  expect(messagesOf(open(1)).at(-1)).toBe("Error syncing deployment");
});

test("crossplane-runtime's own lines have no id, and join the error that has one", () => {
  const debug = (msg, more) =>
    JSON.stringify({
      level: "debug",
      msg,
      controller: "kiln",
      request: { name: "raku", namespace: "pottery" },
      ...more,
    });
  const { attempts } = read([
    [0, debug("Reconciling")],
    [8, debug("External resource is up to date")],
    [60_000, debug("Reconciling")],
    [60_009, debug("Cannot observe external resource", { error: "connection refused" })],
    [61_000, debug("Reconciling")],
    [61_004, zap("a", "Reconciler error", { error: MISSING })],
  ]);
  expect(attempts).toMatchObject([
    { outcome: "succeeded", milliseconds: 8, timedInFull: true },
    { outcome: "failed", error: "connection refused", lineCount: 2 },
    { outcome: "failed", id: "a", lineCount: 2 },
  ]);
});

test("a controller that logs only errors has an attempt for each", () => {
  const line = `E0302 10:00:00.000000       1 sync.go:9] "Could not fire" err="it cracked" Kiln="pottery/raku"`;
  expect(read([0, 5, 15].map((at) => [at, line])).attempts).toMatchObject([
    { waited: 5 },
    { waited: 10 },
    { outcome: "failed" },
  ]);
});

test("failures do not push the last good attempt out, and what is dropped is counted", () => {
  const lines = Array.from({ length: 130 }, (_, n) => [
    n * 2000,
    zap(`r${n}`, "Pass", n < 30 ? {} : { error: MISSING }),
  ]);
  const { attempts, notKept, open } = read(lines);
  expect(notKept).toEqual({ good: 10, failed: 79 });
  expect(
    attempts.filter(({ notKeptBefore }) => notKeptBefore).map(({ id, notKeptBefore }) => [id, notKeptBefore]),
  ).toEqual([
    ["r10", 10],
    ["r109", 79],
  ]);
  expect(attempts[19]).toMatchObject({ id: "r29", waited: null });
  expect(open(-1).comparison.good.id).toBe("r29");
});

test("an attempt that was listed can be opened after a loop has pushed it out", () => {
  const passes = (from) => Array.from({ length: 50 }, (_, n) => zap(`r${from + n}`, `Pass ${from + n}`));
  const { open, intake, log } = read(passes(0).map((text) => [0, text]));
  intake.openLog("kilns-0", ORIGIN).push(
    passes(50).map((text) => ({ text, time: START })),
    () => null,
  );
  expect(log.read({ object: RAKU }).series[0].attempts.at(-1).id).toBe("r79");
  expect(messagesOf(open(-1))).toEqual(["Pass 49"]);
});

test("a long attempt keeps both its ends", () => {
  const { attempts, open } = read(Array.from({ length: 1000 }, (_, n) => [n, zap("a", `Shelf ${n}`)]));
  expect(attempts).toMatchObject([{ lineCount: 1000, milliseconds: 999 }]);
  expect(open(0).linesLeftOut).toBe(800);
  expect(messagesOf(open(0)).slice(99, 101)).toEqual(["Shelf 99", "Shelf 900"]);
});

test("past its budget the log forgets the quietest objects, and says so", () => {
  const log = new AttemptLog(START, 50_000);
  const [spotter, filer] = [new AttemptSpotter(START), new AttemptFiler(log, ORIGIN)];
  for (let n = 0; n < 500; n++) {
    const text = zap(`r${n}`, "Pass", { name: `kiln-${n}` });
    filer.addLine(text, START, spotter.spot(text, START));
  }
  expect(log.read({ object: { ...RAKU, name: "kiln-0" } })).toMatchObject({ series: [], hasForgotten: true });
  expect(log.read({ object: { ...RAKU, name: "kiln-499" } }).series[0].attempts[0].id).toBe("r499");
});

test("objects are not confused where a logger names them after the id", () => {
  const sorted = (id, name) =>
    JSON.stringify({ controller: "kiln", msg: "Pass", reconcileID: id, request: `pottery/${name}` });
  expect(
    read([
      [0, sorted("a", "bisque")],
      [1, sorted("b", "raku")],
    ]).attempts,
  ).toMatchObject([{ id: "b" }]);
});
