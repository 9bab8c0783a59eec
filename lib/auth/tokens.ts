import type { IncomingMessage } from "node:http";
import { RequestError } from "@/lib/model/errors";
import type { Identity } from "./identity";
import type { Reviewer } from "./reviewer";

/** A token is shown to one cluster only, since any other could replay it: the one that the request names, or the first. */
export async function identifyToken(
  { headers }: IncomingMessage,
  reviewers: Reviewer[],
): Promise<Identity | undefined> {
  const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
  if (!token) return undefined;
  const named = headers["retrace-cluster"];
  const reviewer = reviewers.find(({ name, key }) => !named || named === name || named === key);
  const viewer = reviewer ? await reviewer.whoIs(token) : null;
  if (viewer && reviewer?.key) return { ...viewer, onlyIn: reviewer.key };
  if (viewer !== null) throw new RequestError("unavailable", "The cluster cannot be asked about this token just now.");
  throw new RequestError(
    "unauthenticated",
    "The token was not accepted. It may have expired; if it is for another cluster than the first, name that in the Retrace-Cluster header.",
  );
}
