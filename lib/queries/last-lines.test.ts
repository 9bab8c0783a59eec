import { describe, expect, it } from "vitest";
import { narrow } from "@/lib/auth/narrow";
import { ALL_RIGHTS } from "@/lib/auth/rights";
import { clusterOf } from "@/lib/diagnosis/fixtures/catalogue";
import { checked, FAILED_AT, incidentsIn } from "@/lib/diagnosis/fixtures/incidents";
import { Relations } from "@/lib/incidents/relations";
import { detailView } from "./detail-view";
import { listOf } from "./fixtures/logs";
import { maskReports } from "./masked-reports";
import { rateIncidents } from "./rated-incident";

const before = (minutes) => new Date(FAILED_AT - minutes * 60_000).toISOString();

function podWith(status, spec = {}) {
  const conditions = [{ type: "Ready", status: "False", lastTransitionTime: before(20) }];
  const metadata = { namespace: "shop", name: "api-0", uid: "p1", creationTimestamp: before(20) };
  return { apiVersion: "v1", kind: "Pod", metadata, spec, status: { phase: "Running", conditions, ...status } };
}

function crashing(restartCount = 4, terminated = { exitCode: 1, reason: "Error" }) {
  const state = { waiting: { reason: "CrashLoopBackOff", message: "back-off 5m0s restarting failed container=main" } };
  return podWith({ containerStatuses: [{ name: "main", restartCount, state, lastState: { terminated } }] });
}

const inInit = (minutes, container = {}) =>
  podWith(
    { phase: "Pending", initContainerStatuses: [{ name: "wait", state: { running: { startedAt: before(minutes) } } }] },
    { initContainers: [{ name: "wait", ...container }] },
  );

function clusterWith(pod, log) {
  const tails = [];
  const logTail = async (address) => {
    tails.push(address);
    return { state: "found", value: log.split("\n").map((text) => ({ text })) };
  };
  return { ...clusterOf([pod]), logTail, tails };
}

const diagnosed = (pod, log) => checked(incidentsIn([pod])[0], clusterWith(pod, log));
const viewOf = (record) =>
  detailView(rateIncidents([record], FAILED_AT)[0], { now: FAILED_AT, scopes: new Map() }, new Relations([]), []);

describe("a crash loop", () => {
  it("quotes the decisive line in its title, its proof and its fix", async () => {
    const { title, checks, fixes } = viewOf(await diagnosed(crashing(), "booting\nLICENCE_FILE is empty"));
    expect(title).toContain("its log ends with: LICENCE_FILE is empty");
    expect(checks[0]).toMatchObject({ result: "confirmed", detail: expect.stringContaining("LICENCE_FILE is empty") });
    expect(fixes.map((fix) => fix.title)).toEqual(["Mend what container main of Pod shop/api-0 reports"]);
  });

  it.each([
    ["mkdir /data/wal: permission denied", /Let the container's user have that path/],
    [
      `level=error msg="cannot open the query log" err="open /data/q: permission denied"\npanic: Unable to create the query log`,
      /Let the container's user have that path/,
    ],
    [
      `Error: pods is forbidden: User "system:serviceaccount:shop:api" cannot list resource "pods" in API group "" in the namespace "shop"`,
      /Grant|Allow|Let/,
    ],
  ])("takes its fix from the cause of %s", async (log, title) => {
    expect(viewOf(await diagnosed(crashing(), log)).fixes[0].title).toMatch(title);
  });

  it("does not blame the last line for a kill", async () => {
    const { title, checks, fixes } = viewOf(await diagnosed(crashing(4, { exitCode: 137 }), "listening on :8080"));
    expect(title).not.toContain("listening");
    expect([checks[0].result, fixes[0].title]).toEqual(["unknown", "Find what ends the container"]);
  });

  it("reads each run once, and keeps the line when the pod has gone", async () => {
    const first = await diagnosed(crashing(), "no disk");
    const same = clusterWith(crashing(), "no disk");
    await checked(first, same, FAILED_AT + 60_000);
    expect(same.tails).toEqual([]);
    const next = await checked(first, clusterWith(crashing(5), "no queue"));
    expect((await checked(next, clusterOf([]))).diagnosis.lastLine.text).toBe("no queue");
  });

  it("says so when Retrace may not read the log", async () => {
    const reason = `User "r" cannot get resource "pods/log" in API group "" in the namespace "shop"`;
    const cluster = { ...clusterOf([crashing()]), logTail: async () => ({ state: "unreadable", reason }) };
    const { checks, fixes } = viewOf(await checked(incidentsIn([crashing()])[0], cluster));
    expect(checks.map(({ detail }) => detail)).toContain(
      "Retrace is not allowed to get pods/log in the namespace shop.",
    );
    expect(fixes[0].title).toBe("Read why the container exits");
  });

  const PRIVATE = "dial tcp ledgerbase.acmecorp.example:5432: connect: connection refused";

  it("shows nothing of the line to a viewer who may not read the log", async () => {
    const record = await diagnosed(crashing(), PRIVATE);
    record.diagnosis.read = [{ kind: "Pod", namespace: "shop" }];
    const limited = { ...ALL_RIGHTS, readEverything: async () => false };
    expect(JSON.stringify(viewOf(await narrow(record, limited)))).toContain("ledgerbase");
    const hidden = await narrow(record, { ...limited, readLogs: async () => false });
    expect(JSON.stringify([hidden, viewOf(hidden)])).not.toContain("ledgerbase");
    expect(viewOf(hidden).checks.map(({ detail }) => detail)).toEqual(
      expect.arrayContaining(["You may not read this pod's log.", expect.stringContaining("4 restarts")]),
    );
  });

  it("is masked in a masked export", async () => {
    const record = await diagnosed(crashing(), PRIVATE);
    const report = { createdAt: before(0), incident: viewOf(record), timeline: null, failures: [] };
    const masked = JSON.stringify(maskReports([report], [record], []));
    expect(masked).toMatch(/Before it exited.{0,200}connection refused/);
    expect(masked).not.toMatch(/ledgerbase|acmecorp|api-0/);
  });

  it.each([
    ["namespaces/shop/pods/api-0/main/main/logs/previous.log", "no disk"],
    ["cluster-resources/pods/logs/shop/api-0/main.log", "no disk"],
    [
      "shop/api-0/logs.txt",
      "==== START logs for container main of pod shop/api-0 ====\nno disk\n==== END logs for container main of pod shop/api-0 ====",
    ],
  ])("is explained in a dump by %s", async (path, log) => {
    const node = { apiVersion: "v1", kind: "Node", metadata: { name: "a", uid: "n" } };
    node.status = { conditions: [{ type: "Ready", status: "True", lastHeartbeatTime: before(0) }] };
    const files = { "pod.json": JSON.stringify(crashing()), "node.json": JSON.stringify(node), [path]: `${log}\n` };
    const { raised } = await listOf(files);
    expect(raised.map(({ title }) => title)).toEqual([expect.stringContaining("its log ends with: no disk")]);
  });
});

describe("an init container", () => {
  it("that waits is reported with what it waits for, and recovers with its pod", async () => {
    const record = await diagnosed(inInit(20), "waiting for orders-db\nwaiting for orders-db");
    expect(viewOf(record)).toMatchObject({
      cause: "init-stuck",
      status: "failing",
      title: "A pod of shop/api is held up by init container wait, whose log says: waiting for orders-db.",
    });
    const ready = podWith({ conditions: [{ type: "Ready", status: "True" }] });
    const settling = await checked(record, clusterOf([ready]), FAILED_AT + 2000);
    expect((await checked(settling, clusterOf([ready]), FAILED_AT + 300_000)).diagnosis.verdict).toBe("recovered");
  });

  it("that has just begun, or is a sidecar, is not", () => {
    expect(incidentsIn([inInit(2), inInit(20, { restartPolicy: "Always" })])).toEqual([]);
  });
});
