import * as openid from "openid-client";
import { messageOf, RequestError } from "@/lib/model/errors";
import { HOUR, type Millis, SECOND } from "@/lib/model/time";
import type { OidcConfig } from "./config";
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
      const renewed = this.grantOf(await openid.refreshTokenGrant(client, refreshToken), grant);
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
  private grantOf(tokens: Tokens, earlier?: Grant): Grant {
    const claims = tokens.claims();
    const lifetime = claims ? claims.exp - claims.iat : (tokens.expires_in ?? HOUR / SECOND);
    return {
      identity: earlier && !claims ? earlier.identity : identityFromClaims(claims ?? {}, this.config),
      subject: claims?.sub ?? earlier?.subject ?? "",
      refreshToken: tokens.refresh_token ?? earlier?.refreshToken,
      renewAt: Date.now() + Math.round(lifetime * SECOND),
    };
  }

  private scopes(offered: string[] = ["email", "profile"]): string[] {
    const wanted = ["email", "profile", "offline_access", ...(this.config.groupsClaim ? ["groups"] : [])];
    return [...new Set(["openid", ...(this.config.scopes ?? wanted.filter((scope) => offered.includes(scope)))])];
  }

  private client(): Promise<openid.Configuration> {
    const { issuerUrl, clientId, clientSecret } = this.config;
    const issuer = new URL(issuerUrl);
    const execute = [
      openid.enableNonRepudiationChecks,
      // The flags allow plain HTTP only on loopback.
      ...(issuer.protocol === "http:" ? [openid.allowInsecureRequests] : []),
    ];
    this.discovered ??= openid
      .discovery(issuer, clientId, undefined, authenticationWith(clientSecret), { execute, timeout: TIMEOUT_SECONDS })
      .catch((error) => {
        this.discovered = undefined;
        throw new RequestError("unavailable", `The sign-in provider ${issuerUrl} cannot be used: ${reasonOf(error)}.`);
      });
    return this.discovered;
  }
}

/** Basic is the standard's default, and the one method that every provider is meant to have. */
function authenticationWith(secret: string | undefined): openid.ClientAuth {
  if (!secret) return openid.None();
  return (server, ...request) => {
    const hasBasic = server.token_endpoint_auth_methods_supported?.includes("client_secret_basic") ?? true;
    return (hasBasic ? openid.ClientSecretBasic : openid.ClientSecretPost)(secret)(server, ...request);
  };
}

function reasonOf(error: unknown): string {
  if (error instanceof openid.ResponseBodyError || error instanceof openid.AuthorizationResponseError) {
    return error.error_description ?? error.error;
  }
  if (error instanceof openid.WWWAuthenticateChallengeError) return "it refused the client id or secret";
  return messageOf(error instanceof Error && error.cause instanceof Error ? error.cause : error);
}
