import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";

export function isLoopback(host: string): boolean {
  return host === "localhost" || host === "::1" || host === "[::1]" || (isIP(host) === 4 && host.startsWith("127."));
}

/**
 * Why a request must be refused, if it must. Any web page can make a browser call a local port, or point its own
 * domain at it, so both the name that was asked for and the page that asked have to be ours.
 */
export function refusalOf(
  { headers: { host = "", origin } }: Pick<IncomingMessage, "headers">,
  own: { host: string; publicUrl?: string },
): string | undefined {
  const asked = /^[\w.:[\]-]+$/.test(host) && URL.canParse(`http://${host}`) ? new URL(`http://${host}`) : undefined;
  const published = own.publicUrl ? new URL(own.publicUrl) : undefined;
  const name = asked?.hostname ?? "";
  // Probes and scrapers use a pod's address, which no foreign page can pass off as its own.
  const isOwnAddress = !isLoopback(own.host) && isIP(name.replace(/^\[|\]$/g, "")) > 0;
  if (!asked || !(isLoopback(name) || isOwnAddress || name === own.host || name === published?.hostname)) {
    return "Retrace does not answer to this host name. If it is meant to, give it with --public-url.";
  }
  if (origin !== undefined && origin !== asked.origin && origin !== published?.origin) {
    return "Retrace does not answer requests from other sites.";
  }
  return undefined;
}
