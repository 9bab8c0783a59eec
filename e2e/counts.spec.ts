import { expect, type Page } from "@playwright/test";
import { dragAcross, importText, incidentLinks, test, visit } from "./support/dashboard";
import { denial, failedAttempt, START } from "./support/sample-log";

const chart = (page: Page) => page.getByRole("img", { name: /stacked by cause/ });
const sumOf = (texts: string[], pattern: RegExp): number =>
  texts.reduce((total, text) => total + Number(pattern.exec(text)?.[1]), 0);

async function charted(page: Page): Promise<number> {
  return Number.parseInt((await chart(page).getAttribute("aria-label")) ?? "", 10);
}

async function inRows(page: Page): Promise<number> {
  const counts = page.getByRole("list", { name: "Incidents" }).getByTitle(/^\d+ failures?(?:$| in this view)/);
  return sumOf(await counts.allTextContents(), /^(\d+)×/);
}

async function expectOneTotal(page: Page): Promise<number> {
  const groupBy = (name: string) => page.getByRole("group", { name: "Group by" }).getByRole("button", { name }).click();
  await expect.poll(async () => (await inRows(page)) - (await charted(page))).toBe(0);
  for (const grouping of ["Cause", "Resource", "Controller"]) {
    await groupBy(grouping);
    const groups = page.getByRole("button", { name: /\d+ incidents?\s*\d+ failure/ });
    const inGroups = async () => {
      const texts = await groups.allInnerTexts();
      const sharing = texts.filter((text) => text.includes("shared"));
      // The demo's operator has one name in its log and another in its events, so what is shared is in two groups.
      return sumOf(texts, /(\d+) failure/) - sumOf(sharing, /(\d+) shared/) / 2;
    };
    await expect.poll(async () => (await inGroups()) - (await charted(page)), grouping).toBe(0);
  }
  await groupBy("None");
  return charted(page);
}

test("the demo's chart, rows and groups have one total, whatever the filter and range", async ({ page, demo }) => {
  await visit(page, demo.url);
  const whole = await expectOneTotal(page);
  await dragAcross(chart(page), 0.13, 0.57);
  await expect.poll(() => charted(page)).toBeLessThan(whole);
  expect(await expectOneTotal(page)).toBeGreaterThan(0);

  await visit(page, `${demo.url}/?q=quota&namespace=analytics`);
  const ofQuota = await charted(page);
  await dragAcross(chart(page), 0.01, 0.5);
  await expect.poll(() => charted(page)).toBeLessThan(ofQuota);
  expect(await expectOneTotal(page)).toBeGreaterThan(0);

  await visit(page, `${demo.url}/?by=controller`);
  await page.getByRole("button", { name: /job-controller\s*1 incident\s*7 failures/ }).click();
  await expect(page.getByTitle("7 failures in this view, of 51")).toBeVisible();
});

test("a drag on a culprit's page leads to its incident, and a cluster keeps its name", async ({ page, demo }) => {
  const [{ cluster, culprit, title, count }] = await demo.incidents("cause=quota-exceeded");
  await visit(page, `${demo.url}/resource?resource=${culprit.type}/${culprit.namespace}/${culprit.name}`);
  expect([await charted(page), await inRows(page)]).toEqual([count, count]);
  await dragAcross(chart(page), 0.01, 0.99);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Incidents");
  await expect(incidentLinks(page)).toHaveText([title]);

  await page.getByRole("searchbox").fill("nothing-like-this");
  await expect(page.getByText("No incident matches")).toBeVisible();
  await expect(page.getByRole("button", { name: `Remove the filter cluster ${cluster.name}` })).toBeVisible();
  await expect(page.getByRole("checkbox", { name: `${cluster.name} 0` })).toBeChecked();
});

const refusals = (controller: string, minutes: number[]): string =>
  minutes
    .map((minute) => failedAttempt({ minute, controller, object: "App shop/a", error: denial("app", "shop") }))
    .join("");

test("groups say what they share, and a count goes on under the pointer", async ({ page, blank }) => {
  await importText(blank, "a.log", refusals("loom", [0, 5]) + refusals("kiln", [10]));
  await visit(page, `${blank.url}/?by=controller`);
  await expect(page.getByRole("button", { name: /3 failures\s*3 shared/ })).toHaveCount(2);
  await expect(page.getByText("belongs to more than one controller")).toBeVisible();

  await visit(page, `${blank.url}/?from=${new Date(START + 60_000).toISOString()}`);
  await incidentLinks(page).hover();
  expect(await inRows(page)).toBe(2);
  await importText(blank, "b.log", refusals("loom", [15, 20]));
  await expect.poll(() => inRows(page)).toBe(4);
});

test("muted noise is in the muted fold", async ({ page, blank }) => {
  const conflicts = ["loom", "kiln", "mill"].map((controller) =>
    failedAttempt({
      minute: 0,
      controller,
      object: `App shop/${controller}`,
      error: `Operation cannot be fulfilled on apps.example.com "${controller}": the object has been modified; please apply your changes to the latest version and try again`,
    }),
  );
  await importText(blank, "a.log", conflicts.join(""));
  const [{ id, title }] = await blank.incidents();
  await page.request.put(`${blank.url}/api/v1/incidents/${id}/mute`, { data: {} });
  await visit(page, blank.url);
  await expect(page.getByRole("button", { name: "2 noise incidents" })).toBeVisible();
  await page.getByRole("button", { name: "1 muted incident" }).click();
  await expect(incidentLinks(page)).toHaveText([title]);
});
