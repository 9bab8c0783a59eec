import { createRemoteJWKSet, customFetch, decodeJwt, jwtVerify } from "jose";
import type { ServerMetadata } from "openid-client";
import { z } from "zod";
import { messageOf, RequestError } from "@/lib/model/errors";
import { isRecord } from "@/lib/model/json";
import { SECOND } from "@/lib/model/time";
import { proxiedFetch, whyUnreachable } from "@/lib/net/fetch";
import { isPrivateAddress } from "./config";

const TIMEOUT = 5 * SECOND;

const sourceSchema = z.object({
  endpoint: z.string(),
  access_token: z.string().optional(),
});

interface Lookup {
  /** The name of the claim with the groups. */
  claim: string;
  clientId: string;
  accessToken: string;
  provider: ServerMetadata;
  discover(issuer: URL): Promise<ServerMetadata>;
}

/**
 * The groups that an ID token holds or, where they are too many, points to (OpenID Connect Core 5.6.2). As at the
 * API server, groups that cannot be read fail the sign-in: going on with none would look like an empty cluster.
 */
export async function groupsOf(claims: Record<string, unknown>, lookup: Lookup): Promise<unknown> {
  const { claim, provider } = lookup;
  const { _claim_names: names, _claim_sources: sources } = claims;
  if (claim in claims || !isRecord(names) || typeof names[claim] !== "string") return claims[claim];
  const source = sourceSchema.safeParse(isRecord(sources) && sources[names[claim]]).data;
  if (!source) throw unreadable("forbidden", "it gives no address for them");
  // Entra ID points to a retired API, and gives no token for it. Its metadata names the successor.
  if (!source.access_token && typeof provider.msgraph_host === "string")
    return fromDirectory(new URL(`${new URL(provider.issuer).protocol}//${provider.msgraph_host}`), lookup);
  return fromSignedClaims(await ask(source.endpoint, source.access_token), lookup);
}

async function fromSignedClaims(jwt: string, { claim, clientId, discover }: Lookup): Promise<unknown> {
  try {
    const issuer = decodeJwt(jwt).iss ?? "";
    if (!isPrivateAddress(issuer)) throw new Error("their issuer is not an https address");
    const keys = createRemoteJWKSet(new URL((await discover(new URL(issuer))).jwks_uri ?? ""), {
      [customFetch]: proxiedFetch,
    });
    const { payload } = await jwtVerify(jwt.trim(), keys, { issuer, audience: clientId });
    if (!(claim in payload)) throw new Error(`the answer has no "${claim}" claim`);
    return payload[claim];
  } catch (error) {
    throw error instanceof RequestError ? error : unreadable("forbidden", messageOf(error));
  }
}

/** Security groups only, which is the least that a token would have listed. */
async function fromDirectory(graph: URL, { accessToken }: Lookup): Promise<unknown> {
  const url = new URL("/v1.0/me/getMemberGroups", graph).href;
  const advice = "; the client needs the permission User.Read";
  const answer = await ask(url, accessToken, { body: JSON.stringify({ securityEnabledOnly: true }), advice });
  try {
    return z.object({ value: z.array(z.string()) }).parse(JSON.parse(answer)).value;
  } catch {
    throw unreadable("unavailable", `${graph.host} gave no list`);
  }
}

async function ask(
  url: string,
  token: string | undefined,
  { body, advice = "" }: { body?: string; advice?: string } = {},
): Promise<string> {
  if (!isPrivateAddress(url)) throw unreadable("forbidden", "their address is not an https one");
  const { host } = new URL(url);
  const unreachable = (error: unknown): never => {
    throw unreadable("unavailable", `${host} cannot be reached (${whyUnreachable(url, error)})`);
  };
  const response = await proxiedFetch(url, {
    method: body ? "POST" : "GET",
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body && { "content-type": "application/json" }),
    },
    body,
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT),
  }).catch(unreachable);
  const answer = await response.text().catch(unreachable);
  if (response.ok) return answer;
  const fault = `${host} answered HTTP ${response.status}`;
  const isOutage = response.status >= 500 || response.status === 429;
  throw isOutage ? unreadable("unavailable", fault) : unreadable("forbidden", fault + advice);
}

function unreadable(code: "forbidden" | "unavailable", reason: string): RequestError {
  return new RequestError(code, `Your groups are not in the ID token itself, and could not be read: ${reason}.`);
}
