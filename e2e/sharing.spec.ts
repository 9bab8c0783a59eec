import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { expect, type Page } from "@playwright/test";
import { clipboardText, importText, incidentPage, test, visit } from "./support/dashboard";
import { HOSTILE, sampleLog } from "./support/sample-log";

const isDenial = ({ cause }) => cause === "forbidden";

async function download(page: Page, button: string): Promise<string> {
  const started = page.waitForEvent("download");
  await page.getByRole("button", { name: button }).click();
  const file = await started;
  const path = test.info().outputPath(file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

test("an export is previewed, and opens from disk with no network", async ({ page, colleague, sample }) => {
  await visit(page, await incidentPage(sample, ({ controllers }) => controllers.includes("report")));
  const title = await page.getByRole("heading", { level: 1 }).innerText();
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.frameLocator("iframe").getByRole("heading", { level: 1 })).toHaveText(title);

  const path = await download(page, "Download HTML");
  await colleague.context().setOffline(true);
  await colleague.goto(pathToFileURL(path).href);
  await expect(colleague.getByRole("heading", { level: 1 })).toHaveText(title);
  await expect(colleague.locator("body")).toContainText(HOSTILE);
  await expect(colleague.locator("img, script")).toHaveCount(0);
});

test("masking takes the names out of the preview and of what is downloaded", async ({ page, sample }) => {
  await visit(page, await incidentPage(sample, isDenial));
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByRole("button", { name: "Markdown", exact: true }).click();
  const preview = page.getByRole("textbox", { name: "Preview of the Markdown" });
  await expect(preview).toHaveValue(/storefront-operator/);

  await page.getByRole("checkbox", { name: "Mask names" }).check();
  await expect(preview).not.toHaveValue(/storefront-operator/);
  expect(await readFile(await download(page, "Download Markdown"), "utf8")).toBe(await preview.inputValue());
  expect(await readFile(await download(page, "Download HTML"), "utf8")).not.toContain("storefront-operator");
});

test("a snapshot opens for a colleague until it is revoked", async ({ page, colleague, sample, expectedErrors }) => {
  expectedErrors.push(/status of (404|410).*\/snapshots\//);
  await visit(page, await incidentPage(sample, isDenial));
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByRole("checkbox", { name: "Mask names" }).check();
  await page.getByRole("button", { name: "Create a snapshot" }).dblclick();
  await page.getByRole("button", { name: "Copy the snapshot's link" }).click();
  const link = await clipboardText(page);

  await visit(colleague, link);
  await expect(colleague.getByText("This is a snapshot.")).toBeVisible();
  for (const name of ["Fix", "Timeline", "Evidence"]) {
    await expect(colleague.getByRole("region", { name, exact: true })).toBeVisible();
  }
  expect(await colleague.content()).not.toContain("storefront-operator");

  await page.getByRole("button", { name: "Revoke" }).click();
  await page.getByRole("button", { name: "Revoke for everyone" }).click();
  await expect(page.getByRole("list", { name: "Snapshots" })).toBeHidden();
  expect(await visit(colleague, link)).toBe(404);
  await expect(colleague.getByRole("heading", { level: 1 })).toHaveText("This snapshot was revoked");
});

test("a snapshot can be revoked on its own page", async ({ page, sample, expectedErrors }) => {
  expectedErrors.push(/status of (404|410).*\/snapshots\//);
  const { id } = (await sample.incidents()).find(isDenial);
  const created = await page.request.post(`${sample.url}/api/v1/incidents/${id}/snapshots`, { data: { mask: false } });
  await visit(page, `${sample.url}/snapshots/${(await created.json()).id}`);
  await page.getByRole("button", { name: "Revoke", exact: true }).click();
  await page.getByRole("button", { name: "Revoke for everyone" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("This snapshot was revoked");
});

test("a snapshot whose incident is gone is still listed, and revoked there", async ({ page, blank }) => {
  await importText(blank, "operator.log", sampleLog());
  const { id, title } = (await blank.incidents()).find(isDenial);
  await page.request.post(`${blank.url}/api/v1/incidents/${id}/snapshots`, { data: {} });
  await page.request.delete(`${blank.url}/api/v1/clusters/files`);
  await visit(page, blank.url);
  await page.getByRole("link", { name: "Snapshots" }).click();
  const row = page.getByRole("list", { name: "Snapshots" }).getByRole("listitem");
  await expect(row).toContainText("Its incident is gone");
  await expect(row.getByRole("link")).toHaveText(title);
  await row.getByRole("button", { name: "Revoke" }).click();
  expect((await blank.get("/api/v1/snapshots")).snapshots).toHaveLength(1);
  await page.getByRole("button", { name: "Revoke for everyone" }).dblclick();
  await expect(page.getByText("There are no snapshots")).toBeVisible();
});

test("a link whose range was cut short says so, and leads to the whole view", async ({
  page,
  sample,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 400/);
  await visit(page, `${sample.url}/?from=2026-03-09T1`);
  await expect(page.getByRole("button", { name: "Unreadable range" })).toBeVisible();

  await visit(page, `${await incidentPage(sample, isDenial)}?from=2026-03-09T1`);
  await page.getByRole("button", { name: "Reset zoom" }).click();
  await expect(page.getByTestId("tracks")).toBeVisible();
});

test("on a team's server, links use the public address and the viewer can sign out", async ({ page, sample }) => {
  // Signing in has its own tests; the pages learn of it only through the status.
  const team = { publicUrl: "https://retrace.example.com/", viewer: { name: "oncall@example.com", groups: [] } };
  const status = { ...(await sample.get("/api/v1/status")), ...team };
  await page.route("**/api/v1/status", (route) => route.fulfill({ json: status }));
  await page.route("**/auth/logout", (route) => route.fulfill({ body: `Signed out by ${route.request().method()}` }));
  await visit(page, `${sample.url}/?namespace=shop`);
  const settings = page.getByRole("button", { name: "signed in as oncall@example.com" });
  await expect(settings).toBeVisible();

  await page.getByRole("button", { name: "Copy link" }).click();
  expect(await clipboardText(page)).toBe("https://retrace.example.com/?namespace=shop");

  await settings.click();
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByText("Signed out by POST")).toBeVisible();
});
