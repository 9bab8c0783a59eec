import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { tarOf, zipOf } from "@/lib/files/fixtures/read";
import { incidentLinks, test, visit } from "./support/dashboard";
import { denial, reconcilerError } from "./support/log-lines";
import { ROOT, temporaryFolder } from "./support/retrace";

const attemptsOf = (account: string, count: number): string[] =>
  Array.from({ length: count }, (_, at) => `${reconcilerError(denial("get", "pods", "shop", account), { at })}\n`);
const importRows = (page: Page) => page.getByRole("list", { name: "Imports" }).locator("> li");
const latestResult = (page: Page) => page.getByRole("main").getByRole("status").first();

function choose(page: Page, ...files: [name: string, content: string | Buffer][]): Promise<void> {
  const chosen = files.map(([name, content]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) }));
  return page.getByLabel("choose files").setInputFiles(chosen);
}

async function remove(page: Page, row: number): Promise<void> {
  const before = await importRows(page).count();
  await importRows(page).nth(row).getByRole("button", { name: "Remove" }).click();
  await page.getByRole("button", { name: "Remove this import" }).dblclick();
  await expect(importRows(page)).toHaveCount(before - 1);
}

test("each import is listed, named in its incidents and removed by itself", async ({ page, blank }) => {
  const shared = attemptsOf("shared", 6);
  const counts = async () => (await blank.incidents()).map(({ count }) => count).sort();
  await visit(page, `${blank.url}/import`);
  const box = page.getByRole("textbox", { name: "Text to import" });
  for (const lines of [attemptsOf("first", 1), attemptsOf("second", 2)]) {
    await box.fill(lines.join(""));
    await page.getByRole("button", { name: "Import text" }).dblclick();
    await expect(box).toBeEmpty();
  }
  await choose(page, ["manager.log", shared.slice(0, 4).join("")], ["manager.log", shared.slice(2).join("")]);
  await expect(importRows(page)).toHaveText([/manager\.log/, /manager\.log/, /pasted text/, /pasted text/]);
  await expect(latestResult(page)).toContainText("4 lines read, 2 new failures in 1 incident.");
  expect(await counts()).toEqual([1, 2, 6]);

  await incidentLinks(page).filter({ hasText: "shared" }).click();
  const named = page.getByRole("region", { name: "Details" }).getByRole("link", { name: "manager.log" });
  await expect(named).toHaveCount(2);
  await named.first().click();
  await expect(importRows(page)).toHaveCount(4);
  await remove(page, 1);
  expect(await counts()).toEqual([1, 2, 4]);
  await remove(page, 2);
  await expect(incidentLinks(page)).toHaveCount(2);
  expect(await counts()).toEqual([2, 4]);

  await page.getByRole("button", { name: "Load the demo" }).dblclick();
  await expect(page.getByText("The demo is a recording.")).toBeVisible();
});

test("an import says what happened, and one that fails clears nothing", async ({ page, blank, expectedErrors }) => {
  expectedErrors.push(/\/imports\?/);
  const log = attemptsOf("first", 3).join("");
  await visit(page, `${blank.url}/import`);
  const box = page.getByRole("textbox", { name: "Text to import" });
  await page.route("**/api/v1/imports?*", (route) => route.abort(), { times: 1 });
  await box.fill(log);
  await page.getByRole("button", { name: "Import text" }).click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("pasted text was not imported.");
  await expect(box).toHaveValue(log);
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(latestResult(page)).toHaveText("pasted text: 3 lines read, 3 failures in 1 incident.");

  const results: [string, string | Buffer, RegExp][] = [
    ["same.log", log, /^same\.log was already imported\. It has the same text as pasted text/],
    ["prefixed.log", log.replace(/^\{/gm, "[pod/a-0/manager] {"), /^prefixed\.log was already imported\. All of its/],
    ["empty.zip", zipOf({}), /^empty\.zip was skipped\..*holds no logs/],
    ["LICENSE", readFileSync(join(ROOT, "LICENSE")), /^LICENSE was skipped\..*running text/],
  ];
  for (const [name, content, said] of results) {
    await choose(page, [name, content]);
    await expect(latestResult(page)).toHaveText(said);
  }
  const locked = zipOf({ "a.log": log });
  locked[locked.lastIndexOf("a.log") - 38] |= 1;
  await choose(page, ["locked.zip", locked]);
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/locked\.zip was not imported.*is encrypted/);
  expect(await blank.incidents()).toMatchObject([{ count: 3 }]);
});

test("a dropped folder gives the same result as its archive", async ({ page, blank }) => {
  const files = {
    "collect.sh": '#!/bin/sh\necho "Error: failed to connect: connection refused"\n',
    "index.html": "<!doctype html>\n<p>Error: permission denied</p>\n",
    ".git/HEAD.log": "Error: not a log of ours\n",
    ".hidden.log": attemptsOf("hidden", 1).join(""),
    [`${"naïve-".repeat(30)}/ops/widget-0/logs.txt`]: attemptsOf("dumped", 3).join(""),
  };
  const folder = join(temporaryFolder(), "bundle");
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  async function outcome() {
    await expect(latestResult(page)).toContainText("read");
    const said = await latestResult(page).innerText();
    const incidents = await blank.incidents();
    const evidence = await Promise.all(incidents.map(({ id }) => blank.get(`/api/v1/incidents/${id}/failures`)));
    await expect(importRows(page)).toHaveCount(1);
    await remove(page, 0);
    return { said, incidents, pods: evidence.map(({ failures }) => failures[0].origin?.pod) };
  }

  await visit(page, `${blank.url}/import`);
  const devtools = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    await devtools.send("Input.dispatchDragEvent", { type, x: 400, y: 200, data });
  }
  const dropped = await outcome();
  expect(dropped.said).toMatch(
    /4 lines read in 2 files, 4 failures in 2 incidents.*Skipped.*collect\.sh.*index\.html/s,
  );
  expect(dropped.pods).toContain("widget-0");
  await choose(page, ["bundle", await tarOf(files)]);
  expect(await outcome()).toEqual(dropped);
});
