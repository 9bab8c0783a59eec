import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { clipboardText, dragAcross, importText, incidentLinks, test, visit } from "./support/dashboard";
import { reconcilerError } from "./support/log-lines";
import { ROOT } from "./support/retrace";
import { denial, failedAttempt } from "./support/sample-log";

test("lists incidents worst first, with noise folded behind its count", async ({ page, sample }) => {
  await visit(page, sample.url);
  await expect(incidentLinks(page)).toHaveCount(4);
  const worst = page.getByRole("list", { name: "Incidents" }).getByRole("listitem").first();
  await expect(worst.getByRole("img", { name: "Critical" })).toBeVisible();
  await expect(worst).toContainText(/storefront-operator.*Storefront shop\/web and 2 more.*Failing/);

  await page.getByRole("button", { name: "1 noise incident" }).click();
  await expect(incidentLinks(page)).toHaveCount(5);

  const title = await worst.getByRole("link").innerText();
  await worst.click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
  await expect(page).toHaveTitle(`${title} · Retrace`);
  await page.goBack();
  await expect(incidentLinks(page)).toHaveCount(5);
});

test("the first HTML already holds the list", async ({ sample }) => {
  const html = await (await fetch(sample.url)).text();
  expect(html).toMatch(/<a [^>]*href="\/incidents\/[^>]*>[^<]*storefront-operator/);
});

test("facets, search and grouping live in the URL", async ({ page, sample }) => {
  await visit(page, sample.url);
  await page.getByRole("checkbox", { name: "billing 2" }).click();
  await expect(incidentLinks(page)).toHaveCount(2);
  await expect(page).toHaveURL(/namespace=billing/);
  await page.goBack();
  await expect(incidentLinks(page)).toHaveCount(4);

  await page.getByRole("searchbox").fill("why is shop/cart failing?");
  await expect(incidentLinks(page)).toHaveText([/storefront-operator/]);
  await page.getByRole("searchbox").fill("nothing-like-this");
  await page.getByRole("button", { name: "Clear filters" }).click();
  await expect(page.getByRole("searchbox")).toBeEmpty();

  for (const [grouping, group] of [
    ["Cause", /^Warning.*1 incident\s*11 failures/],
    ["Controller", /database/],
    ["Resource", /billing\/ledger/],
  ] as const) {
    await page.getByRole("group", { name: "Group by" }).getByRole("button", { name: grouping }).click();
    await page.getByRole("button", { name: group }).click();
    await expect(incidentLinks(page)).toHaveText([/ledger-password/]);
  }
  await page.reload();
  await expect(incidentLinks(page)).toHaveText([/ledger-password/]);
});

test("a dragged range narrows the list, for a colleague too", async ({ page, colleague, sample }) => {
  await visit(page, sample.url);
  const bars = page.locator(".recharts-rectangle");
  await expect(bars.first()).toBeVisible();
  const lefts = await bars.evaluateAll((all) => all.map((bar) => bar.getBoundingClientRect().left));
  await bars.nth(lefts.indexOf(Math.min(...lefts))).hover({ force: true });
  await expect(page.locator(".recharts-tooltip-wrapper")).toContainText("Dependency missing");
  await dragAcross(page.getByRole("img", { name: /stacked by cause/ }), 0.02, 0.25);
  await expect(incidentLinks(page)).toHaveText([/ledger-password/]);

  await page.getByRole("button", { name: "Copy link" }).click();
  await visit(colleague, await clipboardText(page));
  await expect(incidentLinks(colleague)).toHaveText([/ledger-password/]);
});

test("ranges are typed in local time, and a copied link pins a relative one", async ({ page, sample }) => {
  await visit(page, sample.url);
  await page.getByRole("button", { name: "Time range" }).click();
  await page.getByLabel("From (Asia/Tokyo)").fill("2026-03-09T21:00");
  await page.getByLabel("To", { exact: true }).fill("2026-03-09T21:05");
  await page.getByRole("button", { name: "Apply range" }).click();
  await expect(page).toHaveURL(/from=2026-03-09T12%3A00/);
  await expect(incidentLinks(page)).toHaveText([/ledger-password/]);
  await expect(page.getByTitle("6 failures in this view, of 11")).toContainText(/^6×/);

  await page.getByRole("button", { name: "Time range" }).click();
  await page.getByRole("button", { name: "Last hour" }).click();
  await expect(page.getByText("No incident matches")).toBeVisible();
  await page.getByRole("button", { name: "Copy link" }).click();
  const { searchParams } = new URL(await clipboardText(page));
  expect(Date.parse(searchParams.get("to")) - Date.parse(searchParams.get("from"))).toBe(3_600_000);
});

test("new incidents arrive without a reload, and never move the row under the pointer", async ({ page, blank }) => {
  const failing = (account: string, names: string[]) =>
    names
      .flatMap((name) => [0, 5].map((minute) => ({ minute, controller: account, object: `App shop/${name}` })))
      .map((attempt) => failedAttempt({ ...attempt, error: denial(account, "shop") }))
      .join("");
  await visit(page, blank.url);
  await importText(blank, "first.log", failing("first", ["a"]));
  await expect(incidentLinks(page)).toHaveText([/first/]);

  const row = incidentLinks(page).first();
  await row.hover();
  const before = await row.boundingBox();
  await importText(blank, "worse.log", failing("worse", ["a", "b", "c", "d"]));
  await expect(page.getByRole("button", { name: "Show 1 new" })).toBeVisible();
  await expect(incidentLinks(page)).toHaveText([/first/]);
  expect(await row.boundingBox()).toEqual(before);

  await page.mouse.move(0, 0);
  await expect(incidentLinks(page)).toHaveText([/worse/, /first/]);

  await test.step("a long list loads a page at a time", async () => {
    await importText(blank, "many.log", Array.from({ length: 60 }, (_, n) => failing(`operator${n}`, ["a"])).join(""));
    await expect(incidentLinks(page)).toHaveCount(50);
    await page.getByRole("button", { name: "Show more incidents" }).click();
    await expect(incidentLinks(page)).toHaveCount(62);
  });
});

test("ages are by the server's clock, however wrong the browser's is", async ({ page, blank }) => {
  const ts = new Date(Date.now() - 3.5 * 3_600_000).toISOString();
  await importText(blank, "a.log", reconcilerError(denial("loom", "shop"), { ts }));
  await page.addInitScript(() => {
    const { now } = Date;
    Date.now = () => now() - 5 * 3_600_000;
  });
  await visit(page, blank.url);
  await expect(page.getByRole("list", { name: "Incidents" }).locator("time")).toHaveText("3h ago");
});

test("a page says when its server has gone, and keeps what it showed", async ({ page, blank, expectedErrors }) => {
  expectedErrors.push(/net::ERR_/);
  await importText(
    blank,
    "a.log",
    failedAttempt({ minute: 0, controller: "app", object: "App shop/a", error: denial("app", "shop") }),
  );
  await visit(page, blank.url);
  await blank.stop("SIGKILL");
  await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Reconnecting");
  await expect(incidentLinks(page)).toHaveCount(1);
  await page.getByRole("button", { name: "Cause", exact: true }).click();
  await expect(page.getByRole("region", { name: "1 incident" }).getByRole("alert")).toContainText(
    "Retrace is not answering",
  );
});

test("the page works without the chart's script", async ({ page, sample, expectedErrors }) => {
  expectedErrors.push(/net::ERR_/);
  const isChart = ({ pathname }: URL) =>
    pathname.startsWith("/_next/static/") &&
    readFileSync(join(ROOT, "dist/pages", pathname.replace("_next", ".next")), "utf8").includes("recharts-wrapper");
  await page.route(isChart, (route) => route.abort());
  await Promise.all([
    page.waitForEvent("requestfailed", (request) => isChart(new URL(request.url()))),
    visit(page, sample.url),
  ]);
  await page.getByRole("searchbox").fill("ledger");
  await expect(incidentLinks(page)).toHaveText([/ledger-password/]);
  await expect(page.getByRole("img", { name: /stacked by cause/ })).toBeVisible();
});
