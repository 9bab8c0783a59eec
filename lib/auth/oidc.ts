import * as openid from "openid-client";
import { messageOf, RequestError } from "@/lib/model/errors";
import { HOUR, MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { proxiedFetch } from "@/lib/net/fetch";
import type { OidcConfig } from "./config";
import { groupsOf } from "./distributed-groups";
import { type Identity, identityFromClaims } from "./identity";

const TIMEOUT_SECONDS = 10;

/** What the browser keeps between leaving for the provider and coming back. */
export interface Attempt {
  state: string;
  nonce: string;
  verifier: string;
}

export interface Grant {
  identity: Identity;
  subject: string;
  refreshToken?: string;
  /** When the provider's word runs out, and it should be asked again. */
  renewAt: Millis;
}

type Tokens = openid.TokenEndpointResponse & openid.TokenEndpointResponseHelpers;

/** The OpenID provider. It is first contacted when someone signs in, so that its outage never stops collection. */
export class Provider {
  private discovered: Promise<openid.Configuration> | undefined;

  constructor(
    private readonly config: OidcConfig,
    private readonly redirectUri: string,
  ) {}

  async begin(): Promise<{ url: string; attempt: Attempt }> {
    const client = await this.client();
    const attempt = {
      state: openid.randomState(),
      nonce: openid.randomNonce(),
      verifier: openid.randomPKCECodeVerifier(),
    };
    const url = openid.buildAuthorizationUrl(client, {
      redirect_uri: this.redirectUri,
      scope: this.scopes(client.serverMetadata().scopes_supported).join(" "),
      state: attempt.state,
      nonce: attempt.nonce,
      code_challenge: await openid.calculatePKCECodeChallenge(attempt.verifier),
      code_challenge_method: "S256",
    });
    return { url: url.href, attempt };
  }

  /** `search` is the query that the provider sent the browser back with. */
  async finish(search: string, { state, nonce, verifier }: Attempt): Promise<Grant> {
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const tokens = await openid
      .authorizationCodeGrant(await this.client(), new URL(this.redirectUri + search), checks)
      .catch((error) => {
        throw new RequestError("forbidden", `The provider did not sign you in: ${reasonOf(error)}.`);
      });
    return this.grantOf(tokens);
  }

  /** Null when the provider has ended the grant. Rejects when it could not be asked. */
  async renew(grant: Grant, refreshToken: string): Promise<Grant | null> {
    const client = await this.client();
    try {
      const renewed = await this.grantOf(await openid.refreshTokenGrant(client, refreshToken), grant);
      return renewed.subject === grant.subject ? renewed : null;
    } catch (error) {
      const isRefusal = error instanceof openid.ResponseBodyError && error.status < 500 && error.status !== 429;
      if (isRefusal || error instanceof RequestError) return null;
      throw error;
    }
  }

  /** Where the provider offers it. The token's only copy is deleted anyway. */
  async revoke(refreshToken: string): Promise<void> {
    await this.client()
      .then((client) => openid.tokenRevocation(client, refreshToken))
      .catch(() => {});
  }

  /** A refresh need not bring a new ID token, nor a new refresh token. */
  private async grantOf(tokens: Tokens, earlier?: Grant): Promise<Grant> {
    const claims = tokens.claims();
    const lifetime = claims ? claims.exp - claims.iat : (tokens.expires_in ?? HOUR / SECOND);
    const terms = {
      subject: claims?.sub ?? earlier?.subject ?? "",
      refreshToken: tokens.refresh_token ?? earlier?.refreshToken,
      renewAt: Date.now() + Math.round(lifetime * SECOND),
    };
    if (earlier && !claims) return { ...terms, identity: earlier.identity };
    try {
      return { ...terms, identity: await this.identityOf(claims ?? {}, tokens.access_token) };
    } catch (error) {
      if (!earlier || !(error instanceof RequestError) || error.code !== "unavailable") throw error;
      // An outage signs nobody out, and the refresh token that was just issued must not be lost.
      return { ...terms, identity: earlier.identity, renewAt: Date.now() + MINUTE };
    }
  }

  private async identityOf(claims: Record<string, unknown>, accessToken: string): Promise<Identity> {
    const { groupsClaim: claim, clientId } = this.config;
    if (!claim) return identityFromClaims(claims, this.config);
    const groups = await groupsOf(claims, {
      claim,
      clientId,
      accessToken,
      provider: (await this.client()).serverMetadata(),
      discover: async (issuer) => (await this.discover(issuer.href)).serverMetadata(),
    });
    return identityFromClaims({ ...claims, [claim]: groups }, this.config);
  }

  private scopes(offered: string[] = ["email", "profile"]): string[] {
    const wanted = ["email", "profile", "offline_access", ...(this.config.groupsClaim ? ["groups"] : [])];
    return [...new Set(["openid", ...(this.config.scopes ?? wanted.filter((scope) => offered.includes(scope)))])];
  }

  private client(): Promise<openid.Configuration> {
    this.discovered ??= this.discover(this.config.issuerUrl).catch((error) => {
      this.discovered = undefined;
      throw error;
    });
    return this.discovered;
  }

  private discover(issuerUrl: string): Promise<openid.Configuration> {
    const { clientId, clientSecret } = this.config;
    const issuer = new URL(issuerUrl);
    const execute = [
      openid.enableNonRepudiationChecks,
      // Plain HTTP is allowed only on loopback.
      ...(issuer.protocol === "http:" ? [openid.allowInsecureRequests] : []),
    ];
    const options = { execute, timeout: TIMEOUT_SECONDS, [openid.customFetch]: proxiedFetch as openid.CustomFetch };
    return openid.discovery(issuer, clientId, undefined, authenticationWith(clientSecret), options).catch((error) => {
      throw new RequestError("unavailable", `The sign-in provider ${issuerUrl} cannot be used: ${reasonOf(error)}.`);
    });
  }
}

/** Basic is the standard's default, and the one method that every provider is meant to have. */
function authenticationWith(secret: string | undefined): openid.ClientAuth {
  if (!secret) return openid.None();
  return (server, client, body, headers) => {
    const hasBasic = server.token_endpoint_auth_methods_supported?.includes("client_secret_basic") ?? true;
    if (!hasBasic) return openid.ClientSecretPost(secret)(server, client, body, headers);
    // The library also escapes `-`, `.`, `_` and `~`. Google does not decode them, and all its client ids hold some.
    headers.set("authorization", `Basic ${btoa([client.client_id, secret].map(encodeURIComponent).join(":"))}`);
  };
}

function reasonOf(error: unknown): string {
  if (error instanceof openid.ResponseBodyError || error instanceof openid.AuthorizationResponseError) {
    return error.error_description ?? error.error;
  }
  if (error instanceof openid.WWWAuthenticateChallengeError) return "it refused the client id or secret";
  return messageOf(error instanceof Error && error.cause instanceof Error ? error.cause : error);
}
