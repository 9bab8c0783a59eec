import { createHmac, randomBytes } from "node:crypto";
import { EncryptJWT, jwtDecrypt } from "jose";
import { SECOND } from "@/lib/model/time";
import type { Sql } from "@/lib/storage/schema";
import { deleteSession, insertSession, postponeRenewal, readSession, updateSession } from "@/lib/storage/sessions";
import type { Identity } from "./identity";
import type { Grant, Provider } from "./oidc";

/** Longer than a request to the provider can take. */
const RENEWAL_RETRY = 30 * SECOND;

/**
 * A row's id and the key to its body both derive from the browser's cookie, which is stored nowhere. So replicas need
 * no shared secret, and a copy of the database holds neither a session nor a refresh token that can be used.
 */
function derive(cookie: string, purpose: "id" | "key"): Buffer {
  return createHmac("sha256", cookie).update(purpose).digest();
}

function idOf(cookie: string): string {
  return derive(cookie, "id").toString("hex");
}

function seal(cookie: string, grant: Grant): Promise<string> {
  return new EncryptJWT({ grant }).setProtectedHeader({ alg: "dir", enc: "A256GCM" }).encrypt(derive(cookie, "key"));
}

async function unseal(cookie: string, body: string): Promise<Grant> {
  return (await jwtDecrypt<{ grant: Grant }>(body, derive(cookie, "key"))).payload.grant;
}

export class Sessions {
  constructor(
    private readonly sql: Sql,
    private readonly provider: Pick<Provider, "renew" | "revoke">,
    readonly lifetime: number,
  ) {}

  /** Returns the cookie's value. */
  async open(grant: Grant): Promise<string> {
    const cookie = randomBytes(32).toString("base64url");
    const now = Date.now();
    const times = { expires_at: Math.round(now + this.lifetime), renew_at: grant.renewAt };
    await insertSession(this.sql, { id: idOf(cookie), ...times, body: await seal(cookie, grant) }, now);
    return cookie;
  }

  /** A session outlives its ID token: with a refresh token while the provider agrees, and else for its lifetime. */
  async identify(cookie: string): Promise<Identity | undefined> {
    const now = Date.now();
    const session = await readSession(this.sql, idOf(cookie), now);
    if (!session) return undefined;
    const grant = await unseal(cookie, session.body);
    if (!grant.refreshToken || now < session.renew_at) return grant.identity;
    // Providers end a grant whose refresh token is used twice, so of all requests on all replicas only one renews.
    if (!(await postponeRenewal(this.sql, session, now + RENEWAL_RETRY))) return grant.identity;

    const renewed = await this.provider.renew(grant, grant.refreshToken).catch(() => undefined);
    // An outage of the provider signs nobody out.
    if (renewed === undefined) return grant.identity;
    if (renewed === null) await deleteSession(this.sql, session.id);
    else await updateSession(this.sql, session.id, { renew_at: renewed.renewAt, body: await seal(cookie, renewed) });
    return renewed?.identity;
  }

  async close(cookie: string): Promise<void> {
    const body = await deleteSession(this.sql, idOf(cookie));
    const refreshToken = body && (await unseal(cookie, body)).refreshToken;
    if (refreshToken) await this.provider.revoke(refreshToken);
  }
}
