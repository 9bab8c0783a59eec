import { describe, expect, test } from "vitest";
import { CONFLICT, denial, T0 } from "@/e2e/support/log-lines";
import { createMute, isInForce } from "@/lib/incidents/mute";
import { severityOf } from "@/lib/incidents/severity";
import { statusOf } from "@/lib/incidents/status";
import { books, ODD, seconds } from "./fixtures/books";

const DENIED = denial("create", "pods");

describe("severity", () => {
  const conflictsAt = (times, name = () => "a") => {
    const { log, ledger, clock } = books();
    const [record] = times.map((at, index) => log(CONFLICT, { at, name: name(index) }));
    clock.now = seconds(times.at(-1));
    ledger.takeBatch();
    return severityOf(record);
  };

  test("a conflict is noise until it persists for one object", () => {
    expect(conflictsAt([0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7])).toBe("noise");
    expect(conflictsAt([0, 3600, 7200, 10_800, 14_400, 18_000])).toBe("noise");
    expect(conflictsAt([0, 20, 40, 60, 80, 100], (index) => `w${index}`)).toBe("noise");
    expect(conflictsAt([0, 5, 10, 20, 40, 80])).toBe("warning");
  });

  test("one culprit that blocks several resources is critical", () => {
    const { log } = books();
    expect(["a", "b", "c"].map((name) => severityOf(log(denial("create", "pods"), { name })))).toEqual([
      "warning",
      "warning",
      "critical",
    ]);
  });

  test("noise that the checks still find after minutes has persisted, however seldom it was reported", () => {
    const { ledger, event } = books();
    const object = { kind: "Pod", namespace: "shop", name: "db-0" };
    const record = event("0/3 nodes are available: 3 Insufficient cpu.", 1, { reason: "FailedScheduling", object });
    const severityAfter = (at, verdict) => {
      const resources = [{ key: 0, state: "failing" }];
      ledger.applyDiagnosis(record.id, { at, verdict, checks: [], proof: {}, resources, waitsFor: [], provides: [] });
      ledger.takeBatch();
      return severityOf(record);
    };
    expect(severityAfter(seconds(60), "present")).toBe("noise");
    expect(severityAfter(seconds(200), "unproven")).toBe("noise");
    expect(severityAfter(seconds(200), "present")).toBe("warning");
  });
});

describe("status", () => {
  test("silence makes an incident quiet only after the longest backoff, and never recovered", () => {
    const record = books().log(DENIED);
    expect([1000, 1200, 1e6].map((after) => statusOf(record, seconds(after)))).toEqual(["failing", "quiet", "quiet"]);
  });

  test("checks lead through waiting to recovered, and a new failure is a regression", () => {
    const { ledger, log, diagnose, clock } = books();
    const record = log(DENIED, { at: 1 });
    const step = (at, act) => {
      clock.now = seconds(at);
      act();
      return [statusOf(record, clock.now), ...ledger.takeBatch().marks.map(({ type }) => type)];
    };
    expect(step(2, () => {})).toEqual(["failing", "opened"]);
    expect(step(10, () => diagnose(record, "cause-gone", seconds(10)))).toEqual(["waiting"]);
    expect(step(20, () => diagnose(record, "recovered", seconds(20)))).toEqual(["recovered", "recovered"]);
    expect(step(25, () => log(DENIED, { at: 15 }))).toEqual(["recovered"]);
    expect(step(30, () => log(DENIED, { at: 30 }))).toEqual(["failing", "regressed"]);
  });

  test("an incident read back from before the start is marked as history", () => {
    const { ledger, log } = books();
    log(DENIED, { at: -60 });
    expect(ledger.takeBatch().marks).toMatchObject([{ type: "opened", backfilled: true }]);
  });

  test("a mute ends with its time, or when the incident gets worse", () => {
    const { log } = books();
    const record = log(denial("create", "pods"));
    const [timed, untilWorse] = [createMute(record, T0, null, 60_000), createMute(record, T0, null)];
    log(denial("create", "pods"), { at: 5 });
    expect([isInForce(timed, record, seconds(59)), isInForce(timed, record, seconds(61))]).toEqual([true, false]);
    expect(isInForce(untilWorse, record, seconds(61))).toBe(true);
    log(denial("create", "pods"), { name: "b" });
    expect(isInForce(untilWorse, record, seconds(61))).toBe(false);
  });

  test("expiry counts from when a failure was stored, and a later failure starts afresh", () => {
    const { ledger, log } = books();
    const { id } = log(ODD, { at: -1e6 });
    ledger.takeBatch();
    ledger.expire(T0 - 1);
    expect(ledger.records()).toHaveLength(1);
    ledger.expire(T0 + 1);
    expect(ledger.takeBatch().removedIncidents).toEqual([id]);
    expect(log(ODD)).toMatchObject({ id, count: 1 });
  });

  test("what began during an outage of Retrace's own is still news", () => {
    const { ledger, log } = books({ now: () => seconds(600), liveSince: seconds(-1) });
    log(DENIED, { at: 400 });
    expect(ledger.takeBatch().marks.map(({ type, backfilled }) => [type, Boolean(backfilled)])).toEqual([
      ["opened", false],
    ]);
  });

  test("a failure that is stamped with the second in which Retrace started is news", () => {
    const { ledger, log } = books({ liveSince: seconds(0) + 400 });
    log(DENIED, { at: 0 });
    expect(ledger.takeBatch().marks.map(({ backfilled }) => Boolean(backfilled))).toEqual([false]);
  });
});

test("a round of checks that says the same again stores nothing, until its time needs renewing", () => {
  const { ledger, log, diagnose, clock } = books();
  const record = log(DENIED, { at: 0 });
  ledger.takeBatch();
  const isStored = (at, verdict) => {
    clock.now = seconds(at);
    diagnose(record, verdict, seconds(at));
    return ledger.takeBatch().incidents.length > 0;
  };
  expect([1, 4, 30, 120, 121, 150].map((at) => isStored(at, "present"))).toEqual([
    true,
    false,
    false,
    false,
    true,
    false,
  ]);

  // The stored verdict is older than this failure, and so no longer holds.
  log(DENIED, { at: 151 });
  ledger.takeBatch();
  expect([isStored(152, "present"), isStored(155, "present"), isStored(158, "recovered")]).toEqual([true, false, true]);
});

test("a round is stored as soon as it shows that a failure has outlived another's recovery", () => {
  const { ledger, log, diagnose, clock } = books();
  const [ended, lasting] = [log(DENIED, { at: 0 }), log(denial("list", "jobs", "shop", "another"), { at: 0 })];
  const isStored = (record, at, verdict) => {
    ledger.takeBatch();
    clock.now = seconds(at);
    diagnose(record, verdict, seconds(at));
    return ledger.takeBatch().incidents.some((stored) => stored.record === record);
  };
  isStored(lasting, 1, "present");
  isStored(ended, 10, "recovered");
  expect([100, 121, 130, 133, 160].filter((at) => isStored(lasting, at, "present"))).toEqual([121, 133]);
});
