import { expect, test } from "vitest";
import { entryFromEvent } from "./events";
import { at, make, START } from "./fixtures/objects";

const subject = { apiVersion: "apps/v1", kind: "ReplicaSet", namespace: "shop", name: "web-5d8f" };
const event = (body: Record<string, unknown>, apiVersion = "v1") =>
  make(apiVersion, "Event", "shop/web.1", { type: "Warning", reason: "FailedCreate", ...body });

test("both APIs' views of one event give the same entry", () => {
  const core = event({
    involvedObject: subject,
    message: "Error creating: no room",
    source: { component: "replicaset-controller" },
    count: 7,
    firstTimestamp: at(0),
    lastTimestamp: at(40),
  });
  const newer = event(
    {
      regarding: subject,
      note: "Error creating: no room",
      deprecatedSource: { component: "replicaset-controller" },
      deprecatedCount: 7,
      deprecatedFirstTimestamp: at(0),
      deprecatedLastTimestamp: at(40),
      eventTime: null,
    },
    "events.k8s.io/v1",
  );
  expect(entryFromEvent(core)).toMatchObject({
    level: "warning",
    time: START + 40_000,
    controller: "replicaset-controller",
    object: { group: "apps", kind: "ReplicaSet", namespace: "shop", name: "web-5d8f" },
    series: { count: 7, since: START },
    raw: "Warning FailedCreate ReplicaSet shop/web-5d8f: Error creating: no room",
  });
  expect(entryFromEvent(newer)).toEqual(entryFromEvent(core));
});

test("the new recorder's series gives the count, time and controller", () => {
  const body = {
    message: "m",
    source: {},
    reportingComponent: "default-scheduler",
    lastTimestamp: null,
    eventTime: at(0),
  };
  expect(entryFromEvent(event(body))).toMatchObject({
    time: START,
    controller: "default-scheduler",
    series: { count: 1 },
  });
  const repeated = event({ ...body, series: { count: 12, lastObservedTime: at(90) } });
  expect(entryFromEvent(repeated)).toMatchObject({ time: START + 90_000, series: { count: 12, since: START } });
});

test("a combined event reads as its latest message", () => {
  expect(entryFromEvent(event({ message: "(combined from similar events): no room" }))?.message).toBe("no room");
});

test("a cluster-scoped subject does not take the event's namespace", () => {
  const involvedObject = { apiVersion: "v1", kind: "Node", name: "n1" };
  expect(entryFromEvent(event({ involvedObject, type: "Normal" }))).toMatchObject({ level: "info" });
  expect(entryFromEvent(event({ involvedObject }))?.object).toEqual({ kind: "Node", name: "n1" });
});

test("fields of the wrong type are ignored, and an event that says nothing is none", () => {
  const odd = event({ message: "m", involvedObject: [], count: "3", series: 4, lastTimestamp: "0001-01-01T00:00:00Z" });
  expect(entryFromEvent(odd)).toMatchObject({ time: START - 3_600_000, series: { count: 1 } });
  expect(entryFromEvent(event({ reason: undefined }))).toBeNull();
});
