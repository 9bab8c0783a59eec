import type { IncidentRecord, ResourceRecord, Streak } from "@/lib/model/incident";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { ecosystemOf } from "../objects/ecosystem";

/** The gap after the first failure, which doubles with each further one up to `longest`. */
interface Backoff {
  first: Millis;
  longest: Millis;
}

const CLIENT_GO: Backoff = { first: 5, longest: 1000 * SECOND };
/** An informer waits up to 30 s, and as much again in jitter. */
const INFORMER: Backoff = { first: 1600, longest: MINUTE };
const EVERY_15_SECONDS: Backoff = { first: 15 * SECOND, longest: 15 * SECOND };

const BACKOFFS: Record<string, Backoff> = {
  HorizontalPodAutoscaler: EVERY_15_SECONDS,
  PersistentVolumeClaim: EVERY_15_SECONDS,
  Job: { first: SECOND, longest: MINUTE },
  Namespace: { first: 5, longest: MINUTE },
  Service: { first: SECOND, longest: 1000 * SECOND },
  Pod: { first: 500, longest: 5 * MINUTE },
  Event: { first: 0, longest: 0 },
  "config-connector": { first: 250, longest: 2 * MINUTE },
  crossplane: { first: SECOND, longest: MINUTE },
  flux: { first: 750, longest: 15 * MINUTE },
};

function backoffOf(resource: ResourceRecord, record: IncidentRecord): Backoff {
  const kind = resource.owner?.kind === "HorizontalPodAutoscaler" ? resource.owner.kind : resource.ref.kind;
  const key = ecosystemOf(resource, record) ?? kind ?? "";
  return (Object.hasOwn(BACKOFFS, key) && BACKOFFS[key]) || CLIENT_GO;
}

function retryAfter(lastSeen: Millis, { since, count }: Streak, { first, longest }: Backoff): Millis {
  // Counts are lower bounds. Where gaps double, the next is also as long as all those before it.
  const gap = Math.max(first * 2 ** Math.min(count - 1, 40), lastSeen - (since ?? lastSeen));
  return lastSeen + Math.min(gap, longest);
}

/** When the controller is due to try a resource again, or with none, the call that names no object. */
export function retryDue(record: IncidentRecord, resource?: ResourceRecord): Millis {
  return resource
    ? retryAfter(resource.lastSeen ?? 0, resource.streak, backoffOf(resource, record))
    : retryAfter(record.lastSeen ?? 0, record.streak, INFORMER);
}

/**
 * The first retry after the cause was last seen. One that came due before then, and logged no failure, did not happen.
 * That leaves the longest backoff, or a write to the object such as the nudge.
 */
export function retrySince(
  presentAt: Millis | undefined,
  record: IncidentRecord,
  resource: ResourceRecord,
  writtenAt: Millis = 0,
): Millis | undefined {
  const failedAt = resource.lastSeen ?? 0;
  const { longest } = backoffOf(resource, record);
  if (longest === 0) return failedAt;
  // The API server keeps whole seconds.
  const retries = [
    retryDue(record, resource),
    failedAt + longest,
    ...(writtenAt > failedAt ? [writtenAt + SECOND] : []),
  ];
  const since = retries.filter((time) => time > (presentAt ?? 0));
  return since.length > 0 ? Math.min(...since) : undefined;
}

/** The soonest retry still to come. Where an estimate has passed, the longest backoff bounds it. */
export function nextRetry(record: IncidentRecord, resources: ResourceRecord[], now: Millis): Millis | undefined {
  const estimates = resources.flatMap((resource) => [
    retryDue(record, resource),
    (resource.lastSeen ?? 0) + backoffOf(resource, record).longest,
  ]);
  const coming = (resources.length > 0 ? estimates : [retryDue(record)]).filter((time) => time > now);
  return coming.length > 0 ? Math.round(coming.reduce((a, b) => Math.min(a, b))) : undefined;
}
