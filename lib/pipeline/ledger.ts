import { titleOf } from "@/lib/causes/title";
import { reasonToSetAside } from "@/lib/incidents/admission";
import { type Caps, DEFAULT_CAPS } from "@/lib/incidents/caps";
import { Correlator } from "@/lib/incidents/correlator";
import { fingerprintsOf, incidentId } from "@/lib/incidents/fingerprint";
import { fold } from "@/lib/incidents/fold";
import { announceChange } from "@/lib/incidents/lifecycle";
import { isNamelessLoss } from "@/lib/incidents/lost-lease";
import { Owners } from "@/lib/incidents/owners";
import { provedOverAt } from "@/lib/incidents/proved-over";
import { UnlistedResources } from "@/lib/incidents/unlisted-resources";
import { victimsOf } from "@/lib/incidents/victims";
import type { Batch, Bulk, Checkpoint } from "@/lib/model/batch";
import { isCommand } from "@/lib/model/command";
import type { Diagnosis } from "@/lib/model/diagnosis";
import type { Entry } from "@/lib/model/entry";
import type { Finding } from "@/lib/model/finding";
import type { IncidentRecord, ResourceRecord, Scope } from "@/lib/model/incident";
import type { ControllerInfo, ObjectInfo, Source } from "@/lib/model/inventory";
import type { Json } from "@/lib/model/json";
import type { Mark } from "@/lib/model/mark";
import { type Millis, SECOND } from "@/lib/model/time";
import type { Classifier } from "@/lib/rules/classifier";
import { capSource } from "./cap-source";
import { type EvidenceLimit, Pending } from "./pending";
import { FailureReader } from "./redacted-finding";
import { SeriesCounts } from "./series-counts";
import { StoredChecks } from "./stored-checks";

export interface LedgerOptions {
  scope: Scope;
  classifier: Classifier;
  now(): Millis;
  caps?: Caps;
  /** What began earlier is history, and is not announced as news. By default, when the ledger opens. */
  liveSince?: Millis;
  /** Another key that the same cluster can go by; ids made with it resolve too. */
  otherKey?: string;
  /** Whether a failure is of interest at all. */
  accepts?(entry: Entry, finding: Finding): boolean;
  /** Is told of each failure that is accepted, once it is redacted. */
  onFailure?(entry: Entry, finding: Finding): void;
  /** Called for each entry that is counted. */
  onCounted?(record: IncidentRecord, entry: Entry, finding: Finding): void;
  /** Called for each failure that was counted before. Without this, those are dropped before they are classified. */
  onRepeat?(record: IncidentRecord | undefined, entry: Entry, finding: Finding): void;
  /** The most evidence that one batch keeps for one incident. */
  maxEvidence?: number;
}

const MAX_EARLY = 1000;

/** The books of one scope: entries go in, and batches of changed incidents come out. */
export class Ledger {
  private pending: Pending;
  private readonly failures: FailureReader;
  private readonly correlator: Correlator;
  private readonly owners = new Owners();
  private readonly series: SeriesCounts;
  private readonly storedChecks = new StoredChecks();
  private readonly liveSince: Millis;
  /** Entries that restate a failure wait a little, for whatever explains it. */
  private deferred: { entry: Entry; finding: Finding; at: Millis }[] = [];

  constructor(
    private readonly options: LedgerOptions,
    checkpoint?: Checkpoint,
  ) {
    const { scope, caps = DEFAULT_CAPS } = options;
    // Events are stamped in whole seconds, so one from just after the start would pass for history.
    const liveSince = Math.floor((options.liveSince ?? options.now()) / SECOND) * SECOND;
    this.liveSince = scope.type === "cluster" ? liveSince : Number.POSITIVE_INFINITY;
    this.pending = new Pending(this.isLive);
    this.failures = new FailureReader(options.classifier);
    this.series = new SeriesCounts(scope.type, checkpoint?.cursors);
    const unlisted = new UnlistedResources((key, counts, id) => this.keepCount(key, counts, id));
    unlisted.restore(checkpoint?.cursors ?? []);
    this.correlator = new Correlator({
      unlisted,
      scopeKey: scope.key,
      caps,
      ownerOf: (ref) => this.owners.topmost(ref),
      identify: (ref) => this.owners.identify(ref),
      onAlias: (alias, { id }) => this.pending.aliases.set(alias, id),
      onCap: (cap) => {
        if (!this.pending.sources.has(`limit/${cap}`)) this.pending.sources.set(`limit/${cap}`, capSource(cap, caps));
      },
    });
    if (checkpoint) this.correlator.restore(checkpoint.incidents, checkpoint.aliases);
    for (const object of checkpoint?.objects ?? []) this.owners.remember(object);
  }

  records(): IncidentRecord[] {
    return this.correlator.records();
  }

  /** Those that the next batch will hold. */
  changedRecords(): IncidentRecord[] {
    return [...this.pending.incidents.keys()];
  }

  /** Whether the next batch holds something that people are waiting to see, and not just progress. */
  get urgent(): boolean {
    return this.pending.urgent;
  }

  exceeds(limit: EvidenceLimit): boolean {
    return this.pending.exceeds(limit);
  }

  /** Takes the counts of series that the checkpoint left out. */
  recall(cursors: Checkpoint["cursors"]): void {
    this.series.recall(cursors);
  }

  /** Returns the incident that the entry was counted in, if it reports a new failure. */
  add(unredacted: Entry): IncidentRecord | undefined {
    if (!this.options.onRepeat && this.series.repeatsIn(unredacted) <= 0) return undefined;
    const failure = this.failures.read(unredacted);
    return failure && this.addClassified(failure.entry, failure.finding);
  }

  /** Takes an entry that is redacted already. */
  addClassified(entry: Entry, finding: Finding): IncidentRecord | undefined {
    if (this.options.accepts?.(entry, finding) === false) return undefined;
    this.options.onFailure?.(entry, finding);
    // A file may run newest first, so that the line which names the Lease is still to come.
    const mayBeEarly = this.options.scope.type === "files" && entry.time !== null && isNamelessLoss(finding);
    const waits = entry.restates || (mayBeEarly && this.deferred.length < MAX_EARLY);
    if (!waits) return this.count(entry, finding);
    this.deferred.push({ entry, finding, at: this.options.now() });
    return undefined;
  }

  /** Counts the restating entries that arrived before a time. */
  settle(arrivedBefore: Millis = Number.POSITIVE_INFINITY): void {
    const due = this.deferred.filter(({ at }) => at < arrivedBefore);
    this.deferred = this.deferred.slice(due.length);
    for (const { entry, finding } of due) this.count(entry, finding);
  }

  /** The incident of an entry that has been counted before. */
  incidentOf(entry: Entry): IncidentRecord | undefined {
    const failure = this.failures.read(entry);
    return failure && this.correlator.lookUp(failure.entry, failure.finding);
  }

  addObject(object: ObjectInfo): void {
    this.owners.remember(object);
    this.pending.objects.push(object);
  }

  addMark(mark: Mark): void {
    this.pending.marks.push(mark);
    this.pending.urgent = true;
  }

  /** Null removes it. */
  setSource(id: string, source: Source | null, urgent = false): void {
    this.pending.sources.set(id, source);
    this.pending.urgent ||= urgent;
  }

  /** Null removes it. */
  setController(qualifiedName: string, controller: ControllerInfo | null): void {
    this.pending.controllers.set(qualifiedName, controller);
    this.pending.urgent ||= controller !== null;
  }

  /** The position is asked for when the batch is taken, so that it covers exactly the batch's failures. */
  setCursor(key: string, position: () => Json): void {
    this.pending.cursors.set(key, position);
  }

  /** Has a record that the caller changed stored again. */
  touch(record: IncidentRecord, resources: readonly ResourceRecord[] = []): void {
    this.pending.touch(record, resources);
  }

  /** Gives resources the owners that were learned after their last failure. */
  completeOwners(): void {
    for (const record of this.records()) {
      for (const resource of record.resources) {
        const owner = resource.owner ? undefined : this.owners.topmost(resource.ref);
        if (!owner) continue;
        resource.owner = owner;
        this.pending.touch(record, [resource]);
      }
    }
  }

  applyDiagnosis(id: string, diagnosis: Diagnosis): void {
    const incident = this.correlator.get(id);
    if (!incident) return;
    const { record } = incident;
    const now = this.options.now();
    if (diagnosis.verdict === "present") record.storedAt = now;
    const learned = incident.applyDiagnosis(diagnosis);
    if (record.setAside && this.isLive) this.admit(record);
    if (this.storedChecks.takeNews(record, now) || learned.length > 0) this.pending.touch(record, learned);
  }

  /** The ids of the incidents that last stored a failure before the cutoff. */
  olderThan(cutoff: Millis): string[] {
    return this.records()
      .filter((record) => (record.storedAt ?? cutoff) < cutoff && !this.pending.incidents.has(record))
      .map(({ id }) => id);
  }

  expire(cutoff: Millis, spared: ReadonlySet<string> = new Set()): void {
    const expired = this.olderThan(cutoff).filter((id) => !spared.has(id));
    this.correlator.remove(expired);
    this.pending.removedIncidents.push(...expired);
  }

  takeBulk(): Bulk {
    return this.pending.takeBulk();
  }

  takeBatch(): Batch {
    const { pending } = this;
    const now = this.options.now();
    for (const record of pending.incidents.keys()) {
      // What a cluster has once shown to be an incident stays one, and goes on to recover or fall quiet.
      if (record.setAside && this.isLive) this.admit(record);
      record.title = titleOf({ ...record, resources: victimsOf(record) });
      const mark = record.lastSeen === null ? undefined : announceChange(record, now, this.liveSince);
      if (mark) pending.marks.push(mark);
    }
    if (pending.marks.some(({ type }) => type === "recovered")) this.announceRoots(now);
    this.pending = new Pending(this.isLive);
    return pending.toBatch();
  }

  /** A root that no check can judge recovers when its symptoms do. */
  private announceRoots(now: Millis): void {
    const records = this.records();
    const isUnjudged = (record: IncidentRecord): boolean =>
      record.announced !== undefined && record.announced !== "recovered" && record.diagnosis?.verdict !== "present";
    const unjudged = records.filter(isUnjudged);
    if (unjudged.length === 0) return;
    const folding = fold(records);
    for (const record of unjudged) {
      record.provedOverAt = provedOverAt(record, folding.telltalesOf(record));
      const mark = record.provedOverAt === undefined ? undefined : announceChange(record, now, this.liveSince);
      if (!mark) continue;
      this.pending.touch(record, []);
      this.pending.marks.push(mark);
    }
  }

  private admit(record: IncidentRecord): void {
    const now = this.options.now();
    record.setAside = reasonToSetAside(record, { now, isLive: true });
    // An author wants to hear of each failure of the program at once, as of a test run's.
    if (record.origins.some(isCommand)) record.setAside &&= reasonToSetAside(record, { now, countsEnded: true });
  }

  private get isLive(): boolean {
    return this.options.scope.type !== "files";
  }

  /** A cluster soon forgets an event or a pod, but a file can come again for as long as its incident lasts. */
  keepCount(key: string, count: Json, incidentId: string): void {
    this.pending.counts.set(key, [key, count, this.options.scope.type === "files" ? incidentId : undefined]);
  }

  private count(entry: Entry, finding: Finding): IncidentRecord | undefined {
    const { pending, options } = this;
    const repeats = this.series.repeatsIn(entry);
    if (repeats <= 0) return void options.onRepeat?.(this.correlator.lookUp(entry, finding), entry, finding);
    const { incident, resource, isFirst } = this.correlator.add(entry, finding, repeats);
    const { record } = incident;
    if (entry.series) this.keepCount(...this.series.advance(entry.series), record.id);
    if (options.otherKey && record.storedAt === undefined) {
      const hashed = finding.idBasis ? fingerprintsOf(entry, finding).hashed : record.fingerprint;
      pending.aliases.set(incidentId(options.otherKey, hashed), record.id);
    }
    if (this.isLive && record.storedAt === undefined) this.admit(record);
    record.storedAt = options.now();
    options.onCounted?.(record, entry, finding);
    pending.touch(record, resource ? [resource] : []);

    if (pending.evidenceCount(record.id) >= (options.maxEvidence ?? Number.POSITIVE_INFINITY)) return record;
    pending.addEvidence({
      incidentId: record.id,
      resourceKey: resource?.key ?? null,
      exemplar: isFirst,
      time: entry.time,
      witness: entry.witness,
      repeats,
      summary: finding.summary,
      raw: entry.raw,
      attemptId: entry.attemptId,
      origin: entry.origin,
      surroundings: entry.surroundings,
    });
    return record;
  }
}
