import { readFile } from "node:fs/promises";
import { type BrowserContext, expect as base, type Page } from "@playwright/test";
import { startRetrace } from "../../support/retrace";

/** The cases share two cores with two clusters. */
export const expect = base.configure({ timeout: 90_000 });

/** What one case starts, which is ended in reverse order. */
export class Stage {
  private readonly cleanUps: (() => unknown)[] = [];

  constructor(private readonly context: BrowserContext) {}

  onEnd(cleanUp: () => unknown) {
    this.cleanUps.push(cleanUp);
  }

  async serve(...args: Parameters<typeof startRetrace>) {
    const retrace = await startRetrace(...args);
    this.onEnd(retrace.stop);
    return retrace;
  }

  async open(url: string) {
    const page = await this.context.newPage();
    this.onEnd(() => page.close());
    await page.goto(url);
    await expect(status(page, "Connection")).toHaveAttribute("data-stream", "open");
    return page;
  }

  async clear() {
    for (const cleanUp of this.cleanUps.reverse()) await cleanUp();
  }
}

export const status = (page: Page, name: string) => page.getByRole("status", { name });

export const goTo = (page: Page, name: string) => page.getByRole("navigation").getByRole("link", { name }).click();

export async function downloadedLines(page: Page): Promise<string[]> {
  const started = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download these lines" }).click();
  return (await readFile(await (await started).path(), "utf8")).trimEnd().split("\n");
}
