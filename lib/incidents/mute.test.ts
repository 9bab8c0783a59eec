import { expect, it } from "vitest";
import { FAILED_AT, failure, incidentOf } from "@/lib/diagnosis/fixtures/incidents";
import { createMute, isInForce, lapseMark } from "./mute";

const FULL = 'pods "x" is forbidden: exceeded quota: team, requested: pods=1, used: pods=2, limited: pods=2';
const refused = (name, minute) =>
  failure(FULL, { group: "apps", kind: "ReplicaSet", namespace: "shop", name }, { time: FAILED_AT + minute * 60_000 });
const first = refused("web-5d78c9869d", 0);
const mute = createMute(incidentOf(first), FAILED_AT + 1000, null);
const LATER = FAILED_AT + 3_600_000;

it("holds through rollouts of the same workload", () => {
  const record = incidentOf(first, refused("web-6c4b7f9d58", 1), refused("web-79bd6f4c7x", 2));
  const owner = { group: "apps", kind: "Deployment", namespace: "shop", name: "web" };
  for (const resource of record.resources) resource.owner = owner;
  expect(isInForce(mute, record, LATER)).toBe(true);
  expect(isInForce(mute, incidentOf(first, refused("web-6c4b7f9d58", 1)), LATER)).toBe(true);
});

it("ends with an entry that says when and why", () => {
  expect(lapseMark(mute, incidentOf(first, refused("mailer-6c4b7f9d58", 5)), LATER)).toMatchObject({
    type: "unmuted",
    time: FAILED_AT + 300_000,
    title: "Unmuted, since it spread to twice as many objects",
  });
  const timed = createMute(incidentOf(first), FAILED_AT, null, 60_000);
  expect(lapseMark(timed, incidentOf(first), LATER)).toMatchObject({ time: FAILED_AT + 60_000 });
  expect(lapseMark(mute, incidentOf(first), LATER)).toBeUndefined();
});
