import { expect } from "@playwright/test";
import { clipboardText, dragAcross, incidentLinks, incidentPage, test, visit } from "./support/dashboard";
import { HOSTILE } from "./support/sample-log";

const isDenial = ({ cause }) => cause === "forbidden";

test("the first screen says what is broken, why, and what to run", async ({ page, sample }) => {
  const incident = (await sample.incidents()).find(isDenial);
  await visit(page, `${sample.url}/incidents/${incident.id}`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(incident.title);
  await expect(page.getByRole("region", { name: "Why", exact: true })).toContainText("cannot create resource");
  await expect(page.getByRole("region", { name: "Proof" })).toBeInViewport();
  await expect(page.getByRole("button", { name: "Copy manifest" })).toBeInViewport();

  await page.getByRole("button", { name: "Copy manifest" }).click();
  expect(await clipboardText(page)).toBe(incident.fixes[0].manifest);
  await page.getByRole("button", { name: "Copy as a command" }).click();
  expect(await clipboardText(page)).toContain(`kubectl apply -f - <<'EOF'\n${incident.fixes[0].manifest}`);

  await expect(page.getByRole("region", { name: "For the controller's author" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Error chain" }).getByRole("listitem")).toContainText([
    "syncing settings",
    "writing the config map",
    "is forbidden",
  ]);
  await expect(page.getByRole("region", { name: "Why these are one incident" })).toContainText("storefront-operator");
});

test("the timeline drives the evidence, and a link restores both", async ({ page, colleague, sample }) => {
  await visit(page, await incidentPage(sample, isDenial));
  const timeline = page.getByRole("region", { name: "Timeline" });
  const failures = page.getByRole("list", { name: "Failures" }).getByRole("button");
  await timeline.getByRole("button", { name: "search Storefront in shop" }).click();
  await expect(failures).toHaveCount(11);

  await dragAcross(page.getByTestId("tracks"), 0.5, 0.8);
  await expect(timeline.getByRole("button", { name: "Reset zoom" })).toBeVisible();
  await expect.poll(() => failures.count()).toBeLessThan(8);
  await failures.nth(1).click();
  const selected = page.getByRole("region", { name: "Selected failure" });

  await visit(colleague, page.url());
  await expect(colleague.getByRole("list", { name: "Failures" }).getByRole("button")).toHaveCount(
    await failures.count(),
  );
  await expect(colleague.getByRole("region", { name: "Selected failure" }).locator("code")).toHaveText(
    await selected.locator("code").textContent(),
  );

  await timeline.getByRole("button", { name: "Reset zoom" }).click();
  await expect(failures).toHaveCount(11);
});

test("a link finds a failure beyond the first page, with its attempt and the lines around it", async ({
  page,
  sample,
}) => {
  await visit(page, await incidentPage(sample, isDenial));
  await page.getByRole("button", { name: "Show earlier failures" }).click();
  await page.getByRole("list", { name: "Failures" }).getByRole("button", { name: "21:30:00" }).click();
  await visit(page, page.url());
  await expect(page.getByRole("region", { name: "Selected failure" })).toContainText("storefront-web-30");

  const selected = page.getByRole("region", { name: "Selected failure" });
  await selected.getByRole("button", { name: "Lines around" }).click();
  await expect(selected).toContainText("Served a metrics scrape");
  await selected.getByRole("button", { name: "Whole attempt" }).click();
  await expect(selected).toContainText("Reading the spec of web");
  await expect(selected).not.toContainText("Served a metrics scrape");
});

test("a note is kept, and a mute folds the incident away until it is lifted", async ({ page, sample }) => {
  await visit(page, await incidentPage(sample, ({ cause }) => cause === "dependency-missing"));
  await page.getByRole("textbox", { name: "Note" }).fill("Asked <b>billing</b> to restore it");
  await page.getByRole("button", { name: "Add note" }).click();
  await expect(page.getByRole("textbox", { name: "Note" })).toBeEmpty();
  await page.getByRole("button", { name: "Mute", exact: true }).click();
  await page.getByRole("button", { name: "Until it gets worse", exact: true }).click();
  await expect(page.getByText("Its failures are still recorded")).toBeVisible();

  await visit(page, sample.url);
  await expect(incidentLinks(page)).toHaveCount(3);
  await page.getByRole("button", { name: "1 muted incident" }).click();
  await page.getByRole("link", { name: /ledger-password/ }).click();
  await expect(page.getByRole("region", { name: "Notes and history" })).toContainText(
    "Asked <b>billing</b> to restore it",
  );
  await page.getByRole("button", { name: "Unmute", exact: true }).click();
  await expect(page.getByText("Its failures are still recorded")).toBeHidden();
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await page.getByRole("button", { name: "Delete note" }).click();
  await expect(page.getByRole("region", { name: "Notes and history" })).not.toContainText("billing</b>");
});

test("markup in a log stays text", async ({ page, sample }) => {
  await visit(page, await incidentPage(sample, ({ controllers }) => controllers.includes("report")));
  await expect(page.getByRole("region", { name: "Why", exact: true })).toContainText(HOSTILE);
  await expect(page.locator("main img, main script")).toHaveCount(0);
  await expect(page).toHaveTitle(/· Retrace$/);
});

test("a resource's page gathers its incidents", async ({ page, sample }) => {
  await visit(page, await incidentPage(sample, isDenial));
  await page.getByRole("region", { name: "Affected resources" }).getByRole("link", { name: "shop/cart" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Storefront shop/cart");
  await expect(incidentLinks(page)).toHaveText([/storefront-operator/]);
});

test("a link to something unknown says so, with a 404", async ({ page, sample, expectedErrors }) => {
  expectedErrors.push(/status of 404/);
  for (const [path, heading] of [
    ["/incidents/0000000000", "Incident not found"],
    ["/snapshots/0000000000", "Snapshot not found"],
    ["/resource?cluster=files&resource=Pod/shop/nothing", "Resource not found"],
    ["/controller?cluster=gone&namespace=a&name=b", "Controller not found"],
    ["/nowhere", "Page not found"],
  ]) {
    expect(await visit(page, sample.url + path)).toBe(404);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(heading);
  }
});

test("a link to a failure opens at it, and one whose failure is gone says so", async ({ page, sample }) => {
  const incident = (await sample.incidents()).find(isDenial);
  const address = `${sample.url}/incidents/${incident.id}`;
  const { failures } = await (await fetch(`${sample.url}/api/v1/incidents/${incident.id}/failures`)).json();
  const { id, time } = failures.at(-1);
  const selected = page.getByRole("region", { name: "Selected failure" });

  await visit(page, `${address}?${new URLSearchParams({ failure: id, at: time })}`);
  await expect(selected.locator(`time[datetime="${time}"]`)).toBeInViewport();

  await visit(page, `${address}?${new URLSearchParams({ failure: "987654321", at: time })}`);
  await expect(page.getByText("The linked failure is not stored.")).toBeInViewport();
  await expect(selected).toBeHidden();
  await page.getByRole("button", { name: "Show the latest" }).click();
  await expect(selected).toBeVisible();
});

test("on a phone, evidence says which witness gave it, and a group keeps its count", async ({ page, sample }) => {
  await page.setViewportSize({ width: 375, height: 740 });
  await visit(page, await incidentPage(sample, ({ cause }) => cause === "forbidden"));
  await expect(page.getByRole("list", { name: "Failures" }).getByText("log", { exact: true }).first()).toBeVisible();
  await visit(page, `${sample.url}/?by=cause`);
  await expect(
    page
      .getByRole("button", { expanded: false })
      .getByText(/^\d+ failures?$/)
      .first(),
  ).toBeVisible();
});
