import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Pass, parseCursor, resumeTime } from "./cursor";
import { textOf, timeOf } from "./timestamp";

const START = Date.parse("2026-03-01T10:00:00Z") * 1000;

function line(offset, text) {
  const time = START + offset;
  const second = new Date(Math.floor(time / 1000)).toISOString().slice(0, 19);
  return `${second}.${String(time % 1e6).padStart(6, "0")}000Z ${text}`;
}

/** Reads files as a follower does, and keeps nothing between connections but the stored cursor. */
function reader() {
  const state = { stored: "null", texts: [], disjoint: 0, reread: 0 };
  const connect = (file, { upTo = Infinity, chunk = 7 } = {}) => {
    const cursor = parseCursor(JSON.parse(state.stored));
    const served = file.slice(0, upTo).filter((raw) => !cursor || timeOf(raw) >= resumeTime(cursor));
    const pass = new Pass(cursor, { disjoint: () => state.disjoint++, reread: () => state.reread++ });
    for (let at = 0; at < served.length; at += chunk) {
      state.texts.push(...pass.take(served.slice(at, at + chunk)).map(({ text }) => text));
      state.stored = JSON.stringify(pass.cursor ?? null);
    }
  };
  return Object.assign(state, { connect });
}

/** Two streams, each in order, merged out of order by up to 6 ms. Steps of 0 make shared timestamps. */
const logs = (text, steps) =>
  fc
    .array(fc.record({ step: fc.constantFrom(...steps), stream: fc.nat(1), late: fc.nat(6000), text }), {
      minLength: 1,
      maxLength: 120,
      size: "max",
    })
    .map((writes) => {
      let now = 10_000;
      const latest = [0, 0];
      return writes.map(({ step, stream, late, text }, index) => {
        now += step;
        latest[stream] = Math.max(latest[stream], stream ? now - late : now);
        return line(latest[stream], text ?? `line ${index}`);
      });
    });
const STEPS = [1, 40, 3000, 700_000, 4_000_000];
const cuts = fc.array(fc.record({ upTo: fc.nat(120), chunk: fc.integer({ min: 1, max: 30 }) }), { maxLength: 12 });
const SEEDED = { seed: 6, numRuns: 1500 };

describe("whatever the cuts", () => {
  test.each([
    ["numbered lines", fc.constant(undefined)],
    ["lines that repeat", fc.constantFrom("retrying", "failed")],
  ])("%s come once and in order, also with shared timestamps", (_name, text) => {
    fc.assert(
      fc.property(logs(text, [0, 0, ...STEPS]), cuts, (file, connections) => {
        // A step back onto an identical line is how a re-read shows, and cannot be told from one.
        const repeatsAfterStepBack = file.some(
          (raw, at) => file.indexOf(raw) < at && file.slice(0, at).some((other) => timeOf(other) > timeOf(raw)),
        );
        fc.pre(!repeatsAfterStepBack);
        const log = reader();
        for (const connection of connections) log.connect(file, connection);
        log.connect(file);
        expect(log.texts).toEqual(file.map(textOf));
        expect(log).toMatchObject({ disjoint: 1, reread: 0 });
      }),
      SEEDED,
    );
  });

  test("a rotation loses only what was not read in time, and is noticed", () => {
    fc.assert(
      fc.property(logs(fc.constant(undefined), STEPS), fc.nat(), fc.nat(), cuts, (lines, a, b, connections) => {
        const all = [...lines, line(1e9, "last")];
        const rotation = 1 + (a % lines.length);
        const read = 1 + (b % rotation);
        const log = reader();
        log.connect(all.slice(0, read));
        for (const connection of connections) log.connect(all.slice(rotation), connection);
        log.connect(all.slice(rotation));
        expect(log.texts).toEqual([...all.slice(0, read), ...all.slice(rotation)].map(textOf));
        expect(log.disjoint).toBe(2);
      }),
      SEEDED,
    );
  });

  test("a file that the kubelet sends again in mid-stream is not counted again", () => {
    fc.assert(
      fc.property(logs(fc.constant(undefined), STEPS), fc.integer({ min: 1, max: 30 }), (lines, chunk) => {
        const file = [line(0, "first"), ...lines];
        const log = reader();
        log.connect([...file, ...file, ...file, line(1e9, "last")], { chunk });
        expect(log.texts).toEqual([...file.map(textOf), "last"]);
        expect(log.reread).toBe(2);
      }),
      SEEDED,
    );
  });
});

test("an older run, served again in a crash loop, adds nothing", () => {
  const first = [line(0, "a"), line(10, "b")];
  const log = reader();
  for (const run of [first, [line(900_000, "c")], first]) log.connect(run);
  expect(log.texts).toEqual(["a", "b", "c"]);
});

test("lines written after the node's clock is set back arrive once it has caught up", () => {
  const log = reader();
  log.connect([line(9e6, "before"), line(1e6, "set back"), line(5e6, "behind"), line(9.5e6, "caught up")]);
  expect(log.texts).toEqual(["before", "set back", "behind", "caught up"]);
});

test("the cursor of a busy log is tiny and holds no text", () => {
  const file = Array.from({ length: 90_000 }, (_, index) => line(index * 33, `password=hunter2 ${index}`));
  const log = reader();
  log.connect(file, { upTo: 80_000, chunk: 500 });
  log.connect(file, { chunk: 500 });
  expect(new Set(log.texts).size).toBe(90_000);
  expect(log.texts).toHaveLength(90_000);
  expect(log.stored).toMatch(/^\{("\w+":\d+,?){4}\}$/);
});

test("lines without a timestamp are not the container's", () => {
  const log = reader();
  log.connect([line(0, "a"), "failed to create fsnotify watcher: too many open files", line(1, "")]);
  expect(log.texts).toEqual(["a", ""]);
});

test.each([
  ["2026-03-01T10:00:00.000123999Z text", 123],
  ["2026-03-01T12:00:00.500000000+02:00 text", 500_000],
  ["2026-03-01T10:00:00.25Z text", 250_000],
  ["2026-03-01T10:00:01Z text", 1_000_000],
])("reads the timestamp of %s", (raw, offset) => {
  expect([timeOf(raw), timeOf(raw), textOf(raw)]).toEqual([START + offset, START + offset, "text"]);
});

test("a stored position of another shape is no cursor", () => {
  for (const stored of [undefined, null, 3, { newest: "x" }]) expect(parseCursor(stored)).toBeUndefined();
});
