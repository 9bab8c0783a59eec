import { expect } from "@playwright/test";
import { importText, incidentPage, test, visit } from "./support/dashboard";
import { startRetrace } from "./support/retrace";
import { sampleLog } from "./support/sample-log";

test("a note is added once, can be edited, and is not lost to its length or to a restart", async ({
  page,
  blank,
  expectedErrors,
}) => {
  expectedErrors.push(/net::ERR_/);
  await importText(blank, "operator.log", sampleLog());
  await visit(page, await incidentPage(blank, ({ cause }) => cause === "forbidden"));
  const history = page.getByRole("region", { name: "Notes and history" });
  const [box, add] = [
    history.getByRole("textbox", { name: "Note" }),
    history.getByRole("button", { name: "Add note" }),
  ];

  await box.fill("x".repeat(4001));
  await expect(history.getByRole("alert")).toContainText("This note has 4,001 characters, and the limit is 4,000.");
  await expect(add).toBeDisabled();

  await box.fill("Asked the platform team");
  await blank.stop();
  await add.click();
  await expect(history.getByRole("alert")).toContainText("not answering");
  const restarted = await startRetrace([], { dataDir: blank.dataDir, port: blank.port });
  await expect(page.getByRole("status", { name: "Connection" })).toHaveAttribute("data-stream", "open");
  await expect(box).toHaveValue("Asked the platform team");

  await add.dblclick();
  await expect(box).toBeEmpty();
  await history.getByRole("button", { name: "Edit" }).click();
  await expect(page.getByRole("textbox", { name: "Edited text" })).toHaveValue("Asked the platform team");
  await page.getByRole("textbox", { name: "Edited text" }).fill("The platform team has answered");
  await page.getByRole("button", { name: "Save note" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(history.getByRole("listitem").filter({ hasText: "platform team" })).toHaveText([
    /has answered.* · edited/,
  ]);
  await page.close();
  await restarted.stop();
});
