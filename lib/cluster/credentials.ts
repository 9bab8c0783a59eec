import { X509Certificate } from "node:crypto";
import { existsSync } from "node:fs";
import type { OutgoingHttpHeaders } from "node:http";
import { decodeJwt } from "jose/jwt/decode";
import { UserError } from "@/lib/model/errors";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { toHeader } from "@/lib/net/headers";
import { renewedToken, storedToken } from "./auth-provider";
import { type Issued, runExecPlugin } from "./exec-plugin";
import { currentUserOf, type Target } from "./kubeconfig";
import { readConfigured, readPem, type User } from "./kubeconfig-file";

/** Token and certificate files are rotated in place. */
const FILE_LIFETIME = MINUTE;
const RENEW_AHEAD = 10 * SECOND;
/** However many requests are refused, a plugin runs no more often than this. */
const PLUGIN_PAUSE = 5 * SECOND;

export interface Credential {
  headers: OutgoingHttpHeaders;
  cert?: string;
  key?: string;
  /** Where the token or certificate says so. */
  expiresAt?: Millis;
}

/** One target's credential, loaded once for all the requests that wait for it. */
export class Credentials {
  private user: User;
  private loading?: Promise<Credential>;
  private loaded?: Credential;
  private loadedAt: Millis = 0;
  private staleAt: Millis = 0;

  constructor(
    private readonly target: Target,
    private readonly closing: AbortSignal,
  ) {
    this.user = target.user;
  }

  get(): Promise<Credential> {
    if (!this.loading || Date.now() >= this.staleAt) this.loading = this.load();
    return this.loading;
  }

  /** The server answered 401 to this credential. */
  refuse(credential: Credential): void {
    if (credential === this.loaded) this.staleAt = this.loadedAt + this.pause;
  }

  private get pause(): number {
    return this.user.exec || this.user["auth-provider"] ? PLUGIN_PAUSE : 0;
  }

  private async load(): Promise<Credential> {
    if (this.loading) this.user = currentUserOf(this.target);
    this.loaded = undefined;
    this.staleAt = Number.POSITIVE_INFINITY;
    try {
      const issued = await issue(this.user, this.target, this.closing);
      const { token, cert, key } = issued;
      this.loadedAt = Date.now();
      const renewAt = this.user.exec
        ? (issued.expiresAt ?? Number.POSITIVE_INFINITY) - RENEW_AHEAD
        : this.loadedAt + FILE_LIFETIME;
      this.staleAt = Math.max(renewAt, this.loadedAt + this.pause);
      this.loaded = {
        headers: headersFor(this.user, token),
        cert,
        key,
        expiresAt: issued.expiresAt ?? expiryOf(issued),
      };
      return this.loaded;
    } catch (error) {
      this.staleAt = Date.now() + this.pause;
      throw error;
    }
  }
}

async function issue(user: User, target: Target, signal: AbortSignal): Promise<Issued> {
  const cert = readPem(user["client-certificate-data"], user["client-certificate"], "client certificate");
  const key = readPem(user["client-key-data"], user["client-key"], "client key");
  const token = tokenOf(user)?.trim();
  if (token) return { token, cert, key };
  if (user.exec && !cert && !user.username) return runExecPlugin(user.exec, target.cluster, { signal });
  const provider = user["auth-provider"];
  if (!provider) return { cert, key };
  let stored = storedToken(user);
  const isSpent = !stored || (expiryOf({ token: stored }) ?? Number.POSITIVE_INFINITY) < Date.now() + RENEW_AHEAD;
  if (isSpent && provider.config?.["refresh-token"]) stored = await renewedToken(target, signal);
  if (stored) return { token: stored, cert, key };
  throw new UserError(
    `The auth-provider "${provider.name}" of "${target.name}" holds no token; run kubectl once to sign in, or switch to an exec plugin.`,
  );
}

/** The file comes first, and a token beside it stands in while the file is missing or empty. */
function tokenOf({ token, tokenFile }: User): string | null | undefined {
  if (!tokenFile || (token && !existsSync(tokenFile))) return token;
  return readConfigured(tokenFile, "token file").toString().trim() || token;
}

function headersFor(user: User, token: string | undefined): OutgoingHttpHeaders {
  const headers: OutgoingHttpHeaders = {};
  if (token) headers.authorization = `Bearer ${token}`;
  else if (user.username)
    headers.authorization = `Basic ${Buffer.from(`${user.username}:${user.password ?? ""}`).toString("base64")}`;
  if (user.as) headers["impersonate-user"] = toHeader(user.as);
  if (user["as-uid"]) headers["impersonate-uid"] = toHeader(user["as-uid"]);
  if (user["as-groups"]?.length) headers["impersonate-group"] = user["as-groups"].map(toHeader);
  for (const [name, values] of Object.entries(user["as-user-extra"] ?? {}))
    headers[`impersonate-extra-${encodeURIComponent(name)}`] = values.map(toHeader);
  return headers;
}

function expiryOf({ token, cert }: Issued): Millis | undefined {
  try {
    if (token) return (decodeJwt(token).exp ?? 0) * SECOND || undefined;
    return cert ? Date.parse(new X509Certificate(cert).validTo) : undefined;
  } catch {
    // An opaque token does not say when it expires.
    return undefined;
  }
}
