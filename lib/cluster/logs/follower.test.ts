import { expect, onTestFinished, test, vi } from "vitest";
import { followControllers } from "../controller-logs";
import { MemoryIntake } from "../fixtures/memory-intake";
import { reply, scriptedServer } from "../fixtures/scripted-server";
import { createWatch } from "../watch";
import { LagMeter } from "./lag";

const START = Date.parse("2026-03-01T10:00:00Z");
const file = (second, ...texts) =>
  texts.map((text, index) => `${new Date(START + (second + index) * 1000).toISOString()} ${text}\n`).join("");
const eventually = (check) => vi.waitFor(check, 30_000);

/** One controller, whose kubelet answers as `node` says. A followed answer stays open unless `node.exited`. */
async function scene(node) {
  const state = {
    uid: "first",
    created: "2026-03-01T09:00:00Z",
    phase: "Running",
    containers: ["manager"],
    followers: [],
    ...node,
  };
  const pod = () => ({
    metadata: { namespace: "shop", name: "shop-operator", uid: state.uid, creationTimestamp: state.created },
    spec: { containers: state.containers.map((name) => ({ name })) },
    status: {
      phase: state.phase,
      containerStatuses: state.containers.map((name) => ({ name, state: { running: {} } })),
    },
  });
  const { connection, requests } = await scriptedServer(({ pathname, searchParams }, response) => {
    if (searchParams.has("watch")) return;
    if (!pathname.endsWith("/log")) return reply(response, { items: pathname.endsWith("/pods") ? [pod()] : [] });
    if (state.status) return reply(response, {}, state.status);
    if (searchParams.has("previous")) return state.previous ? response.end(state.previous) : reply(response, {}, 400);
    if (searchParams.has("tailLines")) return response.end(state.current.split("\n").at(-2));
    if (state.exited || !searchParams.has("follow")) return response.end(state.current);
    response.flushHeaders();
    response.write(state.current);
    state.followers.push(response);
  });
  const start = ({ positions, ...options } = {}) => {
    const intake = new MemoryIntake(positions);
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    const watch = createWatch(connection, { namespaces: [], intake });
    const { signal } = stop;
    const done = followControllers(connection, intake, {
      watch,
      namespaces: [],
      since: 0,
      follow: true,
      signal,
      ...options,
    });
    const has = (...lines) => eventually(() => expect(intake.lines).toEqual(lines));
    return Object.assign(intake, { done, has, stop: () => stop.abort() });
  };
  const cut = (changes) => {
    Object.assign(state, changes);
    for (const response of state.followers.splice(0)) response.destroy();
  };
  return { state, start, cut, requests };
}

test("a restart during an outage is bridged by the previous run, with no gap", async () => {
  const { start, cut } = await scene({ current: file(0, "a", "b") });
  const intake = start();
  await intake.has("a", "b");
  cut({ previous: file(0, "a", "b", "c"), current: file(3, "d") });
  await intake.has("a", "b", "c", "d");
  expect(intake.logs[0].gaps).toEqual([]);
});

test("the previous run is read even when the new one is silent", async () => {
  const { start, cut } = await scene({ current: file(0, "a") });
  const intake = start();
  await intake.has("a");
  cut({ previous: file(0, "a", "panic"), current: "" });
  await intake.has("a", "panic");
});

test("a rotation during an outage is a gap, which is still shown after a restart", async () => {
  const { start, cut } = await scene({ current: file(0, "a") });
  const intake = start();
  await intake.has("a");
  cut({ current: file(30, "z") });
  await intake.has("a", "z");
  const gaps = [{ from: START, to: START + 30_000, reason: expect.stringContaining("rotated") }];
  expect(intake.logs[0].gaps).toEqual(gaps);
  expect([...intake.marks.values()]).toMatchObject([{ type: "gap", time: START, workload: { name: "shop-operator" } }]);

  intake.stop();
  const next = start({ positions: intake.positions });
  await eventually(() => expect(next.logs).toMatchObject([{ state: "streaming", gaps }]));
  expect(next.lines).toEqual([]);
});

test("so is a rotation that leaves the file empty", async () => {
  const { start, cut } = await scene({ current: file(0, "a") });
  const intake = start();
  await intake.has("a");
  cut({ current: "" });
  await eventually(() => expect(intake.logs[0].gaps).toMatchObject([{ from: START }]));
});

test("a stream that goes silent with its connection open is reopened", async () => {
  const { start, state } = await scene({ current: file(0, "a") });
  const intake = start();
  await intake.has("a");
  state.current = file(0, "a", "b");
  await intake.has("a", "b");
});

test("a namesake's lines are not taken for the old pod's, whose end is a gap", async () => {
  const { start, cut } = await scene({ current: file(0, "a") });
  const intake = start();
  await intake.has("a");
  cut({ uid: "second", current: file(5, "namesake") });
  await eventually(() => expect(intake.logs).toMatchObject([{ state: "ended", gaps: [{ from: START }] }]));
  expect(intake.lines).toEqual(["a"]);
});

test("a pod that was replaced while Retrace was stopped leaves a gap", async () => {
  const { start, cut } = await scene({ current: file(0, "a") });
  const intake = start();
  await intake.has("a");
  intake.stop();
  await intake.done;
  cut({ uid: "second", current: file(5, "b") });
  const next = start({ positions: intake.positions });
  await next.has("b");
  await eventually(() => expect(next.sources.get("log/first/manager").gaps).toMatchObject([{ from: START }]));
});

test("last words with no newline are taken once, and a line that was only cut is not", async () => {
  const whole = file(0, "a", "fatal: out of cheese").trimEnd();
  const { start, state } = await scene({ current: file(0, "a") });
  const intake = start();
  await intake.has("a");
  Object.assign(state, { current: whole, exited: true });
  state.followers[0].end(whole.split("\n")[1].slice(0, -7));
  await intake.has("a", "fatal: out of cheese");
  Object.assign(state, { previous: whole, current: file(20, "b") });
  await intake.has("a", "fatal: out of cheese", "b");
});

test("a node that is out of inotify instances is polled, and the source says why", async () => {
  const complaint = "failed to create fsnotify watcher: too many open files";
  const { start, state } = await scene({ current: file(0, "a") + complaint, exited: true });
  const intake = start();
  await intake.has("a");
  state.current = file(0, "a", "b") + complaint;
  await intake.has("a", "b");
  await eventually(() => expect(intake.logs[0].detail).toContain(complaint));
});

test("a saturated intake closes the stream, which resumes where it left off", async () => {
  const { start, state } = await scene({ current: file(0, "a") });
  const intake = start();
  await intake.has("a");
  intake.saturated = true;
  state.current = file(0, "a", "b", "c");
  state.followers[0].write(file(1, "b"));
  await eventually(() => expect([intake.logs[0].state, state.followers[0].closed]).toEqual(["retrying", true]));
  intake.saturated = false;
  await intake.has("a", "b", "c");
});

test("without following, both runs are read once", async () => {
  const { start } = await scene({ previous: file(0, "a"), current: file(9, "b") });
  const intake = start({ follow: false });
  await intake.done;
  expect(intake.lines).toEqual(["a", "b"]);
});

test("a 404 from a kubelet that has just restarted is not the end of the pod", async () => {
  const { start, cut, state } = await scene({ current: file(0, "a") });
  const intake = start();
  await intake.has("a");
  cut({ status: 404 });
  await eventually(() => expect(intake.logs[0].detail).toBe("The container is not running."));
  Object.assign(state, { status: undefined, current: file(0, "a", "b") });
  await intake.has("a", "b");
  expect(intake.logs[0].gaps).toEqual([]);
});

test("a new pod whose log begins long after it did has a gap, unless it was seen to be quiet", async () => {
  const positions = () => new Map([["roster", { collectingSince: 0, entries: [] }]]);
  const rotated = (await scene({ current: file(0, "a") })).start({ positions: positions() });
  await rotated.has("a");
  expect(rotated.logs[0].gaps).toMatchObject([{ from: START - 3_600_000, to: START }]);

  const { start, state, requests } = await scene({ current: "" });
  const quiet = start({ positions: positions() });
  await eventually(() => expect(requests.some(({ url }) => url.includes("previous"))).toBe(true));
  state.followers[0].write(file(0, "a"));
  await quiet.has("a");
  expect(quiet.logs[0].gaps).toEqual([]);
});

test("a log that may not be read says what to grant", async () => {
  const intake = (await scene({ status: 403 })).start();
  await eventually(() =>
    expect(intake.logs).toMatchObject([
      { state: "forbidden", detail: expect.stringContaining("get on pods/log in shop") },
    ]),
  );
});

test("streams past the cap wait, and are named", async () => {
  const intake = (await scene({ current: file(0, "a"), containers: ["one", "two"] })).start({ maxStreams: 1 });
  await intake.has("a");
  expect(intake.logs.map(({ state }) => state)).toEqual(["streaming", "capped"]);
  expect(intake.sources.get("limit/streams").detail).toContain("shop/shop-operator/two");
});

test("a jump in time is a possible gap after late lines, but not in a backlog or a quiet log", () => {
  const skipped = vi.fn();
  const meter = new LagMeter(skipped);
  const burst = (time) => Array(100).fill({ text: "x".repeat(1000), time });
  meter.measure([...burst(0), ...burst(50_000)], 100_000);
  meter.measure(burst(100_000), 100_000);
  meter.measure(burst(160_000), 160_010);
  expect(skipped).not.toHaveBeenCalled();
  meter.measure([...burst(161_000), ...burst(185_000)], 190_000);
  expect(skipped.mock.calls).toEqual([[161_000, 185_000]]);
});

test("a crashed container whose first answers are empty has no gap before a line that was already there", async () => {
  const { start, state } = await scene({ current: "unable to retrieve container logs", exited: true });
  const intake = start();
  await eventually(() => expect(intake.logs[0]?.detail).toBe("The container is not running."));
  state.current = file(5, "b");
  await intake.has("b");
  expect(intake.logs[0].gaps).toEqual([]);
});
