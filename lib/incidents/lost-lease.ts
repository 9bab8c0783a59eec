import type { Entry } from "@/lib/model/entry";
import type { Finding } from "@/lib/model/finding";
import type { IncidentRecord } from "@/lib/model/incident";
import { MINUTE } from "@/lib/model/time";
import { overlaps } from "./activity";

/** A replica names the Lease that it failed to renew, and then exits with a line that names nothing. */
export function isNamelessLoss({ cause, culprit }: Finding): boolean {
  return cause === "leadership-lost" && !culprit;
}

/** Whether the entry comes from one of the incident's pods, at about the time of one of its failures. */
export function couldHaveLogged({ origins, activity, lastSeen }: IncidentRecord, { origin, time }: Entry): boolean {
  if (origin && !origins.some(({ pod }) => pod === origin.pod)) return false;
  return time === null || lastSeen === null || overlaps(activity, time - MINUTE, time + MINUTE);
}
