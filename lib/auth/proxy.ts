import type { IncomingMessage } from "node:http";
import { BlockList, isIP } from "node:net";
import { RequestError, UserError } from "@/lib/model/errors";
import { fromHeader } from "@/lib/net/headers";
import type { ProxyConfig } from "./config";
import { splitGroups } from "./group-list";
import { type Identity, personNamed } from "./identity";

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIP(address) === 6 ? "ipv6" : "ipv4";
}

export function parsePeers(peers: string[]): BlockList {
  const list = new BlockList();
  for (const peer of peers) {
    const [, address = "", prefix] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(peer) ?? [];
    const width = isIP(address) === 6 ? 128 : 32;
    const bits = Number(prefix ?? width);
    if (!isIP(address) || bits > width) {
      throw new UserError(`--trusted-proxy takes an IP address or a range such as 10.0.4.0/24, not "${peer}".`);
    }
    if (bits === 0) throw new UserError(`--trusted-proxy ${peer} would let anyone be any user; name the proxy alone.`);
    list.addSubnet(address, bits, familyOf(address));
  }
  return list;
}

/** Only the socket says who the peer is: X-Forwarded-For is as easy to write as the identity headers are. */
export function createProxyReader(config: ProxyConfig): (request: IncomingMessage) => Identity | undefined {
  const peers = parsePeers(config.peers);
  return ({ socket: { remoteAddress }, headersDistinct }) => {
    if (!remoteAddress || !peers.check(remoteAddress, familyOf(remoteAddress))) return undefined;
    const valuesOf = (header = ""): string[] => (headersDistinct[header.toLowerCase()] ?? []).map(fromHeader);

    const [name, ...others] = valuesOf(config.usernameHeader);
    if (others.length > 0) {
      throw new RequestError("forbidden", `${config.usernameHeader} came twice; the proxy must replace it, not add.`);
    }
    if (!name) return undefined;
    const groups = valuesOf(config.groupsHeader).flatMap(splitGroups);
    return personNamed(
      config.usernamePrefix + name,
      groups.map((group) => config.groupsPrefix + group),
    );
  };
}
