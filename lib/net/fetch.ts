import { unescape as percentDecoded } from "node:querystring";
import { createSecureContext } from "node:tls";
import type * as undici from "undici";
import { codeOf, messageOf } from "@/lib/model/errors";
import { machineAuthorities } from "./authorities";
import { proxyFromEnvironment } from "./proxy";

const UNKNOWN_AUTHORITY = /SELF_SIGNED_CERT|UNABLE_TO_(?:GET_ISSUER_CERT|VERIFY_LEAF_SIGNATURE)/;

/** By proxy; the direct one is under `undefined`. */
const dispatchers = new Map<string | undefined, undici.Dispatcher>();

/** `fetch`, through the proxy that the environment names for the address, trusting what the machine trusts. */
export async function proxiedFetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
  const proxy = proxyFromEnvironment(new URL(url), process.env);
  if (!proxy && new URL(url).protocol === "http:") return fetch(url, init);
  // It is slow to load, so only those who need it pay for it.
  const { default: client } = await import("undici");
  const dispatcher = dispatchers.get(proxy) ?? createDispatcher(client, proxy);
  dispatchers.set(proxy, dispatcher);
  return client.fetch(url, { ...(init as undici.RequestInit), dispatcher }) as unknown as Promise<Response>;
}

function createDispatcher({ Agent, ProxyAgent }: typeof undici.default, proxy: string | undefined): undici.Dispatcher {
  const tls = { secureContext: createSecureContext({ ca: machineAuthorities(), allowPartialTrustChain: true }) };
  if (!proxy) return new Agent({ connect: tls });
  // The message leaves the value out, since it may hold a password.
  if (!URL.canParse(proxy) || !/^(https?|socks5h?):/i.test(proxy))
    throw new Error("HTTPS_PROXY or HTTP_PROXY is not an http, https or socks5 URL");
  const written = new URL(proxy);
  const { protocol, host } = written;
  // undici would send a SOCKS password undecoded, and a name without a password not at all.
  const [username, password] = [percentDecoded(written.username), percentDecoded(written.password)];
  if (protocol.startsWith("socks")) {
    return new ProxyAgent({ uri: `socks5://${host}`, requestTls: tls, ...{ username, password } });
  }
  return new ProxyAgent({
    uri: `${protocol}//${host}`,
    auth: username ? Buffer.from(`${username}:${password}`).toString("base64") : undefined,
    requestTls: tls,
    proxyTls: tls,
    // Plain HTTP is forwarded and not tunnelled, because most proxies allow CONNECT to port 443 alone.
    proxyTunnel: false,
  });
}

/** Why a request got no answer, with no part of its address, which may be a credential. */
export function whyUnreachable(url: string | URL, error: unknown): string {
  let cause = error;
  while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
  const refusal = /^Proxy (?:response|Authentication Required) \((\d+)\)/.exec(messageOf(cause))?.[1];
  if (refusal) return `the proxy answered HTTP ${refusal}`;
  const code = codeOf(cause);
  if (!code) return messageOf(cause);
  const fault = proxyFromEnvironment(new URL(url), process.env) ? `${code}, through the proxy` : code;
  return UNKNOWN_AUTHORITY.test(code) ? `${fault}; name the certificate's authority in SSL_CERT_FILE` : fault;
}
