import { groupBy } from "@/lib/model/group-by";
import { currentVerdict, type IncidentRecord } from "@/lib/model/incident";
import { MINUTE, type Millis } from "@/lib/model/time";
import { latestRun } from "../rhythm";
import { isNoise } from "../severity";
import { isAbandonedLease } from "./abandoned-lease";
import { fallsWithin, isCoveredBy, type Link } from "./link";
import { OWN_API_SERVER, RESOLVER, servicesBehind } from "./shared-service";

/** Leases run out, and streams notice, some time after the server has stopped answering. */
const AFTERMATH = 2 * MINUTE;

/** How near a failure is to what broke. Etcd is behind the API server, and one election may fail from a starved pod. */
const DEPTH = { incidental: 0, lostElection: 1, timeout: 2, refusal: 3, etcd: 4 };

function depthOf({ cause, summary, resources }: IncidentRecord): number {
  if (summary.includes("etcdserver")) return DEPTH.etcd;
  if (cause === "leadership-lost") return DEPTH.lostElection;
  const isOfOneElection = resources.length === 1 && (resources[0]?.ref.kind ?? "Lease") === "Lease";
  if (cause === "unknown" || isOfOneElection || summary.includes("rate limiter")) return DEPTH.incidental;
  return cause === "timeout" ? DEPTH.timeout : DEPTH.refusal;
}

function periodOf({ activity, lastSeen }: IncidentRecord): { since: Millis; until: Millis } {
  return lastSeen === null ? { since: 0, until: 0 } : latestRun(activity, AFTERMATH);
}

/** Splits failures into those that overlap in time, each part in the order given. */
function overlapping(incidents: IncidentRecord[]): IncidentRecord[][] {
  const periods = incidents.map((record) => ({ record, ...periodOf(record) })).sort((a, b) => a.since - b.since);
  const outageOf = new Map<IncidentRecord, number>();
  let [outage, end] = [0, Number.NEGATIVE_INFINITY];
  for (const { record, since, until } of periods) {
    if (since > end + AFTERMATH) outage += 1;
    end = Math.max(end, until);
    outageOf.set(record, outage);
  }
  return [...groupBy(incidents, (record) => [String(outageOf.get(record))]).values()];
}

/** The deepest failure that lasts for much of the outage, since a moment's trouble does not explain hours of it. */
function rootOf(outage: IncidentRecord[]): IncidentRecord | undefined {
  const lengths = outage.map(periodOf).map(({ since, until }) => until - since);
  const shortest = lengths.reduce((a, b) => Math.max(a, b), 0) / 2 - AFTERMATH;
  return outage.filter((_, index) => (lengths[index] ?? 0) >= shortest).sort((a, b) => depthOf(b) - depthOf(a))[0];
}

function reasonFor(service: string): string {
  return `It failed during the same outage of the ${service === RESOLVER ? "name server" : "API server"}.`;
}

/** Everything that failed while the API server, its etcd or the name server did not answer. */
export function* outages(incidents: IncidentRecord[]): Iterable<Link> {
  for (const [service, failures] of servicesBehind(incidents)) {
    for (const outage of overlapping(failures)) {
      const cause = rootOf(outage);
      for (const symptom of outage)
        if (cause && symptom !== cause) yield { symptom, cause, reason: reasonFor(service) };
    }
  }
}

/** A Lease whose renewals got no answer stays its old holder's until it runs out, and no longer. */
function wasLostIn(outage: IncidentRecord[], lease: IncidentRecord): boolean {
  const lastFailure = outage.reduce((latest, { lastSeen }) => Math.max(latest, lastSeen ?? 0), 0);
  if (currentVerdict(lease) === "present" && (lease.diagnosis?.at ?? 0) > lastFailure + AFTERMATH) return false;
  const unanswered = outage.filter((failure) => depthOf(failure) >= DEPTH.timeout);
  return unanswered.some((failure) => isCoveredBy(lease, failure) && fallsWithin(lease, failure));
}

/** An outage that was too short to be an incident by itself becomes one by the leaders that it cost. */
export function* lostLeaders(incidents: IncidentRecord[], setAside: IncidentRecord[]): Iterable<Link> {
  const leases = incidents.filter(isAbandonedLease);
  if (leases.length === 0) return;
  for (const outage of overlapping(servicesBehind([...incidents, ...setAside]).get(OWN_API_SERVER) ?? [])) {
    const cause = rootOf(outage.filter((failure) => !isNoise(failure))) ?? rootOf(outage);
    for (const symptom of leases) {
      if (cause && wasLostIn(outage, symptom))
        yield { symptom, cause, reason: reasonFor(OWN_API_SERVER), isTelltale: true };
    }
  }
}
