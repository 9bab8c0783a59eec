import type { IncomingMessage } from "node:http";
import { RequestError } from "@/lib/model/errors";
import type { Scope } from "@/lib/model/incident";
import { fromHeader } from "@/lib/net/headers";
import type { Identity } from "./identity";
import type { Reviewer } from "./reviewer";

/** A token is shown to one cluster only, since any other could replay it: the one that the request names, or the first. */
export async function identifyToken(
  { headers }: IncomingMessage,
  reviewers: Reviewer[],
  scopes: ReadonlyMap<string, Scope>,
): Promise<Identity | undefined> {
  const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
  if (!token) return undefined;
  const named = fromHeader(String(headers["retrace-cluster"] ?? ""));
  const reviewer = named ? reviewerNamed(named, reviewers, scopes) : reviewers[0];
  const viewer = reviewer ? await reviewer.whoIs(token) : null;
  if (viewer && reviewer?.key) return { ...viewer, onlyIn: reviewer.key };
  if (viewer !== null) throw new RequestError("unavailable", "The cluster cannot be asked about this token just now.");
  throw new RequestError(
    "unauthenticated",
    "The token was not accepted. It may have expired; if it is for another cluster than the first, name that in the Retrace-Cluster header.",
  );
}

/** By its context here, its key, or the name that its collector gave it and pages show. A name that two share is neither's. */
function reviewerNamed(named: string, reviewers: Reviewer[], scopes: ReadonlyMap<string, Scope>): Reviewer | undefined {
  const shown = reviewers.filter(({ key = "" }) => scopes.get(key)?.name === named);
  return (
    reviewers.find(({ name, key }) => named === name || named === key) ?? (shown.length === 1 ? shown[0] : undefined)
  );
}
