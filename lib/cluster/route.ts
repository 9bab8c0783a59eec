import { Agent } from "node:http";
import { type RequestOptions, Agent as SecureAgent } from "node:https";
import { isIP } from "node:net";
import { checkServerIdentity, createSecureContext, type PeerCertificate, type SecureContext } from "node:tls";
import { messageOf, UserError } from "@/lib/model/errors";
import { SECOND } from "@/lib/model/time";
import { machineAuthorities } from "@/lib/net/authorities";
import { hostOf, proxyFromEnvironment } from "@/lib/net/proxy";
import { authoritiesOf } from "./authorities";
import type { Credential } from "./credentials";
import type { Target } from "./kubeconfig";

/** `timeout` closes only sockets that lie idle in the pool, before a load balancer does so silently. */
const POOL = { keepAlive: true, keepAliveMsecs: 30 * SECOND, maxFreeSockets: 8, timeout: 50 * SECOND };

/** The sockets and TLS settings that reach one server with one client certificate. */
export type Route = RequestOptions & { agent: Agent; secureContext?: SecureContext };

export async function createRoute(target: Target, { cert, key }: Credential): Promise<Route> {
  const { cluster } = target;
  const server = new URL(target.server);
  const secure = server.protocol === "https:";
  const proxyUrl = cluster.proxyUrl || proxyFromEnvironment(server, process.env);
  const agent = proxyUrl ? await proxyAgent(target, proxyUrl) : new (secure ? SecureAgent : Agent)(POOL);
  // An HTTP proxy's agent writes the host into CONNECT as it is given, and there an IPv6 address needs its brackets.
  const host = /^http/i.test(proxyUrl ?? "") ? server.hostname : hostOf(server);
  const address = { protocol: server.protocol, host, port: server.port, agent };
  if (!secure) return address;

  const name = cluster.tlsServerName || hostOf(server);
  return {
    ...address,
    // One context for all sockets: parsing the certificates again for each stream is most of a handshake's cost.
    secureContext: secureContextFor(target, cert, key),
    rejectUnauthorized: !cluster.skipTLSVerify,
    servername: isIP(name) ? "" : name,
    checkServerIdentity: (_host: string, certificate: PeerCertificate) => checkServerIdentity(name, certificate),
  };
}

function secureContextFor(target: Target, cert?: string, key?: string): SecureContext {
  const ca = authoritiesOf(target);
  try {
    // kubectl trusts each certificate that it is given, though it be an intermediate or the server's own.
    return createSecureContext({ ca, cert, key, allowPartialTrustChain: true });
  } catch (error) {
    throw new UserError(
      `The client certificate or key of "${target.name}" cannot be used (${messageOf(error)}); fetch the kubeconfig again.`,
    );
  }
}

/** The client knows HTTP and SOCKS proxies. It is slow to load, so only those who have a proxy pay for it. */
async function proxyAgent(target: Target, proxyUrl: string): Promise<Agent> {
  const { name, server } = target;
  if (!URL.canParse(proxyUrl) || !/^(https?|socks5h?):/i.test(proxyUrl))
    throw new UserError(
      `The proxy for "${name}" is not an http, https or socks5 URL; correct proxy-url or HTTPS_PROXY.`,
    );
  const { KubeConfig } = await import("@kubernetes/client-node/dist/config.js");
  const config = new KubeConfig();
  // kubectl leaves names to a SOCKS proxy, as a private cluster's may resolve only behind it.
  const resolving = new URL(proxyUrl).href.replace(/^socks5:/, "socks5h:");
  config.loadFromClusterAndUser({ name, server, proxyUrl: resolving, skipTLSVerify: false }, { name });
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  return Object.assign(options.agent as Agent, { keepAlive: true, proxyRequestOptions: reaching(proxyUrl, target) });
}

/** kubectl checks an HTTPS proxy's certificate by the cluster's settings. The machine's authorities count here too. */
function reaching(proxyUrl: string, target: Target): RequestOptions & { secureContext?: SecureContext } {
  const proxy = new URL(proxyUrl);
  const hostname = hostOf(proxy);
  if (proxy.protocol !== "https:") return { hostname };
  const ca = [...new Set([...authoritiesOf(target), ...machineAuthorities()])];
  return {
    hostname,
    secureContext: createSecureContext({ ca, allowPartialTrustChain: true }),
    rejectUnauthorized: !target.cluster.skipTLSVerify,
    checkServerIdentity: (_host, certificate) => checkServerIdentity(hostname, certificate),
  };
}
