/** Follows one stuck chain as a user would: reads its trace in a browser, runs the fix, and sees it turn green. */
import { type Browser, expect } from "@playwright/test";
import pLimit from "p-limit";
import { type Fix, printed, runFix } from "./dashboard";
import type { Stage } from "./stage";

export interface Chain {
  /** `Kind/namespace/name`. */
  from: string;
  /** The kinds on the way, from the traced object down to its blocker. */
  path: string[];
  blocker: string;
  /** What the fix to run must print. For a fix that only a person can write, its title and what that person does. */
  fix: RegExp | { title: RegExp; follow(): Promise<unknown> };
}

interface Trace {
  verdict: string;
  blocker: { ref: { name: string }; path: { kind: string }[]; fixes: Fix[] } | null;
}

/** A browser allows six connections to one server, so each page has a context of its own, and those are dear. */
const inTurn = pLimit(4);

/** Eighteen chains start at once, on two cores. */
const PATIENCE = { timeout: 120_000 };

async function untilTraced(stage: Stage, { from, path, blocker, fix }: Chain): Promise<Fix> {
  let wanted: Fix | undefined;
  await expect(async () => {
    const { trace } = await stage.dashboard.get<{ trace: Trace }>(`/trace?resource=${from}`);
    expect(
      trace.blocker?.path.map(({ kind }) => kind),
      trace.verdict,
    ).toEqual(path);
    expect(trace.blocker?.ref.name).toContain(blocker);
    const fixes = trace.blocker?.fixes ?? [];
    wanted = fixes.find((one) => (fix instanceof RegExp ? fix.test(printed(one)) : fix.title.test(one.title)));
    expect(wanted, JSON.stringify(fixes, null, 1)).toBeDefined();
  }).toPass({ ...PATIENCE, intervals: [2000] });
  return wanted as Fix;
}

/** A controller that has failed for a minute may wait as long again, and then the trace's next fix is the nudge. */
async function retryIfAsked(stage: Stage, { from }: Chain): Promise<void> {
  const { trace } = await stage.dashboard.get<{ trace: Trace }>(`/trace?resource=${from}`);
  const nudge = trace.blocker?.fixes.find(({ title }) => /retry now/.test(title));
  if (nudge) await runFix(nudge);
}

export async function followChain(stage: Stage, browser: Browser, chain: Chain): Promise<void> {
  await untilTraced(stage, chain);
  await inTurn(async () => {
    const context = await browser.newContext();
    try {
      const page = await context.newPage();
      await page.goto(`${stage.dashboard.url}/resource?resource=${chain.from}`);
      const panel = page.getByRole("region", { name: "Trace" });
      await expect(panel.locator("[data-state]").filter({ hasText: "Blocker" })).toContainText(chain.blocker, PATIENCE);
      const fix = await untilTraced(stage, chain);
      await expect(page.getByRole("region", { name: "Fix of the blocker" })).toContainText(fix.title, PATIENCE);

      await (chain.fix instanceof RegExp ? runFix(fix) : chain.fix.follow());
      await expect(async () => {
        await retryIfAsked(stage, chain);
        await expect(panel.getByRole("status")).toHaveText(/^\S+ \S+ is ready\.$/, { timeout: 8000 });
      }).toPass({ timeout: 200_000 });
    } finally {
      await context.close();
    }
  });
}
