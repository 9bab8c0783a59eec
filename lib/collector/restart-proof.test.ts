import { expect, it } from "vitest";
import { createClassifier } from "@/lib/causes/classifier";
import { originOf } from "@/lib/model/command";
import { ClusterIntake } from "@/lib/pipeline/cluster-intake";
import { RestartProof } from "./restart-proof";

const FIRST = Date.parse("2026-05-04T10:00:00Z");
const RUN = { name: "make-run", commandLine: "make run", startedAt: FIRST + 600_000 };
const CRASH = "panic: assignment to entry in nil map [recovered]";

const line = (name, msg, error, more) =>
  JSON.stringify({
    level: error ? "error" : "info",
    msg,
    controller: "kiln",
    ...(name && { controllerKind: "Kiln", namespace: "shop", name, reconcileID: "1" }),
    error,
    ...more,
  });
const failure = (name, error = CRASH) => line(name, "Reconciler error", error);

/** The verdict on the first run's incident, when the second run has been heard for some seconds after its lines. */
function verdictAfter(seconds, firstRun, secondRun, { checked, name = RUN.name, failedAfter = 1000 } = {}) {
  let proof;
  const intake = new ClusterIntake({
    scope: { key: "k", name: "k", type: "cluster" },
    classifier: createClassifier(),
    now: () => FIRST,
    onFailure: (entry, finding) => proof?.noteFailure(entry, finding),
  });
  const write = (run, texts, time) => {
    const feed = intake.openLog(String(time), originOf(run));
    const lines = texts.map((text, index) => ({ text, time: time + index }));
    feed.push(lines, () => null);
    proof?.read(lines);
    feed.close();
  };
  write({ name }, firstRun, FIRST + failedAfter);
  const [record] = intake.ledger.records();
  proof = new RestartProof(RUN, [record], [FIRST]);
  write(RUN, secondRun, RUN.startedAt);
  const diagnosis = checked && { at: 0, verdict: checked, checks: [] };
  return proof.judge(record, diagnosis, RUN.startedAt + 3_600_000, RUN.startedAt + seconds * 1000)?.verdict;
}

it("closes a failure once the new run has had time to fail on each object, and has not", () => {
  const [first, tried] = [
    [failure("a"), failure("b")],
    [line("a", "Reconciling"), line("b", "Reconciling")],
  ];
  expect(verdictAfter(6, first, tried)).toBe("recovered");
  expect(verdictAfter(3, first, tried)).toBeUndefined();
  expect(verdictAfter(600, first, tried.slice(1))).toBeUndefined();
  expect(verdictAfter(3, [failure("a")], [line("a", "Successfully reconciled")])).toBe("recovered");
});

it.each([
  ["silence", []],
  ["another object", [line("a-b", "Reconciling")]],
  ["another kind's namesake", [line("a", "Successfully reconciled", undefined, { controllerKind: "Glaze" })]],
  ["another controller's success", [line("a", "Successfully reconciled", undefined, { controller: "audit" })]],
  ["an attempt that a crash ended", [line("a", "Reconciling"), "fatal error: concurrent map writes"]],
  ["the same failure", [line("a", "Reconciling"), failure("a")]],
  ["another failure, which may hide it", [line("a", "Reconciling"), failure("a", 'secrets "clay" not found')]],
])("takes %s for no proof", (_, secondRun) => {
  expect(verdictAfter(600, [failure("a")], secondRun)).toBeUndefined();
});

it("needs a success for what fails slowly", () => {
  const timedOut = [failure("a", "context deadline exceeded")];
  expect(verdictAfter(20, timedOut, [line("a", "Reconciling")])).toBeUndefined();
  expect(verdictAfter(20, timedOut, [line("a", "Successfully reconciled")])).toBe("recovered");
});

it("never overrules the cluster, nor speaks for another command", () => {
  const runs = [[failure("a")], [line("a", "Successfully reconciled")]];
  expect(verdictAfter(60, ...runs, { checked: "unproven" })).toBe("recovered");
  expect(verdictAfter(60, ...runs, { checked: "present" })).toBeUndefined();
  expect(verdictAfter(60, ...runs, { name: "make-test" })).toBeUndefined();
});

it("closes a crash that names no object only if it came at the start, and the new run has started", () => {
  const [crash, ready] = [[failure(undefined)], [line(undefined, "Starting workers")]];
  expect(verdictAfter(11, crash, ready)).toBe("recovered");
  expect(verdictAfter(600, crash, ["go build ./..."])).toBeUndefined();
  expect(verdictAfter(600, crash, ready, { failedAfter: 300_000 })).toBeUndefined();
});
