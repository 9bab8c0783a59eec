import { expect } from "@playwright/test";
import { clipboardText, incidentLinks, incidentPage, test, visit } from "./support/dashboard";

test("a whole visit needs no mouse", async ({ page, sample }) => {
  const { keyboard } = page;
  await visit(page, sample.url);
  for (const key of "jjk") await keyboard.press(key);
  await expect(incidentLinks(page).first()).toBeFocused();
  await keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("storefront-operator");

  await keyboard.press("s");
  await expect(page.getByRole("dialog", { name: "Share this incident" })).toBeVisible();
  await keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();

  await keyboard.type("ga");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Causes");
  await keyboard.press("/");
  await keyboard.type("webhook-unreachable");
  await expect(page.getByRole("heading", { name: "Webhook unreachable" })).toBeVisible();
  await expect(page.getByRole("heading", { name: "Quota exceeded" })).toBeHidden();

  await keyboard.press("ControlOrMeta+k");
  await keyboard.type("ledger");
  await expect(page.getByRole("option", { selected: true })).toContainText("ledger-password");
  await keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("ledger-password");
});

test("Escape closes Share from inside its preview, Back returns to the row, and a copy says so", async ({
  page,
  sample,
}) => {
  const { keyboard } = page;
  await visit(page, sample.url);
  for (const key of ["j", "j", "Enter"]) await keyboard.press(key);
  await page.getByRole("button", { name: "Share" }).click();
  await page.frameLocator("iframe").getByRole("heading", { level: 1 }).click();
  await keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.goBack();
  await expect(incidentLinks(page).nth(1)).toBeFocused();
  await keyboard.press("j");
  await expect(incidentLinks(page).nth(2)).toBeFocused();

  await keyboard.press("ControlOrMeta+k");
  await keyboard.type("copy a link");
  await keyboard.press("Enter");
  await expect(page.getByText("The link was copied.")).toBeVisible();
  expect(await clipboardText(page)).toBe(page.url());
});

test("the theme and the clock are chosen once, and kept", async ({ page, sample }) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const details = page.getByRole("region", { name: "Details" });
  await visit(page, await incidentPage(sample, ({ cause }) => cause === "forbidden"));
  await expect(details).toContainText("Mar 9, 21:30:00");
  const light = await background();

  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("dark theme");
  await page.keyboard.press("Enter");
  await expect.poll(background).not.toBe(light);
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("button", { name: "UTC" }).click();
  await expect(details).toContainText("Mar 9, 12:30:00");

  await visit(page, page.url());
  await expect(details).toContainText("Mar 9, 12:30:00");
  expect(await background()).not.toBe(light);
});

test("Escape leaves the search box for its results, and arrows move through a menu", async ({ page, sample }) => {
  const { keyboard } = page;
  await visit(page, sample.url);
  await keyboard.press("/");
  await keyboard.type("ledger");
  await expect(incidentLinks(page)).toHaveText([/ledger-password/]);
  await keyboard.press("Escape");
  await expect(page.getByRole("searchbox")).toHaveValue("ledger");
  await keyboard.press("j");
  await keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("ledger-password");

  await keyboard.press("m");
  await expect(page.getByRole("button", { name: "Until it gets worse", exact: true })).toBeFocused();
  await keyboard.press("ArrowDown");
  await expect(page.getByRole("button", { name: "For 1 hour" })).toBeFocused();
  for (const key of ["ArrowUp", "ArrowUp"]) await keyboard.press(key);
  await expect(page.getByRole("button", { name: "For 1 week" })).toBeFocused();
});
