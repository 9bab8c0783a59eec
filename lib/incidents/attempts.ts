import { BoundedMap } from "@/lib/model/bounded-map";
import type { Entry } from "@/lib/model/entry";
import type { IncidentRecord, ResourceRecord } from "@/lib/model/incident";
import { type Millis, SECOND } from "@/lib/model/time";

/** The latest attempt on one object. A controller never works on one object twice at once, so no earlier one is kept. */
export interface Attempt {
  id: string | undefined;
  time: Millis | null;
  template: string;
  pod: string | undefined;
  /** The places in the code that have logged this attempt. A second line from one of them begins a new attempt. */
  sites: string[];
}

/** An attempt is logged again within moments or not at all, so only the latest resources to fail are remembered. */
export class LatestAttempts extends BoundedMap<ResourceRecord | IncidentRecord, Attempt> {
  constructor() {
    super(20_000);
  }
}

const ECHO_WINDOW = SECOND;

function siteOf(entry: Entry, hasObject: boolean): string {
  // With no object, two messages may well be about two objects.
  return entry.caller ?? (hasObject && entry.error ? entry.message.replace(/\d+/g, "") : "");
}

/** Returns `last` itself when the entry only logs that attempt again. */
export function attemptOf(entry: Entry, template: string, hasObject: boolean, last: Attempt | undefined): Attempt {
  const { attemptId: id, time } = entry;
  if (last && id !== undefined && id === last.id) return last;
  const site = siteOf(entry, hasObject);
  const pod = entry.origin?.pod;
  const isEcho =
    last !== undefined &&
    (id === undefined || last.id === undefined) &&
    last.template === template &&
    last.pod === pod &&
    Math.abs((time ?? 0) - (last.time ?? 0)) <= ECHO_WINDOW &&
    !last.sites.includes(site);
  if (!isEcho) return { id, time, template, pod, sites: [site] };
  last.id ??= id;
  last.sites.push(site);
  return last;
}
