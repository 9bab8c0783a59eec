import { describe, expect, test } from "vitest";
import { formatRelative, formatSpan, formatTime, parseWallClock, wallClock } from "./format";
import { pinTimes, resolveTime, spanParams, ticksOf, zoomed } from "./range";

const NOON = Date.parse("2026-03-09T12:00:00Z");

describe("times on a zone's clocks", () => {
  test.each([
    ["UTC", "Mar 9, 12:00:00"],
    ["Asia/Kathmandu", "Mar 9, 17:45:00"],
    ["America/St_Johns", "Mar 9, 09:30:00"],
    ["Pacific/Kiritimati", "Mar 10, 02:00:00"],
  ])("%s", (zone, expected) => {
    expect(formatTime(NOON, zone, "day-second")).toBe(expected);
  });

  test("a typed time means the same moment on both sides of a clock change", () => {
    for (const moment of ["2026-03-29T00:30:00Z", "2026-03-29T01:30:00Z"].map(Date.parse)) {
      expect(parseWallClock(wallClock(moment, "Europe/Berlin"), "Europe/Berlin")).toBe(moment);
    }
  });

  test("a span names its second day only when it has one", () => {
    expect(formatSpan(NOON, NOON + 3_600_000, "UTC")).toBe("Mar 9, 12:00 – 13:00");
    expect(formatSpan(NOON, NOON + 3_600_000, "Pacific/Norfolk")).toBe("Mar 10, 00:00 – 01:00");
    expect(formatSpan(NOON, NOON + 86_400_000, "UTC")).toBe("Mar 9, 12:00 – Mar 10, 12:00");
  });

  test("a small skew between two clocks never puts a failure in the future", () => {
    expect([3000, -59_000, -7_200_000, 40_000].map((shift) => formatRelative(NOON + shift, NOON))).toEqual([
      "just now",
      "59s ago",
      "2h ago",
      "in 40s",
    ]);
  });

  test("ticks are round in the zone, not in UTC", () => {
    const { times } = ticksOf({ from: NOON, to: NOON + 3 * 3_600_000 }, 3, "Asia/Kathmandu");
    expect(times.map((time) => formatTime(time, "Asia/Kathmandu", "minute"))).toEqual(["18:00", "19:00", "20:00"]);
  });
});

describe("ranges in a URL", () => {
  const pinned = (query) => Object.fromEntries(pinTimes(new URL(`http://retrace.test/?${query}`), NOON).searchParams);

  test("a copied link has absolute times at both ends, and its other parameters", () => {
    expect(pinned("from=1h&q=web")).toEqual({
      from: "2026-03-09T11:00:00.000Z",
      to: "2026-03-09T12:00:00.000Z",
      q: "web",
    });
    expect(pinned("to=30m")).toEqual({ to: "2026-03-09T11:30:00.000Z" });
    expect(pinned("q=web")).toEqual({ q: "web" });
  });

  test.each(["", "soon", "999999999999d"])("%j is no time", (text) => {
    expect(resolveTime(text, NOON)).toBeUndefined();
  });

  test("a selection is widened to whole seconds, so that it loses nothing", () => {
    expect(spanParams({ from: NOON + 999.5, to: NOON + 1001 })).toEqual({
      from: "2026-03-09T12:00:00.000Z",
      to: "2026-03-09T12:00:02.000Z",
    });
  });

  test("zooming keeps the time under the pointer in place", () => {
    expect(zoomed({ from: 0, to: 100_000 }, 0.5, 0.2)).toEqual({ from: 10_000, to: 60_000 });
  });
});
