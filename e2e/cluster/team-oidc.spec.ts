import { expect, type Page, type Route, test } from "@playwright/test";
import { freePort } from "../support/free-port";
import { CLIENT, startIdentityProvider } from "../support/identity-provider";
import { labSkipReason } from "../support/lab";
import { findPostgres, type Postgres, startPostgres } from "../support/postgres";
import { type Retrace, startRetrace } from "../support/retrace";
import { createTenants, type Tenants } from "../support/tenants";

const skipReason = labSkipReason() ?? findPostgres().skipReason;
test.skip(skipReason !== undefined, skipReason);
test.describe.configure({ mode: "serial" });

const accounts = new Map([
  ["alice", []],
  ["bob", ["shippers"]],
]);
let tenants: Tenants;
let postgres: Postgres;
let provider: Awaited<ReturnType<typeof startIdentityProvider>>;
/** Browsers go to the web replica. They share cookies between ports, as if a load balancer were in front of both. */
let web: Retrace;
let collector: Retrace;

test.beforeAll(async () => {
  test.setTimeout(240_000);
  const port = await freePort();
  const publicUrl = `http://127.0.0.1:${port}`;
  [tenants, postgres, provider] = await Promise.all([
    createTenants(),
    startPostgres(findPostgres().path as string),
    startIdentityProvider(`${publicUrl}/auth/callback`, accounts),
  ]);
  const flags = [
    ...[
      ...tenants.flags,
      "--public-url",
      publicUrl,
      "--oidc-issuer-url",
      provider.issuer,
      "--oidc-client-id",
      CLIENT.id,
    ],
    ...["--oidc-username-claim", "preferred_username", "--oidc-username-prefix", "sso:"],
    ...["--oidc-groups-claim", "groups", "--oidc-groups-prefix", "sso:"],
  ];
  const env = { RETRACE_DATABASE_URL: postgres.url, RETRACE_OIDC_CLIENT_SECRET: CLIENT.secret };
  [web, collector] = await Promise.all([
    startRetrace([...flags, "--no-collect"], { env, port }),
    startRetrace(flags, { env }),
  ]);
});

test.afterAll(async () => {
  await Promise.all([web?.stop(), collector?.stop(), tenants?.remove()]);
  provider?.close();
  await postgres?.stop();
});

async function signIn(page: Page, account: string, path: string) {
  await page.goto(web.url + path);
  await page.getByLabel("Account").fill(account);
  await page.getByRole("button", { name: "Continue" }).click();
  await expect(page.getByRole("button", { name: `Settings, signed in as sso:${account}` })).toBeVisible();
}

test("a link leads through the provider and back, and signing out ends the session on every replica", async ({
  page,
  request,
}) => {
  await signIn(page, "alice", "/?q=web");
  expect(page.url()).toBe(`${web.url}/?q=web`);
  await expect(page.getByText("alpha-web").first()).toBeVisible({ timeout: 90_000 });
  expect(await page.content()).not.toContain("bravo");

  const cookie = (await page.context().cookies()).find(({ name }) => name === "retrace-session");
  expect(cookie).toMatchObject({ httpOnly: true, sameSite: "Lax" });
  const headers = { cookie: `retrace-session=${cookie?.value}` };
  const atOtherReplica = async () => (await request.get(`${collector.url}/api/v1/status`, { headers })).status();
  expect(await atOtherReplica()).toBe(200);

  await page.getByRole("button", { name: /^Settings/ }).click();
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByRole("heading", { name: "You are signed out" })).toBeVisible();
  expect(await atOtherReplica()).toBe(401);
});

test("a sign-out is not undone by a request that it overtakes, or by another tab", async ({ page, context }) => {
  await signIn(page, "alice", "/");
  const otherTab = await context.newPage();
  await otherTab.goto(web.url);
  await expect(otherTab.getByText("alpha-web").first()).toBeVisible();
  const logins: string[] = [];
  context.on("request", (request) => request.url().includes("/auth/login") && logins.push(request.url()));

  const held: Route[] = [];
  await page.route(/\/api\/v1\/.*q=held/, (route) => held.push(route));
  await page.getByRole("searchbox").fill("held");
  await expect.poll(() => held.length).toBeGreaterThan(0);
  let refusals = 0;
  provider.duringSignOut(async () => {
    for (const route of held) {
      await route.continue();
      const response = await route.request().response();
      await response?.finished();
      refusals += Number(response?.status() === 401);
    }
  });
  await page.getByRole("button", { name: /^Settings/ }).click();
  await page.getByRole("button", { name: "Sign out" }).click();

  for (const tab of [page, otherTab]) {
    await expect(tab.getByRole("heading", { name: "You are signed out" })).toBeVisible();
  }
  expect(refusals).toBeGreaterThan(0);
  expect(logins).toEqual([]);
});

test("a session outlives its tokens, follows the provider's groups, and ends with the account", async ({ page }) => {
  await signIn(page, "bob", `/auth/login?next=${encodeURIComponent(`//${new URL(provider.issuer).host}/`)}`);
  expect(page.url()).toBe(`${web.url}/`);
  await expect(page.getByText("bravo-web").first()).toBeVisible({ timeout: 90_000 });

  // Both replicas are asked at once, and the provider would refuse a refresh token that was used twice.
  const before = { ...provider.counts };
  const askBoth = () =>
    Promise.all([web, collector, web, collector].map(({ url }) => page.request.get(`${url}/api/v1/incidents`)));
  const statuses = new Set<number>();
  await expect(async () => {
    for (const response of await askBoth()) statuses.add(response.status());
    expect(provider.counts.refreshes).toBeGreaterThanOrEqual(before.refreshes + 2);
  }).toPass({ timeout: 60_000, intervals: [100] });
  expect({ statuses, refusals: provider.counts.refusals }).toEqual({
    statuses: new Set([200]),
    refusals: before.refusals,
  });

  const list = () => page.request.get(`${web.url}/api/v1/incidents`);
  accounts.set("bob", []);
  await expect.poll(async () => (await (await list()).json()).incidents).toEqual([]);
  accounts.delete("bob");
  await expect.poll(async () => (await list()).status()).toBe(401);
});

test("a callback that this browser did not begin signs nobody in", async ({ page }) => {
  await page.goto(`${web.url}/auth/callback?code=made-up&state=made-up`);
  await expect(page.getByText("was not begun in this browser")).toBeVisible();

  const { location = "" } = (await page.request.get(`${web.url}/auth/login`, { maxRedirects: 0 })).headers();
  const state = new URL(location).searchParams.get("state") ?? "";
  const refusal = { state, iss: provider.issuer, error: "access_denied", error_description: "<b>not today</b>" };
  await page.goto(`${web.url}/auth/callback?${new URLSearchParams(refusal)}`);
  await expect(page.getByText("The provider did not sign you in: <b>not today</b>.")).toBeVisible();
  expect((await page.request.get(`${web.url}/api/v1/status`)).status()).toBe(401);
});
