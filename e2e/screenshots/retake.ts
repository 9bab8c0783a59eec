/** Retakes the pictures in docs/images from the demo. */
import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
import { incidentPage, test, visit } from "../support/dashboard";

const imagePath = (name: string): string => fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url));

const WIDTH = 1360;

test.use({ viewport: { width: WIDTH, height: 920 }, timezoneId: "UTC" });

test("overview", async ({ page, demo }) => {
  await visit(page, demo.url);
  await expect(page.locator(".recharts-rectangle").first()).toBeVisible();
  await page.screenshot({ path: imagePath("overview") });
});

test("incident", async ({ page, demo }) => {
  await visit(page, await incidentPage(demo, ({ culprit }) => culprit?.name === "statefulset-controller"));
  const timeline = await page.getByRole("region", { name: "Timeline" }).boundingBox();
  const clip = { x: 0, y: 0, width: WIDTH, height: timeline.y + timeline.height + 12 };
  await page.screenshot({ path: imagePath("incident"), fullPage: true, clip });
});
