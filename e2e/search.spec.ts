import { expect } from "@playwright/test";
import { incidentLinks, test, visit } from "./support/dashboard";

test("an incident is found by its object, however that is spelled", async ({ page, demo }) => {
  const titles = (await demo.incidents("resource=Deployment/analytics/ingest")).map(({ title }) => title);
  expect(titles[0]).toContain("ResourceQuota analytics/compute");
  await visit(page, demo.url);
  for (const query of ["deployment.apps/ingest", "analytics/ingest failing", "why is analytics/ingest pending?"]) {
    await page.getByRole("searchbox").fill("nothing-like-this");
    await expect(incidentLinks(page)).toHaveCount(0);
    await page.getByRole("searchbox").fill(query);
    await expect(incidentLinks(page), query).toHaveText(titles);
  }
});

test("lines are found as they are shown, and Enter need not wait for typing to pause", async ({ page, demo }) => {
  const box = page.getByRole("searchbox");
  await visit(page, `${demo.url}/logs?namespace=platform-system&name=platform-operator`);
  await expect(page.getByRole("button", { name: "The whole line" }).first()).toBeVisible();
  for (const [query, highlight = query] of [
    ["WebApp marketing/landing-page"],
    ['resource "configmaps"'],
    ["webapps.platform.example.com/landing-page -n marketing", "WebApp marketing/landing-page"],
  ]) {
    await box.fill("nothing-like-this");
    await expect(page.getByText("0 matching", { exact: true })).toBeVisible();
    await box.fill(query);
    await box.press("Enter");
    await expect(page.getByText(/^([1-9]\d*) of \1 matching$/), query).toBeVisible();
    await expect(page.locator("mark").last()).toHaveText(highlight);
  }

  await visit(page, `${demo.url}/events?q=Node`);
  await expect(page.getByText(/^[1-9]\d* matching$/)).toBeVisible();
  await box.fill("undefined");
  await expect(page.getByText("0 matching", { exact: true })).toBeVisible();
});

test("each cause is the first result for its own heading, and the palette finds it", async ({ page, demo }) => {
  await visit(page, `${demo.url}/causes`);
  const headings = page.getByRole("list", { name: "Causes" }).getByRole("heading");
  const all = await headings.allTextContents();
  expect(all.length).toBeGreaterThan(30);
  for (const heading of all.reverse()) {
    await page.getByRole("searchbox").fill(heading);
    await page.getByRole("searchbox").press("Enter");
    await expect(headings.first()).toHaveText(heading);
  }

  await visit(page, demo.url);
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("immutable field");
  await page.getByRole("group", { name: "Causes" }).getByRole("option").first().click();
  await expect(page.getByRole("heading", { name: "Immutable field" })).toBeInViewport();
});
