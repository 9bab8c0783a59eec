import { readFileSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { test, visit } from "./support/dashboard";
import { MISSING } from "./support/operator-log";
import { runRetrace, startRetrace, temporaryFolder } from "./support/retrace";
import { launchRun } from "./support/run";

const PHONE = { width: 375, height: 740 };

/** A controller whose object is well at first, and then fails twelve times. Another never fails. */
function controller(): string[] {
  const line = (reconcileID: string, fields: object): string =>
    JSON.stringify({
      level: "info",
      controller: "basket",
      controllerKind: "Basket",
      namespace: "storefront",
      name: "cart",
      reconcileID,
      ...fields,
    });
  const good = [
    { msg: "Reconciling" },
    { msg: "Priced <b>3</b> items", generation: 1 },
    { msg: "Reconcile successful" },
  ];
  const bad = [
    { msg: "Reconciling" },
    { msg: "Priced <b>4</b> items", generation: 2, password: "hunter2-hunter2" },
    { level: "error", msg: "Reconciler error", error: `terminal error: ${MISSING}` },
  ];
  const lines = [good, ...Array(12).fill(bad)].flatMap((attempt, n) =>
    attempt.map((fields: object) => line(`r-${n}`, fields)),
  );
  lines.push(line("r-well", { name: "till", msg: "Reconcile successful" }));
  return [process.execPath, "-e", "console.log(process.argv[1]); setInterval(() => {}, 1000)", lines.join("\n")];
}

test("a local controller's attempts are opened and compared by keyboard, on a phone", async ({ page }) => {
  const run = launchRun(controller());
  const url = await run.url();
  const incidents = async () => (await (await fetch(`${url}/api/v1/incidents`)).json()).incidents;
  await expect.poll(async () => (await incidents())[0]?.count).toBe(12);
  const [{ cluster }] = await incidents();
  await page.setViewportSize(PHONE);
  await visit(page, `${url}/resource?cluster=${cluster.key}&resource=Basket/storefront/cart`);

  const panel = page.getByRole("region", { name: "Attempts" });
  await panel.getByRole("button", { name: "Show all 13" }).click();
  await expect(panel.getByRole("button", { name: /^Succeeded.*#1\b/ })).toBeVisible();
  await panel.getByRole("button", { name: /^Failed.*#13\b/ }).focus();
  await page.keyboard.press("Enter");
  await expect(panel.getByRole("list", { name: "Lines" })).toContainText("Priced <b>4</b> items");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(panel.getByRole("list", { name: "Comparison" }).getByRole("listitem")).toHaveText([
    /^Both.*Reconciling/,
    /^Both.*generation=2 \(good: 1\)/,
    /^Good.*Reconcile successful/,
    /^Failed.*payment-key/,
  ]);
  await expect(panel).not.toContainText("hunter2");
  expect((await new AxeBuilder({ page }).include("#attempts").analyze()).violations).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(PHONE.width);

  await page.reload();
  await panel.getByRole("link", { name: "Open the incident" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("payment-key");

  await visit(page, `${url}/resource?resource=Basket/storefront/till`);
  await expect(panel.getByRole("button", { name: /^Succeeded/ })).toBeVisible();
  await expect(panel).not.toContainText("UTC");
  const ask = (route: string, name: string) => fetch(`${url}/api/v1/${route}?resource=Basket/storefront/${name}`);
  expect(await (await ask("trace", "cart")).json()).toMatchObject({ trace: null });
  expect((await ask("resource", "unheard-of")).status).toBe(404);
  await page.close();
  await run.stop();
});

test("the report is the same on the page, from the store and from the server, and can be masked", async ({ page }) => {
  const server = await startRetrace(["demo"]);
  const report = await server.get("/api/v1/report");
  const [{ id, title }] = report.open.entries;
  const body = JSON.stringify({ text: "Handed over." });
  await fetch(`${server.url}/api/v1/incidents/${id}/notes`, { method: "POST", body });

  await visit(page, `${server.url}/report`);
  const open = page.getByRole("region", { name: "Still open" });
  await expect(open.getByRole("link")).toHaveCount(report.open.total);
  await expect(open).toContainText("Handed over.");
  await expect(page.getByRole("region", { name: "Recovered" }).getByRole("link")).toHaveCount(report.recovered.total);
  await page.getByRole("button", { name: "Mask names" }).click();
  await expect(open).not.toContainText(title);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Markdown" }).click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toContain("Names are masked");
  await page.close();

  const html = join(temporaryFolder(), "report.html");
  const [stored, served, text] = await Promise.all([
    runRetrace(["report", "--data-dir", server.dataDir, "--json"]),
    runRetrace(["report", "--url", server.url, "--since", "24h", "--json"]),
    runRetrace(["report", "--url", server.url, "--html", html]),
  ]);
  expect(JSON.parse(stored.stdout)).toEqual(JSON.parse(served.stdout));
  for (const form of [text.stdout, readFileSync(html, "utf8")]) expect(form).toContain("Handed over.");
  await server.stop();
  expect((await runRetrace(["report", "--data-dir", server.dataDir, "--markdown"])).stdout).toContain("## Still open");
});

test("a report that cannot be made says why", async () => {
  const cases = [
    [["--data-dir", temporaryFolder()], "There is no store at"],
    [["--since", "soon"], "Give a duration"],
    [["--json", "--html"], "Only one form"],
  ] as const;
  for (const [flags, message] of cases) {
    expect(await runRetrace(["report", ...flags])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  }
});
