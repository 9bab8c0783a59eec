/** Fixtures for tests of the pages. Every test also fails on a console error, a CSP violation or a foreign request. */
import { type BrowserContext, test as base, expect, type Locator, type Page } from "@playwright/test";
import { type Retrace, startRetrace } from "./retrace";
import { sampleLog } from "./sample-log";

export async function importText(server: Retrace, name: string, text: string): Promise<void> {
  const response = await fetch(`${server.url}/api/v1/imports?name=${name}`, { method: "POST", body: text });
  expect(response.ok, await response.text()).toBe(true);
}

/** Resolves once the page is interactive, which is when its event stream opens. */
export async function visit(page: Page, url: string): Promise<number | undefined> {
  const response = await page.goto(url);
  await expect(page.getByRole("status", { name: "Connection" })).toHaveAttribute("data-stream", "open");
  return response?.status();
}

export function incidentLinks(page: Page): Locator {
  return page.getByRole("list", { name: "Incidents" }).getByRole("link");
}

export function clipboardText(page: Page): Promise<string> {
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Drags across part of an element's width, given as fractions. */
export async function dragAcross(area: Locator, from: number, to: number): Promise<void> {
  await area.scrollIntoViewIfNeeded();
  const box = await area.boundingBox();
  if (!box) throw new Error("There is nothing to drag across.");
  const { mouse } = area.page();
  await mouse.move(box.x + box.width * from, box.y + 35);
  await mouse.down();
  await mouse.move(box.x + box.width * to, box.y + 35, { steps: 4 });
  await mouse.up();
}

function watchForProblems(context: BrowserContext, problems: string[]): void {
  // Chromium reports a CSP violation as a console error.
  context.on("console", (message) => {
    if (message.type() === "error") problems.push(`${message.text()} at ${message.location().url}`);
  });
  context.on("weberror", (error) => problems.push(String(error.error())));
  context.on("request", (request) => {
    const { protocol, origin } = new URL(request.url());
    const isForeign = !request.isNavigationRequest() && origin !== new URL(request.frame().page().url()).origin;
    if (protocol.startsWith("http") && isForeign) problems.push(`A request went to ${request.url()}`);
  });
}

interface TestFixtures {
  /** Add the console errors that this test provokes on purpose. */
  expectedErrors: RegExp[];
  /** A page in another browser context, which shares no cookie or storage with the first. */
  colleague: Page;
  /** A server of this test's own, with no cluster and nothing stored. */
  blank: Retrace;
  problems: string[];
}

interface WorkerFixtures {
  /** Holds `sampleLog()`. It is shared, so a test undoes whatever would change the list. */
  sample: Retrace;
  demo: Retrace;
}

// biome-ignore-start lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
export const test = base.extend<TestFixtures, WorkerFixtures>({
  permissions: ["clipboard-read", "clipboard-write"],
  timezoneId: "Asia/Tokyo",
  expectedErrors: ({}, use) => use([]),
  problems: [
    async ({ context, expectedErrors }, use) => {
      const problems: string[] = [];
      watchForProblems(context, problems);
      await use(problems);
      expect(problems.filter((problem) => !expectedErrors.some((pattern) => pattern.test(problem)))).toEqual([]);
    },
    { auto: true },
  ],
  colleague: async ({ browser, problems }, use) => {
    const context = await browser.newContext({ timezoneId: "America/New_York" });
    watchForProblems(context, problems);
    await use(await context.newPage());
    await context.close();
  },
  blank: async ({ context }, use) => {
    const server = await startRetrace();
    await use(server);
    await Promise.all(context.pages().map((page) => page.close()));
    await server.stop();
  },
  sample: [
    async ({}, use) => {
      const server = await startRetrace();
      await importText(server, "operator.log", sampleLog());
      await use(server);
      await server.stop();
    },
    { scope: "worker" },
  ],
  demo: [
    async ({}, use) => {
      const server = await startRetrace(["demo"]);
      await use(server);
      await server.stop();
    },
    { scope: "worker" },
  ],
});
// biome-ignore-end lint/correctness/noEmptyPattern: end of the fixtures

/** The address of the page of the first incident that `matches`. */
export async function incidentPage(server: Retrace, matches: (incident) => boolean): Promise<string> {
  const incident = (await server.incidents()).find(matches);
  if (!incident) throw new Error(`No incident satisfies ${matches}`);
  return `${server.url}/incidents/${incident.id}`;
}
