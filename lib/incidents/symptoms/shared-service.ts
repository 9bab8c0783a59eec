/** Tells from a failed call which service that everything depends on did not answer. */

import { groupBy } from "@/lib/model/group-by";
import type { IncidentRecord } from "@/lib/model/incident";

export const OWN_API_SERVER = "own";
export const RESOLVER = "resolver";

const NO_ANSWER = new Set(["unreachable", "timeout", "server-error", "leadership-lost", "unknown"]);
/** What only a controller's own client does, and so only against its own cluster. An informer names a Go type. */
const OWN_CLIENT =
  /etcdserver|failed to watch|failed to list \*|leader ?election|(?:resource|lease) lock|(?:renew|update|acquire) (?:lease|lock)|unable to write event|apiserver (?:is|was|not) |the server (?:is currently|was) unable|http: handler timeout/i;
const API_CALL = /https:\/\/([^/\s"]+)\/(?:api\/v1\/|api[?"]|apis\b|readyz|version\b)/;
const OWN_ADDRESS = /^(?:localhost|127\.|\[::1\]|kubernetes\.default|[\d.]+\.1:443$|\[[\da-f:]+::1\]:443$)/;
/** A resolver that answers "no such host" is working. */
const RESOLVER_FAILS = /\blookup [\w.-]+(?: on \S+:53)?: (?!no such host)|temporary failure in name resolution/i;

function textOf({ chain, summary }: IncidentRecord): string {
  return `${chain.join(": ")} ${summary}`;
}

function serviceBehind(record: IncidentRecord, ownHosts: ReadonlySet<string>): string[] {
  const [text, { cause }] = [textOf(record), record];
  if (RESOLVER_FAILS.test(text)) return cause === "unknown" ? [] : [RESOLVER];
  if (cause === "unknown") return /unable to write event/i.test(text) ? [OWN_API_SERVER] : [];
  if (cause === "leadership-lost" || OWN_CLIENT.test(text)) return [OWN_API_SERVER];
  const host = API_CALL.exec(text)?.[1];
  if (!host) return [];
  // A controller that manages other clusters can lose any one of them.
  return [OWN_ADDRESS.test(host) || ownHosts.has(host) ? OWN_API_SERVER : host];
}

/** The failures of each service: the cluster's own API server, its resolver, or another API server by its host. */
export function servicesBehind(records: IncidentRecord[]): Map<string, IncidentRecord[]> {
  const unanswered = records.filter(({ cause }) => NO_ANSWER.has(cause));
  const ownHosts = new Set(
    unanswered.map(textOf).flatMap((text) => (OWN_CLIENT.test(text) && API_CALL.exec(text)?.[1]) || []),
  );
  return groupBy(unanswered, (record) => serviceBehind(record, ownHosts));
}
