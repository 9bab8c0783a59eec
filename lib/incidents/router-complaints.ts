/** What a router says of a Service that it cannot send to. Each is a word of its own, and not part of a Secret's name. */
const ENDPOINTS = /(?<![\w/"-])(?:endpoint(?:slice)?s?|subsets?|servers)(?![\w/-])/i;
const SERVICE = /(?:^|\s)service(?:\s|$)/i;

export function isAboutEndpoints(summary: string): boolean {
  return ENDPOINTS.test(summary);
}

/** The Service itself, its port or its endpoints. */
export function isAboutBackend(summary: string): boolean {
  return SERVICE.test(summary) || isAboutEndpoints(summary);
}
