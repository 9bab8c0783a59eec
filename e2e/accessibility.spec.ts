import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { incidentPage, test, visit } from "./support/dashboard";
import type { Retrace } from "./support/retrace";

const PHONE = { width: 375, height: 740 };

async function seriousViolations(scan: AxeBuilder): Promise<string[]> {
  // The report's preview is sandboxed and runs no script, not even axe's. Its own tests scan it as a page.
  const { violations } = await scan
    .setLegacyMode()
    .options({ iframes: false, resultTypes: ["violations"] })
    .analyze();
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

/** Scans both themes, then checks that nothing sticks out sideways on a phone. */
async function inspect(page: Page): Promise<void> {
  const desk = page.viewportSize();
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  expect.soft(await seriousViolations(new AxeBuilder({ page })), `${page.url()}, light`).toEqual([]);

  await page.emulateMedia({ colorScheme: "dark" });
  expect.soft(await seriousViolations(new AxeBuilder({ page })), `${page.url()}, dark`).toEqual([]);
  await page.emulateMedia({ colorScheme: "light" });

  await page.setViewportSize(PHONE);
  await expect.soft
    .poll(() => page.evaluate(() => document.documentElement.scrollWidth), { message: `${page.url()}, phone` })
    .toBeLessThanOrEqual(PHONE.width);
  await page.setViewportSize(desk);
}

async function demoPages(demo: Retrace): Promise<string[]> {
  const [{ cluster, namespace, name }] = (await demo.get("/api/v1/controllers")).controllers;
  const { resources } = (await demo.incidents()).find(({ resources }) => resources[0]?.owner);
  const { owner } = resources[0];
  return [
    "/?open=noise",
    "/controllers",
    `/controller?cluster=${cluster.key}&namespace=${namespace}&name=${name}`,
    `/resource?cluster=${cluster.key}&resource=${owner.kind}/${owner.namespace}/${owner.name}`,
    "/logs",
    "/events",
    "/sources",
    "/report",
    "/causes",
    "/import",
  ];
}

test("every page is accessible in both themes, and fits a phone", async ({ page, demo }) => {
  test.slow();
  for (const path of await demoPages(demo)) {
    await visit(page, demo.url + path);
    await inspect(page);
  }
});

test("so is an incident, with its dialogs and its snapshot", async ({ page, demo }) => {
  test.slow();
  await visit(page, await incidentPage(demo, ({ cause }) => cause === "forbidden"));
  await inspect(page);

  await page.keyboard.press("ControlOrMeta+k");
  await expect(page.getByRole("group", { name: "Incidents" })).toBeVisible();
  await inspect(page);
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Share" }).click();
  await page.getByRole("button", { name: "Create a snapshot" }).click();
  const snapshot = await page.getByRole("list", { name: "Snapshots" }).getByRole("link").getAttribute("href");
  await inspect(page);
  await visit(page, `${demo.url}/snapshots`);
  await inspect(page);
  await visit(page, demo.url + snapshot);
  await inspect(page);
});

test("so are very long names and errors, the first page, and a 404", async ({
  page,
  sample,
  blank,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 404/);
  const longest = await incidentPage(sample, ({ controllers }) => controllers.includes("archive"));
  for (const url of [longest, `${sample.url}/?q=archive`, blank.url, `${blank.url}/incidents/unknown`]) {
    await visit(page, url);
    await inspect(page);
  }
});
