import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { AxeBuilder } from "@axe-core/playwright";
import { type Browser, chromium } from "@playwright/test";
import { afterAll, beforeAll, expect, test } from "vitest";
import config from "@/playwright.config";
import { reportQuoting, sampleIncident, sampleReport } from "./fixtures/reports";
import { renderHtml } from "./html";
import { renderJunit } from "./junit";

const MARKUP = `"'></pre></title></text></svg><img src=x><b id="injected">]]>&amp;\u0000\u202e`;
const directory = mkdtempSync(join(tmpdir(), "retrace-report-"));
let browser: Browser;

beforeAll(async () => {
  browser = await chromium.launch(config.use.launchOptions);
});

afterAll(async () => {
  await browser?.close();
  rmSync(directory, { recursive: true });
});

async function openFromDisk(reports, options = {}) {
  const file = join(directory, "report.html");
  writeFileSync(file, renderHtml(reports));
  const page = await (await browser.newContext({ offline: true, ...options })).newPage();
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || complaints.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  expect(complaints).toEqual([]);
  return page;
}

test.each([
  ["light", 1200, [sampleReport()]],
  ["dark", 360, [sampleReport(), { ...sampleReport({ severity: "warning", status: "recovered" }), timeline: null }]],
])("in the %s theme at %i px, the export fits and is accessible", async (colorScheme, width, reports) => {
  const page = await openFromDisk(reports, { colorScheme, viewport: { width, height: 800 } });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  expect(await page.getByRole("img", { name: "Failures over time, in 4 lanes" }).isVisible()).toBe(true);
  expect(await page.getByText("auth can-i create configmaps").first().isVisible()).toBe(true);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});

test("log text stays text in the export", async () => {
  const page = await openFromDisk([reportQuoting(MARKUP)]);
  expect(await page.locator("img, #injected, script").count()).toBe(0);
  expect(await page.locator("h1").textContent()).toBe(MARKUP.slice(0, -2));
});

test("JUnit is well-formed whatever the log says, and its totals add up", async () => {
  const page = await browser.newPage();
  const parse = (xml) =>
    page.evaluate((source) => {
      const elements = [...new DOMParser().parseFromString(source, "text/xml").querySelectorAll("*")];
      const totals = ["tests", "failures", "skipped"].map((name) => elements[1].getAttribute(name));
      return [elements.map(({ tagName }) => tagName).join(" "), ...totals];
    }, xml);
  const cases = [{ incident: reportQuoting(MARKUP).incident }, { incident: sampleIncident(), excuse: "Known" }];
  expect(await parse(renderJunit(cases))).toEqual([
    "testsuites testsuite testcase failure testcase skipped",
    "2",
    "1",
    "1",
  ]);
  expect(await parse(renderJunit([]))).toEqual(["testsuites testsuite testcase", "1", "0", "0"]);
});
