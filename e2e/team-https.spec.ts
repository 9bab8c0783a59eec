/** A team's server as it is deployed: behind a proxy that ends TLS, with sign-in at a real OpenID provider. */
import { type Browser, expect, type Page, test } from "@playwright/test";
import { clipboardText, incidentLinks, visit } from "./support/dashboard";
import { CLIENT, startIdentityProvider } from "./support/identity-provider";
import { denial, reconcilerError } from "./support/log-lines";
import { type Retrace, startRetrace } from "./support/retrace";
import { startTlsProxy } from "./support/tls-proxy";

let proxy: Awaited<ReturnType<typeof startTlsProxy>>;
let provider: Awaited<ReturnType<typeof startIdentityProvider>>;
let retrace: Retrace;

test.beforeAll(async () => {
  proxy = await startTlsProxy();
  const accounts = new Map(["root", "alice", "bob"].map((name) => [name, []]));
  provider = await startIdentityProvider(`${proxy.url}/auth/callback`, accounts);
  const flags = [
    ...["--public-url", proxy.url, "--oidc-issuer-url", provider.issuer, "--oidc-client-id", CLIENT.id],
    ...["--oidc-username-claim", "preferred_username", "--oidc-username-prefix", "sso:", "--admin-user", "sso:root"],
  ];
  retrace = await startRetrace(flags, { env: { RETRACE_OIDC_CLIENT_SECRET: CLIENT.secret } });
  proxy.upstream.port = retrace.port;
});

test.afterAll(async () => {
  for (const server of [proxy, provider]) server?.close();
  await retrace?.stop();
});

async function signIn(browser: Browser, account: string, path = "/"): Promise<Page> {
  const context = await browser.newContext({
    ignoreHTTPSErrors: true,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const page = await context.newPage();
  await page.goto(proxy.url + path);
  await page.getByLabel("Account").fill(account);
  await page.getByRole("button", { name: "Continue" }).click();
  await expect(page.getByRole("status", { name: "Connection" })).toHaveAttribute("data-stream", "open");
  return page;
}

async function call(page: Page, method: string, path: string, data?: object | string) {
  const response = await page.request.fetch(`${proxy.url}/api/v1${path}`, { method, data });
  return { status: response.status(), ...(response.status() === 204 ? {} : await response.json()) };
}

for (const keepsHost of [true, false]) {
  test(`sign-in, writes and links work behind a proxy that ${keepsHost ? "keeps" : "rewrites"} the host`, async ({
    browser,
  }) => {
    proxy.upstream.keepsHost = keepsHost;
    const page = await signIn(browser, "root", "/import?from=link");
    expect(page.url()).toBe(`${proxy.url}/import?from=link`);
    const own = async () => (await page.context().cookies()).filter(({ name }) => name.includes("retrace-session"));
    expect(await own()).toMatchObject([
      { name: "__Host-retrace-session", secure: true, httpOnly: true, sameSite: "Lax" },
    ]);
    const headers = { cookie: `__Host-retrace-session=${(await own())[0].value}` };

    await page
      .getByRole("textbox", { name: "Text to import" })
      .fill(reconcilerError(denial("get", "pods", "shop", `${keepsHost}-host`)));
    await page.getByRole("button", { name: "Import text" }).click();
    await expect(page.getByRole("list", { name: "Imports" })).toContainText("by sso:root");
    await incidentLinks(page)
      .filter({ hasText: `${keepsHost}-host` })
      .click();
    await page.getByRole("button", { name: "Share" }).click();
    await page.getByRole("button", { name: "Copy link" }).click();
    expect(await clipboardText(page)).toBe(page.url());
    await page.keyboard.press("Escape");

    const atServer = async () => (await fetch(`${retrace.url}/api/v1/status`, { headers })).status;
    expect(await atServer()).toBe(200);
    await page.getByRole("button", { name: /^Settings/ }).click();
    await page.getByRole("button", { name: "Sign out" }).click();
    await expect(page).toHaveURL(`${proxy.url}/auth/signed-out`);
    expect([await own(), await atServer()]).toEqual([[], 401]);
    await page.context().close();
  });
}

test("what one person makes, another may read but not change, and never beyond their own access", async ({
  browser,
}) => {
  const [root, alice, bob] = [
    await signIn(browser, "root"),
    await signIn(browser, "alice"),
    await signIn(browser, "bob"),
  ];
  await call(root, "POST", "/demo");
  const [{ id }] = (await call(alice, "GET", "/incidents")).incidents;

  await test.step("a note is edited by its author alone, and deleted by them or an administrator", async () => {
    const note = await call(alice, "POST", `/incidents/${id}/notes`, { text: "Rolling back" });
    const offered = async (page: Page) => {
      await visit(page, `${proxy.url}/incidents/${id}`);
      return page.getByRole("listitem").filter({ hasText: "Rolling back" }).getByRole("button").allInnerTexts();
    };
    expect([await offered(alice), await offered(bob), await offered(root)]).toEqual([
      ["Edit", "Delete"],
      [],
      ["Delete"],
    ]);
    const edit = (page: Page) => call(page, "PATCH", `/notes/${note.id}`, { text: "Rolled back" });
    expect([await edit(bob), await edit(root)]).toMatchObject([{ status: 403 }, { status: 403 }]);
    expect(await call(bob, "DELETE", `/notes/${note.id}`)).toMatchObject({ status: 403 });
    expect(await edit(alice)).toMatchObject({ status: 200, by: "sso:alice", edited: true });
    await expect(bob.getByRole("region", { name: "Notes and history" })).toContainText("Rolled back");
    expect(await call(root, "DELETE", `/notes/${note.id}`)).toMatchObject({ status: 204 });
  });

  await test.step("a snapshot of an import is not listed, opened or revoked by someone who may not see imports", async () => {
    const { incidentIds } = await call(
      root,
      "POST",
      "/imports?name=private.log",
      reconcilerError(denial("get", "nodes")),
    );
    const hidden = await call(root, "POST", `/incidents/${incidentIds[0]}/snapshots`, {});
    const [hers, his] = await Promise.all(
      [alice, bob].map((page) => call(page, "POST", `/incidents/${id}/snapshots`, {})),
    );
    const listed = async (page: Page) => (await call(page, "GET", "/snapshots")).snapshots.map(({ id }) => id).sort();
    expect(await listed(root)).toEqual([hidden.id, hers.id, his.id].sort());
    expect(await listed(bob)).toEqual([hers.id, his.id].sort());
    for (const method of ["GET", "DELETE"]) {
      expect(await call(bob, method, `/snapshots/${hidden.id}`)).toMatchObject({ status: 404 });
    }
    expect(await call(bob, "GET", "/imports")).toMatchObject({ imports: [] });
    expect(await visit(bob, `${proxy.url}/snapshots/${hers.id}`)).toBe(200);
    expect(await visit(root, `${proxy.url}/snapshots/${hidden.id}`)).toBe(200);
  });
  await Promise.all([root, alice, bob].map((page) => page.context().close()));
});
