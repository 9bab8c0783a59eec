import { REPORTING_DELAY } from "@/lib/incidents/streak";
import type { ClusterReader } from "@/lib/model/cluster";
import type { Diagnosis, ResourceDiagnosis } from "@/lib/model/diagnosis";
import { messageOf } from "@/lib/model/errors";
import type { IncidentRecord, ResourceRecord } from "@/lib/model/incident";
import type { Millis } from "@/lib/model/time";
import type { Advisor, CauseState } from "./advisor";
import { toCheck, unknown } from "./checks";
import { nextRetry, retryDue } from "./live/backoff";
import { boundedReader, found } from "./live/bounded-reader";
import { linksOf } from "./live/links";
import { noteResources } from "./live/notes";
import { releasedDeletes } from "./live/released-deletes";
import { type ResourceState, type ResourceVerdict, verdictsOn } from "./live/resource-verdict";
import { type LiveResource, survey } from "./live/survey";
import { checkConvergence, isFailing, isSettled, verdictOf } from "./live/verdict";
import type { Classify } from "./logs/decisive-line";
import { readSuspect } from "./logs/last-line-round";
import { MAX_SUBJECTS } from "./objects/subject";
import { type Proof, proofOf } from "./proof";
import { unique } from "./prose";

/** Separate budgets, so that many resources cannot starve the checks of the cause. */
const READS = { resources: 50, cause: 40, judging: 10, deletes: 25, logs: 3 };

const PUBLIC_STATE: Record<ResourceState, ResourceDiagnosis["state"]> = {
  showing: "failing",
  failing: "failing",
  starting: "failing",
  settling: "unknown",
  converged: "converged",
  "moved-on": "converged",
  gone: "gone",
  silent: "unknown",
  unread: "unknown",
};

/** What the last round knew of each resource, unless that has failed again since. */
function carriedOver(record: IncidentRecord, earlier: Proof): Map<number, ResourceVerdict> {
  const { resources, diagnosis } = record;
  const states = new Map(diagnosis?.resources.map(({ key, state }) => [key, state]));
  return new Map(
    resources.map((resource) => {
      const { key, lastSeen } = resource;
      const last = (lastSeen ?? 0) > (diagnosis?.at ?? 0) ? "unknown" : (states.get(key) ?? "unknown");
      const steadySince = earlier.steadySince?.[key];
      const isSettling = steadySince !== undefined && steadySince >= (lastSeen ?? 0);
      const state = isSettling ? "settling" : last === "unknown" ? "unread" : last;
      return [key, { key, state, detail: "", retryAt: retryDue(record, resource), ...(isSettling && { steadySince }) }];
    }),
  );
}

/** The first few open resources, which fixes name; then the other open ones in turn; then those that have settled. */
function readingOrder(record: IncidentRecord, known: Map<number, ResourceVerdict>, cursor: number): ResourceRecord[] {
  const settled = ({ key }: ResourceRecord): boolean => isSettled(known.get(key)?.state ?? "unread");
  const settling = ({ key }: ResourceRecord): number => Number(known.get(key)?.state === "settling");
  const open = record.resources.filter((resource) => !settled(resource)).sort((a, b) => settling(a) - settling(b));
  const rest = open
    .slice(MAX_SUBJECTS)
    .sort((a, b) => Number(a.key <= cursor) - Number(b.key <= cursor) || a.key - b.key);
  return [...open.slice(0, MAX_SUBJECTS), ...rest, ...record.resources.filter(settled)];
}

/** A failure after the cause was seen to be gone shows that the checks are missing something. */
function weigh(
  cause: CauseState,
  record: IncidentRecord,
  earlier: Proof,
  now: Millis,
): { cause: CauseState; goneSince?: Millis } {
  if (cause !== "gone") return { cause };
  const goneSince = earlier.goneSince ?? now;
  return { cause: (record.lastSeen ?? 0) > goneSince + REPORTING_DELAY ? "unknown" : cause, goneSince };
}

function remember(
  verdicts: ResourceVerdict[],
  test: (state: ResourceState) => boolean,
  before: number[] = [],
): number[] {
  return unique([...before, ...verdicts.filter(({ state }) => test(state)).map(({ key }) => key)]);
}

/** The resources that were settling, and have failed again. */
function relapsesIn(record: IncidentRecord, { steadySince = {} }: Proof, verdicts: ResourceVerdict[]): number[] {
  const showing = new Set(verdicts.filter(({ state }) => state === "showing").map(({ key }) => key));
  return record.resources
    .filter(
      ({ key, lastSeen }) => key in steadySince && (showing.has(key) || (lastSeen ?? 0) > (steadySince[key] ?? 0)),
    )
    .map(({ key }) => key);
}

function resourceDiagnoses(verdicts: ResourceVerdict[], liveResources: LiveResource[]): ResourceDiagnosis[] {
  const byKey = new Map(liveResources.map((liveResource) => [liveResource.resource.key, liveResource]));
  return verdicts.map(({ key, state }) => {
    const { ref, owner } = byKey.get(key) ?? {};
    return { key, state: PUBLIC_STATE[state], ...(ref && { ref }), ...(owner && { owner }) };
  });
}

interface Aids {
  deletesReader: ClusterReader;
  /** For the lines of a failing container's log. */
  classify: Classify;
}

async function runRound(
  record: IncidentRecord,
  advisor: Advisor,
  reader: ClusterReader,
  now: Millis,
  { deletesReader, classify }: Aids,
): Promise<Diagnosis> {
  // After a recovery, a new failure starts from nothing.
  const regressed = record.diagnosis?.verdict === "recovered" && (record.lastSeen ?? 0) > record.diagnosis.at;
  const earlier: Proof = regressed ? { found: proofOf(record).found } : proofOf(record);
  const known = carriedOver(record, earlier);
  const liveResources = await survey(
    record,
    readingOrder(record, known, earlier.cursor ?? -1),
    boundedReader(reader, READS.resources),
  );
  const existing = liveResources.filter(({ health }) => health);
  const unhealthy = existing.filter(({ health }) => health?.state !== "healthy");
  const lead = found((unhealthy[0] ?? existing[0])?.lookup);

  const cluster = boundedReader(reader, READS.cause);
  const findings = await advisor.investigate?.({
    record,
    cluster,
    now,
    liveResources,
    lead,
    earlier: earlier.evidence,
  });
  const { cause, goneSince } = weigh(findings?.cause ?? "unknown", record, earlier, now);
  const log = await readSuspect(
    findings?.suspect,
    regressed ? {} : { lastLine: record.diagnosis?.lastLine, run: earlier.loggedRun },
    { cluster: boundedReader(reader, READS.logs), classify, now },
  );

  const [causeGone, causePresent] = [cause === "gone", cause === "present" || cause === "blocking"];
  const judging = { judge: findings?.judge, cluster: boundedReader(reader, READS.judging) };
  const round = { record, earlier, causeGone, causePresent, now, ...judging };
  for (const one of await verdictsOn(liveResources, round)) known.set(one.key, one);
  const verdicts = [...known.values()];
  const verdict = verdictOf(record, cause, verdicts, earlier, now);

  const stateOf = ({ key }: ResourceRecord): ResourceState => known.get(key)?.state ?? "unread";
  const open = existing.filter(({ resource }) => !isSettled(stateOf(resource)));
  const unretried = record.resources.filter(
    (one) => !isSettled(stateOf(one)) && !["starting", "settling"].includes(stateOf(one)),
  );
  const retried = record.resources.length > 0 && unretried.length === 0;
  const proof: Proof = {
    evidence: findings?.evidence,
    notes: await noteResources(unique([...open, ...liveResources]), cluster, earlier.notes),
    ...(await releasedDeletes(
      { record, liveResources, cluster: boundedReader(deletesReader, READS.deletes), now },
      earlier.heldUp,
    )),
    seenFailing: remember(verdicts, isFailing, earlier.seenFailing),
    showedError: remember(verdicts, (state) => state === "showing", earlier.showedError),
    found: unique([...(earlier.found ?? []), ...existing.map(({ resource }) => resource.key)]),
    steadySince: Object.fromEntries(
      verdicts.flatMap(({ key, steadySince }) => (steadySince ? [[key, steadySince]] : [])),
    ),
    relapsed: unique([...(earlier.relapsed ?? []), ...relapsesIn(record, earlier, verdicts)]),
    presentAt: causePresent ? now : earlier.presentAt,
    goneSince,
    retried,
    loggedRun: log.run,
    cursor: liveResources.length < record.resources.length ? liveResources.at(-1)?.resource.key : undefined,
  };
  return {
    at: now,
    verdict,
    checks: [...(findings?.checks ?? []), ...(log.check ? [log.check] : []), ...checkConvergence(record, verdicts)].map(
      (check) => toCheck(check, now),
    ),
    proof,
    resources: resourceDiagnoses(verdicts, liveResources),
    nextRetryAt: verdict === "cause-gone" && !retried ? nextRetry(record, unretried, now, proof) : undefined,
    wasKilled: findings?.wasKilled || undefined,
    lastLine: log.lastLine,
    ...linksOf(
      record,
      open.flatMap(({ lookup }) => found(lookup) ?? []),
      findings?.waitsFor,
    ),
  };
}

/** One round of read-only checks on an incident. It builds on `record.diagnosis`, the round before, and never throws. */
export async function runChecks(
  record: IncidentRecord,
  advisor: Advisor,
  cluster: ClusterReader,
  now: Millis,
  aids: Aids,
): Promise<Diagnosis> {
  try {
    // Failures keep arriving while the round waits for the cluster.
    return await runRound({ ...record, resources: [...record.resources] }, advisor, cluster, now, aids);
  } catch (error) {
    const check = unknown("The cause shows in the cluster", `The checks could not finish: ${messageOf(error)}`);
    return {
      at: now,
      verdict: "unproven",
      checks: [toCheck(check, now)],
      proof: {},
      resources: [],
      waitsFor: [],
      provides: [],
    };
  }
}
