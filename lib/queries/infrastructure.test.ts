import { describe, expect, it } from "vitest";
import { clusterOf } from "@/lib/diagnosis/fixtures/catalogue";
import { checked, FAILED_AT, failure, fixesOf, incidentOf, incidentsIn } from "@/lib/diagnosis/fixtures/incidents";
import { concerns } from "@/lib/incidents/concerns";
import { statusOf } from "@/lib/incidents/status";
import { every, line, listOf, logOf, routine, timeAt } from "./fixtures/logs";

const POD = "coredns-5d78c9869d-x7k2p";
const REJECTED =
  "plugin/reload: Corefile changed but reload failed: /etc/coredns/Corefile:4 - Error during parsing: Unknown directive 'forwrd'";
const dns = (second, text) => [second, `${timeAt(second)} ${text}`];
const origin = { namespace: "kube-system", pod: POD, container: "coredns", workload: "coredns" };
const rejected = () => incidentOf(failure(REJECTED, undefined, { origin }));

it("gives an error with no object to the workload and the pod that logged it, and to nothing else", () => {
  const isOf = (record, kind, name, namespace = "kube-system") => concerns(record, { kind, namespace, name });
  const record = rejected();
  expect([isOf(record, "Deployment", "coredns"), isOf(record, "Pod", POD)]).toEqual([true, true]);
  expect([isOf(record, "Service", "coredns"), isOf(record, "Deployment", "coredns", "shop")]).toEqual([false, false]);
  const ofAnother = incidentOf(failure("no such zone", { kind: "Zone", name: "a" }, { origin }));
  expect(isOf(ofAnother, "Deployment", "coredns")).toBe(false);
});

describe("a reload that is rejected", () => {
  const HOUR = 3_600_000;
  function clusterWith(texts, startedAt = FAILED_AT - HOUR, after = 0) {
    const pod = {
      ...{ apiVersion: "v1", kind: "Pod", metadata: { namespace: "kube-system", name: POD } },
      spec: { volumes: [{ configMap: { name: "coredns" } }] },
      status: {
        conditions: [{ type: "Ready", status: "True" }],
        containerStatuses: [{ name: "coredns", state: { running: { startedAt: new Date(startedAt).toISOString() } } }],
      },
    };
    const value = texts.map((text, index) => ({ text, time: FAILED_AT + after + index * 1000 }));
    return { ...clusterOf([pod]), logTail: async () => ({ state: "found", value }) };
  }

  it("fails for as long as the old configuration runs, and its fix names the ConfigMap", async () => {
    const record = await checked(rejected(), clusterWith([REJECTED]), FAILED_AT + 5 * HOUR);
    expect(statusOf(record, 0)).toBe("failing");
    expect(fixesOf(record)[0].title).toBe("Correct the configuration in ConfigMap kube-system/coredns");
  });

  it.each([
    ["a later reload", clusterWith([REJECTED, "[INFO] Reloading", "[INFO] Reloading complete"]), "recovered"],
    ["a restart", clusterWith([], FAILED_AT + 60_000), "recovered"],
    ["an earlier reload", clusterWith(["[INFO] Reloading complete", REJECTED]), "present"],
    ["more lines than are read", clusterWith(Array(300).fill("[INFO] query"), undefined, 1000), "unproven"],
  ])("after %s is %s", async (_, cluster, verdict) => {
    expect((await checked(rejected(), cluster, FAILED_AT + HOUR)).diagnosis.verdict).toBe(verdict);
  });

  it("in a file stays failing in silence, and ends with a later reload", async () => {
    const lines = [dns(10, `[ERROR] ${REJECTED}`), ...routine(7200)];
    expect((await listOf(logOf(lines))).raised).toMatchObject([
      { status: "failing", title: expect.stringContaining("has rejected its new configuration") },
    ]);
    expect((await listOf(logOf(lines, [dns(600, "[INFO] Reloading complete")]))).raised).toEqual([]);
  });
});

describe("a DNS server's failed queries", () => {
  const query = (second) =>
    dns(
      second,
      `[ERROR] plugin/errors: 2 q${second}.example.com. A: read udp 10.244.0.3:4${second}->10.0.0.2:53: i/o timeout`,
    );

  it("are noise while they are few, and name no namespace", async () => {
    const { raised, noise } = await listOf(logOf([query(500), query(530), query(590)], routine(600)));
    expect([raised, noise.flatMap(({ resources }) => resources)]).toEqual([[], []]);
  });

  it("are one incident when they go on", async () => {
    expect((await listOf(logOf(every(5, 300, 600, query), routine(600)))).raised).toMatchObject([{ resources: [] }]);
  });
});

it("puts a panic that gives no reason under the error before it", async () => {
  const error = line(5, "error", "Error opening the log", { err: "open /data/queries.active: permission denied" });
  const { raised } = await listOf(logOf([error, [5, "panic: Unable to create the query log"]]));
  expect(raised).toMatchObject([{ severity: "critical", facts: { variant: "file-access" } }]);
});

it.each([
  "parsing /etc/p.yml: scrape_timeout must not exceed scrape_interval",
  "yaml: unmarshal errors: line 3: field scrape_timeoutt not found in type config.plain",
  "timed out waiting for claim data: waiting for first consumer to be created before binding",
])("gives no advice on timeouts for %s", (error) => {
  expect(incidentOf(failure(error)).cause).not.toBe("timeout");
});

it("finds no failure in a claim that only waits for its pod", () => {
  const event = {
    ...{ apiVersion: "v1", kind: "Event", metadata: { namespace: "shop", name: "e" }, type: "Normal" },
    ...{ reason: "WaitForFirstConsumer", message: "waiting for first consumer to be created before binding" },
    involvedObject: { apiVersion: "v1", kind: "PersistentVolumeClaim", namespace: "shop", name: "data" },
  };
  expect(incidentsIn([event])).toEqual([]);
});

it.each([
  ["Progressing", "ProgressDeadlineExceeded", (name) => `ReplicaSet "${name}-5d78c9869d" has timed out progressing.`],
  ["Available", "MinimumReplicasUnavailable", () => "Deployment does not have minimum availability."],
])("keeps apart two Deployments that say only %s=False", async (type, reason, messageOf) => {
  const stuck = (name) => ({
    ...{ apiVersion: "apps/v1", kind: "Deployment", metadata: { namespace: "shop", name, uid: name } },
    status: {
      conditions: [{ type, status: "False", reason, message: messageOf(name), lastTransitionTime: timeAt(0) }],
    },
  });
  const items = [stuck("web"), stuck("mailer")];
  const { raised } = await listOf({
    "all.json": JSON.stringify({ kind: "List", items }),
    "a.log": logOf(routine(3600)),
  });
  expect(raised).toHaveLength(2);
  // What was muted or accepted under the id that they shared holds for both.
  expect(raised[0].grouping.formerIds).toEqual([raised[1].grouping.formerIds[0]]);
});
