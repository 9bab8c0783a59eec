import { describe, expect, test } from "vitest";
import { CONFLICT, denial, reconcilerError, T0 } from "@/e2e/support/log-lines";
import { DEFAULT_CAPS } from "@/lib/incidents/caps";
import { incidentId } from "@/lib/incidents/fingerprint";
import { createMute, isInForce } from "@/lib/incidents/mute";
import { Relations } from "@/lib/incidents/relations";
import { severityOf } from "@/lib/incidents/severity";
import { statusOf } from "@/lib/incidents/status";
import { failureCountOf, victimsOf } from "@/lib/incidents/victims";
import { parseLine } from "@/lib/parsing/parse-line";
import { createClassifier } from "@/lib/rules/classifier";
import { Ledger } from "./ledger";

const WIDGET = { group: "example.io", kind: "Widget", namespace: "shop", name: "a" };
const ODD = "the gears do not mesh";
const seconds = (count) => T0 + count * 1000;

function books(options = {}) {
  const clock = { now: T0 };
  const scope = { key: "cluster-uid", name: "lab", type: "cluster" };
  const ledger = new Ledger({ scope, classifier: createClassifier(), now: () => clock.now, ...options });
  const other = (witness, message, more) =>
    ledger.add({
      witness,
      format: witness,
      time: T0,
      level: "warning",
      message,
      raw: message,
      fields: {},
      object: WIDGET,
      ...more,
    });
  return {
    ledger,
    clock,
    log: (error, fields) => ledger.add(parseLine(reconcilerError(error, fields))),
    event: (message, count, more) =>
      other("event", message, { reason: "Failed", series: { id: "e1", count }, ...more }),
    condition: (message, more) => other("condition", message, { level: "error", ...more }),
    diagnose: (record, verdict, at) =>
      ledger.applyDiagnosis(record.id, {
        at,
        verdict,
        checks: [],
        proof: {},
        resources: [],
        waitsFor: [],
        provides: [],
      }),
  };
}

describe("grouping", () => {
  test("one account's denials are one incident, and another account's are another", () => {
    const { ledger, log } = books();
    log(denial("create", "pods"));
    log(denial("get", "configmaps"), { name: "b", controller: "gadget" });
    log(denial("create", "pods", "shop", "other"));
    expect(ledger.records().map(({ permissions, count }) => [permissions.length, count])).toEqual([
      [2, 2],
      [1, 1],
    ]);
  });

  test("fingerprints and ids are stable, since links hold them", () => {
    const { log } = books();
    expect(
      [log(denial("create", "pods")), log(ODD)].map(({ id, fingerprint }) => [id, fingerprint]),
    ).toMatchInlineSnapshot(`
      [
        [
          "d043425d9b79c8d0",
          "v1|forbidden|ServiceAccount ops/widget-manager",
        ],
        [
          "6b1c0a9c51ffa664",
          "v1|unknown|widget|the gears do not mesh",
        ],
      ]
    `);
  });

  test("with no culprit, each controller has its own incident", () => {
    const { log } = books();
    expect(log(ODD).id).not.toBe(log(ODD, { controller: "audit" }).id);
  });

  test("an event from a differently named recorder joins the log's incident, and its own id resolves", () => {
    const { ledger, log, event } = books();
    const record = log(ODD);
    expect(event(ODD, 1, { controller: "acme-operator" })).toBe(record);
    expect(ledger.takeBatch().aliases).toEqual([[expect.any(String), record.id]]);
  });

  test("the id under the server's address resolves too", () => {
    const { ledger, log } = books({ otherKey: "https://10.0.0.1" });
    const { id, fingerprint } = log(ODD);
    expect(ledger.takeBatch().aliases).toEqual([[incidentId("https://10.0.0.1", fingerprint), id]]);
  });

  test("a restating condition joins the incident that explains it, even if it came first", () => {
    const { ledger, log, condition } = books();
    condition("Deployment does not have minimum availability.", { restates: true });
    const record = log(denial("create", "pods"));
    ledger.settle();
    expect(ledger.records()).toEqual([record]);
    expect(record).toMatchObject({ count: 1, summary: expect.stringContaining("cannot create") });
  });

  test("past the caps failures are still counted, and the cap is reported", () => {
    const { ledger, log } = books({ caps: { ...DEFAULT_CAPS, templates: 2, resourcesPerIncident: 2 } });
    for (const part of ["gears", "cogs", "belts", "cams", "rods"])
      log(`the ${part} do not mesh`, { name: `${part}-1` });
    expect(ledger.records().map(({ count, resources }) => [count, resources.length])).toEqual([
      [1, 1],
      [1, 1],
      [3, 2],
    ]);
    expect(ledger.takeBatch().sources.map(([id]) => id)).toEqual(["limit/templates", "limit/resourcesPerIncident"]);
  });

  test("an incident that waits for what another should make is linked to it, root first", () => {
    const { ledger, log } = books();
    const waiting = log('reading settings: ConfigMap "prices" not found');
    const root = log(denial("create", "configmaps"), { name: "maker" });
    root.diagnosis = { waitsFor: [], provides: [{ kind: "ConfigMap", namespace: "shop", name: "prices" }] };
    const relations = new Relations(ledger.records());
    expect(relations.of(waiting)).toMatchObject([{ record: root, relation: "caused-by" }]);
    expect(relations.of(root)).toMatchObject([{ record: waiting, relation: "causes" }]);
  });
});

describe("counting", () => {
  test("a reconcileID is one attempt, however often it is logged", () => {
    const { log } = books();
    log(ODD, { reconcileID: "x", msg: "cannot apply" });
    log(ODD, { reconcileID: "x" });
    expect(log(ODD, { reconcileID: "y" }).count).toBe(2);
  });

  test("without ids, two places logging at once are one attempt, and one place logging twice is two", () => {
    const { log } = books();
    const attempt = () => {
      log(ODD, { reconcileID: undefined, msg: "cannot apply" });
      return log(ODD, { reconcileID: undefined });
    };
    attempt();
    expect(attempt().count).toBe(2);
  });

  test("a resource's count is its largest witness's, and an event seen again adds only its increase", () => {
    const { log, event, condition } = books();
    const record = log(denial("create", "pods"));
    log(denial("create", "pods"), { at: 1 });
    condition(denial("create", "pods"));
    event(denial("create", "pods"), 2);
    expect(record.count).toBe(2);
    event(denial("create", "pods"), 2);
    event(denial("create", "pods"), 5);
    expect(record.count).toBe(5);
    expect(record.activity.reduce((total, [, , count]) => total + count, 0)).toBe(5);
  });

  test("an owner whose condition repeats its child's failure is no second victim", () => {
    const { ledger, log, condition } = books();
    const owner = { kind: "Shop", namespace: "shop", name: "main" };
    ledger.addObject({ ref: WIDGET, uid: "1", owner, conditions: [] });
    condition(denial("create", "pods"), { object: owner });
    const record = log(denial("create", "pods"));
    expect(victimsOf(record)).toMatchObject([{ ref: WIDGET, owner }]);
    expect(failureCountOf(record)).toBe(1);
  });

  test("credentials are gone before anything is kept", () => {
    const { ledger, log } = books();
    log('Get "https://robot:hunter2pass@git.example.com/x": connect: connection refused');
    expect(JSON.stringify(ledger.takeBatch())).not.toContain("hunter2pass");
  });
});

describe("severity", () => {
  const conflictsAt = (times, name = () => "a") => {
    const { log } = books();
    return severityOf(times.map((at, index) => log(CONFLICT, { at, name: name(index) })).at(-1));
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
});

describe("status", () => {
  test("silence makes an incident quiet only after the longest backoff, and never recovered", () => {
    const record = books().log(ODD);
    expect([1000, 1200, 1e6].map((after) => statusOf(record, seconds(after)))).toEqual(["failing", "quiet", "quiet"]);
  });

  test("checks lead through waiting to recovered, and a new failure is a regression", () => {
    const { ledger, log, diagnose, clock } = books();
    const record = log(ODD, { at: 1 });
    const step = (at, act) => {
      clock.now = seconds(at);
      act();
      return [statusOf(record, clock.now), ...ledger.takeBatch().marks.map(({ type }) => type)];
    };
    expect(step(2, () => {})).toEqual(["failing", "opened"]);
    expect(step(10, () => diagnose(record, "cause-gone", seconds(10)))).toEqual(["waiting"]);
    expect(step(20, () => diagnose(record, "recovered", seconds(20)))).toEqual(["recovered", "recovered"]);
    expect(step(25, () => log(ODD, { at: 15 }))).toEqual(["recovered"]);
    expect(step(30, () => log(ODD, { at: 30 }))).toEqual(["failing", "regressed"]);
  });

  test("an incident read back from before the start is marked as history", () => {
    const { ledger, log } = books();
    log(ODD, { at: -60 });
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
});

test("an event that its controller also logs joins the error's incident", () => {
  const { ledger, log } = books();
  const record = log(ODD, { controller: "gearbox" });
  const logged = { ...parseLine(reconcilerError(ODD)), controller: undefined, attemptId: undefined, reason: "Jammed" };
  expect(ledger.add(logged)).toBe(record);
  expect(record.count).toBe(1);
});

test("an expired incident takes no more failures, even through an owner that it once had", () => {
  const { ledger, log, event } = books();
  const owner = { kind: "Shelf", namespace: "shop", name: "top" };
  ledger.addObject({ ref: WIDGET, owner, uid: "u", conditions: [] });
  const expired = log(ODD);
  expired.resources[0].owner = { ...owner, name: "bottom" };
  ledger.takeBatch();
  ledger.expire(seconds(1));
  const record = event(ODD, 1, { object: owner });
  expect(ledger.records()).toEqual([record]);
});

test("what began during an outage of Retrace's own is still news", () => {
  const { ledger, log } = books({ now: () => seconds(600), liveSince: seconds(-1) });
  log(ODD);
  expect(ledger.takeBatch().marks.map(({ type, backfilled }) => [type, Boolean(backfilled)])).toEqual([
    ["opened", false],
  ]);
});

test("noise that the checks still find after minutes has persisted, however seldom it was reported", () => {
  const { ledger, event } = books();
  const object = { kind: "Pod", namespace: "shop", name: "db-0" };
  const record = event("0/3 nodes are available: 3 Insufficient cpu.", 1, { reason: "FailedScheduling", object });
  const severityAfter = (at, verdict) => {
    const resources = [{ key: 0, state: "failing" }];
    ledger.applyDiagnosis(record.id, { at, verdict, checks: [], proof: {}, resources, waitsFor: [], provides: [] });
    return severityOf(record);
  };
  expect(severityAfter(seconds(60), "present")).toBe("noise");
  expect(severityAfter(seconds(200), "unproven")).toBe("noise");
  expect(severityAfter(seconds(200), "present")).toBe("warning");
});

test("pulls that fail alike are one incident for each image", () => {
  const { ledger, event } = books();
  for (const [index, image] of ["acme/web:v1", "acme/web:v1", "acme/db:v1"].entries()) {
    const object = { kind: "Pod", namespace: "shop", name: `app-${index}` };
    event(`Failed to pull image "${image}": pull access denied`, 1, { object, series: { id: object.name, count: 1 } });
  }
  expect(ledger.records().map(({ facts, count }) => [facts.image, count])).toEqual([
    ["acme/web:v1", 2],
    ["acme/db:v1", 1],
  ]);
});

test("a failure that is stamped with the second in which Retrace started is news", () => {
  const { ledger, log } = books({ liveSince: seconds(0) + 400 });
  log(ODD, { at: 0 });
  expect(ledger.takeBatch().marks.map(({ backfilled }) => Boolean(backfilled))).toEqual([false]);
});

test("an attempt whose lines lie on both sides of a restart counts once", () => {
  const record = JSON.parse(JSON.stringify(books().log(ODD, { reconcileID: "same" })));
  const options = { scope: { key: record.scope, type: "cluster" }, classifier: createClassifier(), now: () => T0 };
  const ledger = new Ledger(options, { incidents: [record], aliases: [], cursors: [], objects: [] });
  const counts = ["same", "next"].map(
    (reconcileID) => ledger.add(parseLine(reconcilerError(ODD, { reconcileID }))).count,
  );
  expect(counts).toEqual([1, 2]);
});

test("in a file that runs newest first, a leader's exit still joins its Lease", () => {
  const { ledger } = books({ scope: { key: "files", type: "files" } });
  for (const hour of [11, 10]) {
    ledger.add(
      parseLine(`E0504 ${hour}:00:01.000000       1 main.go:90] "leaderelection lost"`, seconds(hour * 3600 + 1)),
    );
    const renewal = "failed to renew lease ops/widget-lock: context deadline exceeded";
    ledger.add(parseLine(`I0504 ${hour}:00:00.000000       1 leaderelection.go:297] ${renewal}`, seconds(hour * 3600)));
  }
  ledger.settle();
  expect(ledger.records()).toMatchObject([{ cause: "leadership-lost", culprit: { name: "widget-lock" }, count: 2 }]);
});
