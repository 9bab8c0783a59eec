import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { incidentLinks, test, visit } from "./support/dashboard";
import { denial, failedAttempt } from "./support/sample-log";

const logOf = (account: string): string =>
  failedAttempt({ minute: 0, controller: account, object: "App shop/web", error: denial(account, "shop") });

test("with no cluster, the first page says why, and takes files however they come", async ({
  page,
  blank,
  expectedErrors,
}) => {
  await visit(page, blank.url);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("No cluster is connected");
  await expect(page.getByRole("main")).toContainText((await blank.get("/api/v1/status")).problems[0]);

  await test.step("dropped", async () => {
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "dropped.log"));
      return transfer;
    }, logOf("dropped"));
    await page.dispatchEvent("body", "dragover", { dataTransfer });
    await expect(page.getByText("Drop to import")).toBeVisible();
    await page.dispatchEvent("body", "drop", { dataTransfer });
    await expect(page.getByText("dropped.log: 3 lines read, 1 failure in 1 incident.")).toBeVisible();
    await expect(incidentLinks(page)).toHaveText([/dropped/]);
  });

  await test.step("pasted", async () => {
    await page.evaluate((text) => navigator.clipboard.writeText(text), `$ kubectl logs app\r\n${logOf("pasted")}`);
    await page.keyboard.press("ControlOrMeta+V");
    await expect(incidentLinks(page).filter({ hasText: "pasted" })).toBeVisible();
    await page.getByRole("textbox", { name: "Text to import" }).fill(logOf("typed"));
    await page.getByRole("button", { name: "Import text" }).click();
    await expect(incidentLinks(page).filter({ hasText: "typed" })).toBeVisible();
  });

  await test.step("chosen, where a refused file does not cost the next", async () => {
    expectedErrors.push(/status of 4\d\d.*\/imports/);
    await page.getByLabel("choose files").setInputFiles([
      { name: "core.bin", mimeType: "application/octet-stream", buffer: Buffer.from("\x7fELF\0\0\0\x01".repeat(500)) },
      { name: "packed.log.gz", mimeType: "application/gzip", buffer: gzipSync(logOf("packed")) },
    ]);
    await expect(page.getByRole("main").getByRole("alert")).toContainText(/core\.bin.*binary/);
    await expect(incidentLinks(page)).toHaveCount(4);
  });

  await test.step("with progress while it is read", async () => {
    const { promise: released, resolve: release } = deferred();
    await page.route("**/api/v1/imports?*", (route) => released.then(() => route.continue()));
    await page
      .getByLabel("choose files")
      .setInputFiles({ name: "slow.log", mimeType: "text/plain", buffer: Buffer.from("all is well\n") });
    await expect(page.getByRole("progressbar", { name: "Reading slow.log" })).toBeVisible();
    release();
    await expect(page.getByText("slow.log: 1 line read, no failures found.")).toBeVisible();
  });

  await test.step("and removed again", async () => {
    await page.getByRole("link", { name: "Sources" }).click();
    await expect(page.getByRole("row", { name: "dropped.log" })).toBeVisible();
    await page.getByRole("button", { name: "Remove" }).click();
    await page.getByRole("button", { name: "Remove from Retrace" }).click();
    await expect(page.getByText("Nothing is being read")).toBeVisible();
  });
});

test("the first page offers the demo, which is labelled as a recording", async ({ page, blank }) => {
  await visit(page, blank.url);
  await page.getByRole("button", { name: "Load the demo" }).click();
  await expect(page.getByText("The demo is a recording.")).toBeVisible();
  await incidentLinks(page).first().click();
  await expect(page.getByRole("article").getByText("Recording", { exact: true })).toBeVisible();
});

function deferred() {
  let resolve: () => void;
  const promise = new Promise<void>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
