import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { Hono } from "hono";
import { expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "@/e2e/support/free-port";
import { CLIENT, startIdentityProvider } from "@/e2e/support/identity-provider";
import { findProgram } from "@/e2e/support/programs";
import { listen } from "@/lib/server/http";
import { createProxyReader } from "./proxy";

const program = findProgram("oauth2-proxy");

/** Follows redirects with its cookies, as a browser does, and fills in the provider's form. */
function browserOf(account) {
  const cookies = new Map();
  return async function visit(url, headers = {}, body = undefined) {
    const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
    const options = { method: body ? "POST" : "GET", headers: { cookie, ...headers }, maxHeaderSize: 2 ** 20 };
    const [response] = await once(request(url, options).end(body), "response");
    for (const set of response.headers["set-cookie"] ?? []) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(set);
      if (value) cookies.set(name, value);
      else cookies.delete(name);
    }
    const page = await text(response);
    if (response.headers.location) return visit(new URL(response.headers.location, url), headers);
    return page.includes("<form") && !body ? visit(url, headers, `account=${account}`) : page;
  };
}

test("behind oauth2-proxy, a person has their email and all their LDAP groups, whatever they send", async (context) => {
  context.skip(!program.path, program.skipReason);
  const groups = Array.from(
    { length: 250 },
    (_, n) => `CN=Team ${n}\\, Platform,OU=Security Groups,DC=corp,DC=example,DC=com`,
  );
  const address = `127.0.0.1:${await freePort()}`;
  const callback = `http://${address}/oauth2/callback`;
  const provider = await startIdentityProvider(callback, new Map([["ana", [...groups, "ops"]]]));
  onTestFinished(provider.close);

  const trust = { peers: ["127.0.0.1"], groupsHeader: "X-Forwarded-Groups", usernamePrefix: "", groupsPrefix: "" };
  const readers = ["X-Forwarded-User", "X-Forwarded-Email"].map((usernameHeader) =>
    createProxyReader({ ...trust, usernameHeader }),
  );
  const retrace = await listen({ host: "127.0.0.1", port: 0, publicUrl: `http://${address}` });
  onTestFinished(retrace.close);
  retrace.serve(new Hono(), async (incoming, response) => {
    response.end(JSON.stringify(readers.map((read) => read(incoming))));
  });

  const flags = {
    provider: "oidc",
    "oidc-issuer-url": provider.issuer,
    "client-id": CLIENT.id,
    "client-secret": CLIENT.secret,
    "code-challenge-method": "S256",
    scope: "openid email groups",
    "email-domain": "*",
    "cookie-secret": randomBytes(16).toString("hex"),
    "cookie-secure": false,
    "skip-provider-button": true,
    "http-address": address,
    "redirect-url": callback,
    upstream: `http://127.0.0.1:${retrace.port}/`,
  };
  const proxy = spawn(
    program.path,
    Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
    { stdio: "ignore" },
  );
  onTestFinished(() => void proxy.kill());
  await vi.waitFor(() => fetch(`http://${address}/ping`), 30_000);

  const claimed = { "x-forwarded-email": "root@example.com", "x-forwarded-groups": "admins" };
  const [byDefault, byEmail] = JSON.parse(await browserOf("ana")(`http://${address}/`, claimed));
  expect(byDefault.name).toBe("ana");
  expect(byEmail).toEqual({ name: "ana@example.com", groups: [...groups, "ops", "system:authenticated"] });
});
