/** Retakes the pictures in docs/images from the demo. */
import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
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

test("incident", async ({ page, demo }) => {
  await visit(page, await incidentPage(demo, ({ culprit }) => culprit?.name === "statefulset-controller"));
  const timeline = await page.getByRole("region", { name: "Timeline" }).boundingBox();
  const clip = { x: 0, y: 0, width: WIDTH, height: timeline.y + timeline.height + 12 };
  await save("incident", await page.screenshot({ fullPage: true, clip }));
});
