import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

export const CLIENT = { id: "retrace", secret: "a secret: with+odd/characters" };

/** Signed ID tokens last this long, in seconds. */
const TOKEN_LIFETIME = 2;

// The library's own pages load a font from the internet.
const FORM = `<!doctype html><html lang="en"><title>Provider</title>
<form method="post"><label>Account <input name="account"></label><button>Continue</button></form></html>`;

/** A real OpenID provider that demands PKCE and rotates refresh tokens. `accounts` maps names to groups, and can be edited. */
export async function startIdentityProvider(redirectUri: string, accounts: Map<string, string[]>) {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: CLIENT.id,
        client_secret: CLIENT.secret,
        redirect_uris: [redirectUri],
        grant_types: ["authorization_code", "refresh_token"],
      },
    ],
    jwks: { keys: [key] },
    cookies: { keys: ["test"] },
    claims: { email: ["email"], profile: ["preferred_username"], groups: ["groups"] },
    conformIdTokenClaims: false,
    features: { devInteractions: { enabled: false }, revocation: { enabled: true } },
    pkce: { required: () => true },
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    ttl: {
      IdToken: TOKEN_LIFETIME,
      AccessToken: TOKEN_LIFETIME,
      RefreshToken: 600,
      Grant: 600,
      Interaction: 600,
      Session: 600,
    },
    findAccount: (_, name) =>
      accounts.has(name)
        ? {
            accountId: name,
            claims: () => ({
              sub: name,
              preferred_username: name,
              email: `${name}@example.com`,
              groups: accounts.get(name),
            }),
          }
        : undefined,
  });

  const counts = { refreshes: 0, refusals: 0 };
  provider.on("grant.success", ({ oidc }) => (counts.refreshes += Number(oidc.params.grant_type === "refresh_token")));
  provider.on("grant.error", () => (counts.refusals += 1));
  const handle = provider.callback();
  let beforeRevoking: (() => Promise<unknown>) | undefined;
  server.on("request", async (request, response) => {
    if (request.url === "/token/revocation") await beforeRevoking?.();
    if (!request.url?.startsWith("/interaction/")) return handle(request, response);
    if (request.method === "GET") return response.writeHead(200, { "content-type": "text/html" }).end(FORM);
    const accountId = new URLSearchParams(await text(request)).get("account");
    const grant = new provider.Grant({ accountId, clientId: CLIENT.id });
    grant.addOIDCScope((await provider.interactionDetails(request, response)).params.scope);
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });
  return {
    issuer,
    counts,
    /** Runs a step in the middle of the next sign-out, when the session is gone and the browser still waits. */
    duringSignOut(step: () => Promise<unknown>) {
      beforeRevoking = () => {
        beforeRevoking = undefined;
        return step();
      };
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
