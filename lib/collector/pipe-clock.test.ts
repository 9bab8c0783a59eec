import { expect, it } from "vitest";
import { PipeClock } from "./pipe-clock";

const NOW = Date.parse("2026-05-04T10:00:00.500Z");
const kopf = (time) => `[2026-05-04 ${time},000] kopf.objects [INFO    ] [shop/a] Handler 'fire' succeeded.`;

it("keeps the time of history and of the stack below it, and dates what follows by its arrival", () => {
  const clock = new PipeClock();
  const then = Date.parse("2026-05-04T09:53:10Z");
  expect(clock.timeOf("E0504 09:53:10.000000       1 main.go:7] failed", NOW)).toBe(then);
  expect(clock.timeOf("\tmain.go:7", NOW)).toBe(then);
  expect(clock.timeOf("panic: just now", NOW + 60_000)).toBe(NOW + 60_000);
});

it.each(["10:00:00", "05:00:00", "15:30:00", "06:30:00"])("takes the local time %s for now", (time) => {
  expect(new PipeClock().timeOf(kopf(time), NOW)).toBe(NOW);
});
