import { Agent } from "node:http";
import { type RequestOptions, Agent as SecureAgent } from "node:https";
import { isIP } from "node:net";
import { checkServerIdentity, createSecureContext, type PeerCertificate, type SecureContext } from "node:tls";
import { messageOf, UserError } from "@/lib/model/errors";
import { SECOND } from "@/lib/model/time";
import type { Credential } from "./credentials";
import type { Target } from "./kubeconfig";
import { readPem } from "./kubeconfig-file";
import { hostOf, proxyFromEnvironment } from "./proxy";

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
  const address = { protocol: server.protocol, host: hostOf(server), port: server.port, agent };
  if (!secure) return address;

  const name = cluster.tlsServerName || address.host;
  return {
    ...address,
    // One context for all sockets: parsing the certificates again for each stream is most of a handshake's cost.
    secureContext: secureContextFor(target, cert, key),
    rejectUnauthorized: !cluster.skipTLSVerify,
    servername: isIP(name) ? "" : name,
    checkServerIdentity: (_host: string, certificate: PeerCertificate) => checkServerIdentity(name, certificate),
  };
}

function secureContextFor({ name, cluster }: Target, cert?: string, key?: string): SecureContext {
  const ca = readPem(cluster.caData, cluster.caFile, "certificate authority");
  if (ca !== undefined && !ca.includes("-----BEGIN "))
    throw new UserError(`The certificate authority of "${name}" is not a PEM certificate; fetch the kubeconfig again.`);
  try {
    return createSecureContext({ ca, cert, key });
  } catch (error) {
    throw new UserError(
      `The client certificate or key of "${name}" cannot be used (${messageOf(error)}); fetch the kubeconfig again.`,
    );
  }
}

/** The client knows HTTP and SOCKS proxies. It is slow to load, so only those who have a proxy pay for it. */
async function proxyAgent({ name, server }: Target, proxyUrl: string): Promise<Agent> {
  if (!URL.canParse(proxyUrl) || !/^(https?|socks5h?):/.test(proxyUrl))
    throw new UserError(
      `The proxy for "${name}" is not an http, https or socks5 URL; correct proxy-url or HTTPS_PROXY.`,
    );
  const { KubeConfig } = await import("@kubernetes/client-node/dist/config.js");
  const config = new KubeConfig();
  config.loadFromClusterAndUser({ name, server, proxyUrl, skipTLSVerify: false }, { name });
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  return Object.assign(options.agent as Agent, { keepAlive: true });
}
