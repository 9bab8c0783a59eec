import { BlockList, isIP } from "node:net";
import { isLoopback } from "@/lib/model/loopback";

export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

/** The proxy that Go, and so kubectl, would take from the environment. */
export function proxyFromEnvironment(server: URL, env: Record<string, string | undefined>): string | undefined {
  const secure = server.protocol === "https:";
  const proxy = secure ? env.HTTPS_PROXY || env.https_proxy : env.HTTP_PROXY || env.http_proxy;
  if (!proxy || isLoopback(server.hostname)) return undefined;
  const port = server.port || (secure ? "443" : "80");
  const exceptions = (env.NO_PROXY || env.no_proxy || "").toLowerCase().split(",");
  if (exceptions.some((exception) => exempts(exception.trim(), hostOf(server), port))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

function exempts(exception: string, host: string, port: string): boolean {
  if (exception === "*" || exception === host) return true;
  if (exception.includes("/")) return inSubnet(exception, host);
  const [, name = "", onlyPort = port] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(exception) ?? [];
  if (!name || onlyPort !== port) return false;
  const domain = name.replace(/^\*\./, ".");
  return domain.startsWith(".") ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function inSubnet(cidr: string, host: string): boolean {
  const [network = "", bits = ""] = cidr.split("/");
  const version = isIP(network);
  if (version === 0 || version !== isIP(host) || !/^\d+$/.test(bits) || Number(bits) > (version === 4 ? 32 : 128))
    return false;
  const family = version === 4 ? "ipv4" : "ipv6";
  const subnet = new BlockList();
  subnet.addSubnet(network, Number(bits), family);
  return subnet.check(host, family);
}
