import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { expect, onTestFinished, test, vi } from "vitest";
import { startHttpProxy } from "@/e2e/support/forward-proxy";
import { Provider } from "./oidc";

const [keys, strangerKeys] = await Promise.all([generateKeyPair("RS256"), generateKeyPair("RS256")]);
const CLIENT = { clientId: "123-abc.apps.example.com", clientSecret: "GOC-a_b~c.d" };

/** A provider with the habits of the hosted ones, which cannot be run here. Like Google, it decodes no credentials. */
async function standIn({ metadata = () => ({}), claims = () => ({}), routes = {}, name = "127.0.0.1" } = {}) {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const host = `${name}:${server.address().port}`;
  const issuer = `http://${host}`;
  const sign = (payload, key = keys.privateKey) =>
    new SignJWT({ iss: issuer, aud: CLIENT.clientId, sub: "ana", ...payload })
      .setProtectedHeader({ alg: "RS256" })
      .setIssuedAt()
      .setExpirationTime("1h")
      .sign(key);
  let nonce: string;
  let issued = 0;
  const own = {
    "/.well-known/openid-configuration": () => ({
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      jwks_uri: `${issuer}/keys`,
      token_endpoint_auth_methods_supported: ["client_secret_post", "client_secret_basic"],
      ...metadata(host),
    }),
    "/keys": async () => ({ keys: [await exportJWK(keys.publicKey)] }),
    "/token": async ({ authorization }) => {
      if (authorization !== `Basic ${btoa(`${CLIENT.clientId}:${CLIENT.clientSecret}`)}`) return 401;
      const id_token = await sign({ nonce, ...claims(issuer) });
      return { token_type: "Bearer", access_token: "access", refresh_token: `refresh-${++issued}`, id_token };
    },
  };
  server.on("request", async (request, response) => {
    const { url, headers } = request;
    const answer = await (own[url] ?? routes[url])({ ...headers, body: await text(request), sign });
    response.writeHead(typeof answer === "number" ? answer : 200, { "content-type": "application/json" });
    response.end(typeof answer === "string" ? answer : JSON.stringify(answer));
  });
  const naming = { usernameClaim: "sub", usernamePrefix: "-", groupsClaim: "groups", groupsPrefix: "" };
  const provider = new Provider({ issuerUrl: issuer, ...CLIENT, ...naming }, "http://127.0.0.1/auth/callback");
  return {
    provider,
    async signIn() {
      const { attempt } = await provider.begin();
      nonce = attempt.nonce;
      return provider.finish(`?code=c&state=${attempt.state}`, attempt);
    },
  };
}

const pointingTo = (source) => ({ _claim_names: { groups: "src1" }, _claim_sources: { src1: source } });
const groupsIn = (grant) => grant.identity.groups.slice(0, -1);

test("a client id and secret with - . _ and ~ reach the provider as they are", async () => {
  const { signIn } = await standIn({ claims: () => ({ groups: ["ops"] }) });
  expect((await signIn()).identity).toEqual({ name: "ana", groups: ["ops", "system:authenticated"] });
});

test("the provider is reached through the environment's proxy", async () => {
  const proxy = await startHttpProxy();
  onTestFinished(proxy.close);
  onTestFinished(() => vi.unstubAllEnvs());
  for (const [name, value] of Object.entries({ HTTP_PROXY: proxy.url, NO_PROXY: "other.test" }))
    vi.stubEnv(name, value);
  const { signIn } = await standIn({ name: "sso.corp.test" });
  expect((await signIn()).identity.name).toBe("ana");
  expect(proxy.asked).toHaveLength(3);
});

function distributed(answer, source = {}) {
  return standIn({
    claims: (issuer) => pointingTo({ endpoint: `${issuer}/groups`, access_token: "for-groups", ...source }),
    routes: { "/groups": ({ authorization, sign }) => (authorization === "Bearer for-groups" ? answer(sign) : 401) },
  });
}

test("groups that the token only points to are fetched and verified", async () => {
  const { signIn } = await distributed((sign) => sign({ groups: ["ops", "system:masters"] }));
  expect(groupsIn(await signIn())).toEqual(["ops"]);
});

test.each([
  ["are signed by another key", (sign) => sign({ groups: ["ops"] }, strangerKeys.privateKey), {}, /signature/],
  ["are for another client", (sign) => sign({ groups: ["ops"], aud: "other" }), {}, /"aud"/],
  ["are missing from the answer", (sign) => sign({}), {}, /no "groups" claim/],
  ["are refused", () => "", { access_token: "stale" }, /answered HTTP 401/],
  ["have no address", () => "", { endpoint: undefined }, /gives no address/],
  ["would travel in the clear", () => "", { endpoint: "http://groups.corp.test" }, /not an https one/],
])("groups that %s fail the sign-in, with the reason", async (_name, answer, source, reason) => {
  await expect((await distributed(answer, source)).signIn()).rejects.toThrow(reason);
});

test("past Entra's 200 groups, its directory is asked, and an outage of that signs nobody out", async () => {
  const many = Array.from({ length: 250 }, (_, index) => `group-${index}`);
  let answer = { value: many };
  const { provider, signIn } = await standIn({
    metadata: (host) => ({ msgraph_host: host }),
    claims: (issuer) => pointingTo({ endpoint: `${issuer}/users/ana/getMemberObjects` }),
    routes: {
      "/v1.0/me/getMemberGroups": ({ authorization, body }) =>
        authorization === "Bearer access" && JSON.parse(body).securityEnabledOnly ? answer : 400,
    },
  });
  const grant = await signIn();
  expect(groupsIn(grant)).toEqual(many);

  answer = 503;
  expect(await provider.renew(grant, "refresh-1")).toMatchObject({
    identity: grant.identity,
    refreshToken: "refresh-2",
  });
  answer = { value: ["ops"] };
  expect(groupsIn(await provider.renew(grant, "refresh-2"))).toEqual(["ops"]);
  answer = 403;
  expect(await provider.renew(grant, "refresh-3")).toBeNull();
  await expect(signIn()).rejects.toThrow(/HTTP 403; the client needs the permission User\.Read/);
});
