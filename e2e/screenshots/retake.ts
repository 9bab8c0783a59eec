/** Retakes the pictures in docs/images from the demo. */
import { fileURLToPath } from "node:url";
import { expect, type Page } from "@playwright/test";
import sharp from "sharp";
import { incidentPage, test, visit } from "../support/dashboard";

/** A palette more than halves the files. sharp is installed with Next.js. */
async function save(name: string, screenshot: Buffer): Promise<void> {
  const path = fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url));
  await sharp(screenshot).png({ palette: true, dither: 0 }).toFile(path);
}

const WIDTH = 1360;

test.use({ viewport: { width: WIDTH, height: 920 }, timezoneId: "UTC" });

test("overview", async ({ page, demo }) => {
  await visit(page, demo.url);
  await expect(page.locator(".recharts-rectangle").first()).toBeVisible();
  await save("overview", await page.screenshot());
});

/** The top of the page, down to the end of the lowest of these panels. */
async function downTo(page: Page, panels: RegExp): Promise<Buffer> {
  await expect(page.getByRole("list", { name: "What it waits for" })).toBeVisible();
  const regions = await page.getByRole("region", { name: panels }).all();
  const boxes = await Promise.all(regions.map((region) => region.boundingBox()));
  const height = Math.max(...boxes.map((box) => box.y + box.height)) + 12;
  return page.screenshot({ fullPage: true, clip: { x: 0, y: 0, width: WIDTH, height } });
}

test("incident", async ({ page, demo }) => {
  await visit(page, await incidentPage(demo, ({ culprit }) => culprit?.name === "fast-ssd"));
  await save("incident", await downTo(page, /^\d+ symptom/));
});

test("trace", async ({ page, demo }) => {
  await visit(page, `${demo.url}/resource?resource=Ingress/search/search`);
  await save("trace", await downTo(page, /^(Trace|Fix of the blocker)/));
});
