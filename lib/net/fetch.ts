import type * as undici from "undici";
import { codeOf, messageOf } from "@/lib/model/errors";
import { proxyFromEnvironment } from "./proxy";

const agents = new Map<string, undici.ProxyAgent>();

/** `fetch`, through the proxy that the environment names for the address. */
export async function proxiedFetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
  const proxy = proxyFromEnvironment(new URL(url), process.env);
  if (!proxy) return fetch(url, init);
  // The message leaves the value out, since it may hold a password.
  if (!URL.canParse(proxy) || !/^(https?|socks5h?):/i.test(proxy))
    throw new Error("HTTPS_PROXY or HTTP_PROXY is not an http, https or socks5 URL");
  // It is slow to load, so only those who have a proxy pay for it.
  const { ProxyAgent, fetch: fetchThrough } = await import("undici");
  // Plain HTTP is forwarded and not tunnelled, because most proxies allow CONNECT to port 443 alone.
  const dispatcher =
    agents.get(proxy) ?? new ProxyAgent({ uri: proxy.replace(/^socks5h/i, "socks5"), proxyTunnel: false });
  agents.set(proxy, dispatcher);
  return fetchThrough(url, { ...(init as undici.RequestInit), dispatcher }) as unknown as Promise<Response>;
}

/** Why a request got no answer, with no part of its address, which may be a credential. */
export function whyUnreachable(url: string | URL, error: unknown): string {
  let cause = error;
  while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
  const refusal = /^Proxy response \((\d+)\)/.exec(messageOf(cause))?.[1];
  if (refusal) return `the proxy answered HTTP ${refusal}`;
  const code = codeOf(cause);
  if (!code) return messageOf(cause);
  return proxyFromEnvironment(new URL(url), process.env) ? `${code}, through the proxy` : code;
}
