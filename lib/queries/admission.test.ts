import { describe, expect, it } from "vitest";
import { isNoise } from "@/lib/incidents/severity";
import { books, ODD, seconds } from "@/lib/pipeline/fixtures/books";
import { about, every, failed, line, listOf, logOf, routine, timeAt } from "./fixtures/logs";

const HOUR = 3600;
const MISSING = 'ConfigMap "patterns" not found';
const REFUSED = "dial tcp 10.4.0.9:5432: connect: connection refused";
const DENIED =
  'failed to list *v1.Pod: pods is forbidden: User "system:serviceaccount:mill:loom" cannot list resource "pods" in API group "" at the cluster scope';
const watchFails = (second) => line(second, "error", "Failed to watch", { error: DENIED });
const backingOff = (error) => [0, 1, 3, 7, 15, 31, 63, 127, 255, 511, 1023].map((at) => failed(at, "twill", error));

describe("in a whole log", () => {
  it.each([
    [
      "a failure that goes on to the end",
      logOf(
        routine(HOUR),
        every(60, 0, HOUR, (at) => failed(at, "twill", ODD)),
      ),
    ],
    ["one whose next attempt is not due yet", logOf(routine(1900), backingOff(REFUSED))],
    [
      "one that comes with each hourly resync",
      logOf(
        routine(5.8 * HOUR),
        every(HOUR, 0, 5 * HOUR, (at) => failed(at, "twill", MISSING)),
      ),
    ],
    [
      "a terminal error, however long ago",
      logOf(routine(3 * HOUR), [failed(5, "twill", "terminal error: no such weave")]),
    ],
    [
      "an error of no object that comes every ten minutes",
      logOf(
        routine(2 * HOUR),
        every(600, 0, 2 * HOUR, (at) => line(at, "error", "Cannot flush", { error: REFUSED })),
      ),
    ],
    [
      "a refusal that is only warned of, once it has lasted",
      logOf(
        routine(HOUR),
        every(120, 0, HOUR, (at) => line(at, "warn", "Upload failed", { error: "AccessDenied: no" })),
      ),
    ],
    [
      "an object's failure, though one of another kind has its name and succeeds",
      logOf(routine(60), [
        failed(50, "twill", MISSING),
        line(55, "info", "Reconcile succeeded", {
          controller: "bolt",
          controllerKind: "Bolt",
          namespace: "mill",
          name: "twill",
        }),
      ]),
    ],
    [
      "denials that go on while another controller starts",
      logOf(routine(910), every(45, 0, 900, watchFails), [line(905, "info", "Starting workers")]),
    ],
    ["a single failed reconcile in a short run", logOf(routine(40), [failed(10, "twill", ODD)])],
    [
      "an error that is not retried",
      logOf(routine(1800), [failed(5, "twill", "terminal error: the warp is too wide")]),
    ],
    [
      "an error that names no object, once it persists",
      logOf(
        routine(600),
        every(20, 400, 600, (at) => line(at, "error", "Cannot flush", { error: REFUSED })),
      ),
    ],
    [
      "one object's failure, though another succeeds",
      logOf(routine(60), [failed(50, "twill", MISSING), line(55, "info", "Reconcile succeeded", about("satin"))]),
    ],
    [
      "a failure that only one step has got past",
      logOf(routine(60), [
        failed(50, "twill", MISSING),
        line(55, "info", "Successfully created the Service", about("twill")),
      ]),
    ],
  ])("raises %s", async (_, log) => {
    expect((await listOf(log)).raised).toHaveLength(1);
  });

  it.each([
    ["what stopped long before the end", /stopped/, logOf(routine(5 * HOUR), backingOff(MISSING))],
    ["denials while a new cluster makes its roles", /stopped/, logOf(routine(180), [1, 2, 4].map(watchFails))],
    [
      "denials before the caches synced",
      /succeeded/,
      logOf(routine(20), [1, 2, 4].map(watchFails), [line(6, "info", "Caches are synced")]),
    ],
    [
      "what the object has since got past",
      /succeeded/,
      logOf(routine(100), [failed(80, "twill", MISSING), line(90, "info", "Successfully reconciled", about("twill"))]),
    ],
    [
      "one dropped connection",
      /not persisted/,
      logOf(routine(600), [line(590, "error", "Cannot flush", { error: REFUSED })]),
    ],
    [
      "a wait that is returned as an error",
      /not persisted/,
      logOf(routine(600), [failed(590, "twill", "the rollout is still running")]),
    ],
    [
      "a warning about nothing, however often",
      /not logged as an error/,
      logOf(
        routine(600),
        every(10, 0, 600, (at) => line(at, "warn", "Could not read the tuning file")),
      ),
    ],
    [
      "quick retries at the start that stop after seconds",
      /stopped/,
      logOf(
        routine(200),
        [1, 2, 4, 8].map((at) => failed(at, "twill", MISSING)),
      ),
    ],
    [
      "one error of no object, after which the process goes on",
      /stopped/,
      logOf(routine(200), [line(5, "error", "Loading the overrides", { error: MISSING })]),
    ],
    [
      "a note that an optional object is absent",
      /not logged as an error/,
      logOf(
        routine(600),
        every(10, 0, 600, (at) => line(at, "info", `ViewerStore the overrides: ${MISSING}`)),
      ),
    ],
    [
      "a server's refusal of its visitors",
      /Healthy clusters/,
      logOf(
        routine(600),
        every(10, 0, 600, (at) =>
          line(at, "error", "Request refused", { error: "401 Unauthorized", remote_addr: "10.9.9.9" }),
        ),
      ),
    ],
    [
      "an undated error that the log has left behind",
      /stopped/,
      `ERROR: ${MISSING}\n${"INFO: a scrape was served\n".repeat(500)}`,
    ],
  ])("sets aside %s, and says why", async (_, why, log) => {
    const { raised, noise } = await listOf(log);
    expect(raised).toEqual([]);
    expect(noise.map(({ setAside }) => setAside)).toEqual([expect.stringMatching(why)]);
  });

  it("counts what has ended where the question is whether a run failed", async () => {
    expect((await listOf(logOf(routine(5 * HOUR), backingOff(MISSING)), true)).raised).toHaveLength(1);
  });

  it("judges each loose file by its own end", async () => {
    const files = {
      "monday.log": logOf(routine(600), [failed(590, "twill", MISSING)]),
      "friday.log": logOf(routine(99 * HOUR)),
    };
    expect((await listOf(files)).raised).toMatchObject([{ status: "failing" }]);
  });

  it("takes a library's local time to be in the zone of the log around it", async () => {
    const log = `2025-05-06T13:00:00+05:00\tINFO\tStarting\n2025/05/06 13:00:30 failed to export: ${REFUSED}\n`;
    expect((await listOf(log)).raised).toMatchObject([{ lastSeen: timeAt(30) }]);
  });

  it("puts what is failing above what is worse and has ended, and then what holds more back", async () => {
    const many = ["a", "b"].map((name) => failed(5 * HOUR, name, ODD));
    const log = logOf(
      routine(5 * HOUR),
      [watchFails(1)],
      every(1, 5 * HOUR - 9, 5 * HOUR, (at) => failed(at, "twill", MISSING)),
      many,
    );
    expect((await listOf(log, true)).raised.map(({ cause }) => cause)).toEqual([
      "unknown",
      "dependency-missing",
      "forbidden",
    ]);
  });
});

describe("a few pasted lines", () => {
  it.each([
    line(0, "error", "Cannot flush", { error: REFUSED }),
    line(0, "error", "Could not settle the gears"),
    line(0, "warn", "Cannot flush", { error: REFUSED }),
    watchFails(0),
  ])("are what the user asks about: %s %s", async (_, text) => {
    expect((await listOf(text)).raised).toHaveLength(1);
  });

  it.each([
    line(0, "debug", "healthz check failed", { error: "the webhook server has not been started yet" }),
    [0, "[WARNING] plugin/hosts: File does not exist: /etc/extra-hosts"],
    [0, "-    # an error page is required here"],
    line(0, "info", "loom-7d9_5f stopped leading"),
  ])("raise nothing that healthy programs print: %s %s", async (_, text) => {
    expect((await listOf(text)).raised).toEqual([]);
  });
});

describe("on a live cluster", () => {
  function watching() {
    const { ledger, clock, ...witnesses } = books();
    const isRaised = (record, second) => {
      clock.now = seconds(second);
      ledger.takeBatch();
      return !isNoise(record);
    };
    return { ...witnesses, clock, isRaised };
  }

  it("promotes a failure when it persists, and keeps it when it stops", () => {
    const { log, isRaised, diagnose } = watching();
    const record = log(ODD, { at: 0 });
    expect(isRaised(record, 0)).toBe(false);
    for (const second of [10, 40]) log(ODD, { at: second });
    expect(isRaised(record, 40)).toBe(true);
    diagnose(record, "unproven", seconds(HOUR));
    expect(isRaised(record, HOUR)).toBe(true);
  });

  it("promotes it at once when the checks find it", () => {
    const { log, isRaised, diagnose } = watching();
    const record = log(REFUSED, { at: 0 });
    diagnose(record, "present", seconds(1));
    expect(isRaised(record, 1)).toBe(true);
  });

  it("does not raise history that had ended before it was read", () => {
    const { log, isRaised, clock } = watching();
    clock.now = seconds(HOUR);
    const [record] = [0, 20, 40, 80].map((second) => log(MISSING, { at: second }));
    expect(isRaised(record, HOUR)).toBe(false);
  });

  it("takes one Warning event for a notice", () => {
    const { event, isRaised } = watching();
    expect(isRaised(event("spec.width: Invalid value: 0: this may break old clients", 1), 0)).toBe(false);
  });
});

it.each([
  ["info", "Calling the store. Will retry on InvalidState error for an hour", 0],
  ["warn", "Push refused by a proxy: Error adding/updating route: the name is taken", 1],
])("counts the failures in the %s line %s", async (level, message, failures) => {
  const { raised, noise } = await listOf(logOf([line(0, level, message, about("twill"))]));
  expect([...raised, ...noise]).toHaveLength(failures);
});

describe("a race on one of Kubernetes' own kinds", () => {
  const isRaised = (error, times) => {
    const { ledger, clock } = books();
    for (const second of times) {
      clock.now = seconds(second);
      const entry = { witness: "log", format: "klog", level: "error", fields: {}, message: error, raw: error };
      ledger.add({
        ...entry,
        time: clock.now,
        object: { group: "apps", kind: "StatefulSet", namespace: "shop", name: "db" },
      });
      ledger.takeBatch();
    }
    return !isNoise(ledger.records()[0]);
  };
  const eachRollout = Array.from({ length: 20 }, (_, round) => [65 * round, 65 * round + 1]).flat();

  it.each(["EndpointSlice informer cache is out of date", 'pods "db-1" already exists'])(
    "is raised when it is lost at every retry, and not once in every rollout: %s",
    (error) => {
      expect(isRaised(error, eachRollout)).toBe(false);
      expect(isRaised(error, [0, 1, 3, 7, 15, 31, 63, 127])).toBe(true);
    },
  );
});
