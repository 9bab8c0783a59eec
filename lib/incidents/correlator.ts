import type { Entry } from "@/lib/model/entry";
import type { Finding } from "@/lib/model/finding";
import type { IncidentRecord, ResourceRecord } from "@/lib/model/incident";
import { copyOfRef, type Ref } from "@/lib/model/ref";
import { LatestAttempts } from "./attempts";
import { type Caps, OVERFLOW_TEMPLATE } from "./caps";
import { fingerprintOf, fingerprintsOf, incidentId, subjectOf } from "./fingerprint";
import { noteFormerId } from "./former-ids";
import { couldHaveLogged, isNamelessLoss } from "./lost-lease";
import { newRecord } from "./new-record";
import { ObjectIndex } from "./object-index";
import { type ClassifiedEntry, OpenIncident, voiceOf } from "./open-incident";
import { isNoise } from "./severity";
import { UNLISTED, type UnlistedResources } from "./unlisted-resources";
import { affects } from "./victims";

interface Options {
  scopeKey: string;
  caps: Caps;
  ownerOf(ref: Ref): Ref | undefined;
  /** Adds the kind, where the cluster's objects tell it. Ids never depend on that. */
  identify(ref: Ref): Ref;
  /** An id that now stands for another incident. */
  onAlias(alias: string, incident: IncidentRecord): void;
  onCap(cap: keyof Caps): void;
  unlisted: UnlistedResources;
}

interface Placement {
  incident: OpenIncident;
  resource: ResourceRecord | null;
  /** The first failure of this incident or of this resource. */
  isFirst: boolean;
}

/** A token that differs on every line would otherwise add an alias with each. */
const MOST_FORMER_IDS = 100;

/** One that lacks only confirmation gets it from that status. */
function couldExplainStatus(record: IncidentRecord): boolean {
  const judged = record.setAside === "unconfirmed" ? { ...record, setAside: undefined } : record;
  return !isNoise(judged) && record.diagnosis?.verdict !== "recovered";
}

/** Decides which incident each failure belongs to. It touches neither clock nor storage. */
export class Correlator {
  private readonly byId = new Map<string, OpenIncident>();
  private readonly aliases = new Map<string, string>();
  /** Saves hashing each failure's fingerprint. */
  private readonly byFingerprint = new Map<string, OpenIncident>();
  private readonly byObject = new ObjectIndex();
  private readonly attempts = new LatestAttempts();
  private readonly templateCounts = new Map<string, number>();
  private resourceCount = 0;
  /** The latest to fail comes last. */
  private readonly lostLeases = new Set<OpenIncident>();

  constructor(private readonly options: Options) {}

  restore(records: IncidentRecord[], aliases: [string, string][]): void {
    for (const record of records) this.register(record);
    for (const [alias, id] of aliases) this.aliases.set(alias, id);
  }

  get(id: string): OpenIncident | undefined {
    return this.byId.get(id) ?? this.byId.get(this.aliases.get(id) ?? "");
  }

  records(): IncidentRecord[] {
    return Array.from(this.byId.values(), ({ record }) => record);
  }

  /** The incident that a failure was counted in, without counting it again. */
  lookUp(entry: Entry, finding: Finding): IncidentRecord | undefined {
    const { shown, hashed } = fingerprintsOf(entry, finding);
    return (this.known(hashed) ?? this.known(shown))?.record;
  }

  add(entry: Entry, finding: Finding, repeats: number): Placement {
    const object = finding.object ?? entry.object;
    const restated = this.restatedBy(entry, finding, object);
    const incident = restated ?? this.incidentFor(entry, finding, object);
    if (!restated) noteFormerId(incident.record, entry, finding);
    const classified: ClassifiedEntry = { entry, finding, repeats, echo: restated !== undefined };
    if (this.lostLeases.delete(incident)) this.lostLeases.add(incident);

    const guessed = (finding.object ? finding.objectGuessed : entry.objectGuessed) ?? false;
    const resource = !object
      ? null
      : restated
        ? (incident.find(object) ?? null)
        : this.resourceIn(incident, this.options.identify(object), guessed);
    const listed = resource?.key === UNLISTED ? null : resource;
    const isFirst = (listed ?? incident.record).count === 0;
    incident.count(classified, resource);
    return { incident, resource: listed, isFirst };
  }

  remove(ids: string[]): void {
    for (const incident of ids.flatMap((id) => this.byId.get(id) ?? [])) {
      const { record } = incident;
      this.byId.delete(record.id);
      this.byObject.remove(incident);
      this.resourceCount -= record.resources.length;
      this.countTemplate(record, -1);
      this.lostLeases.delete(incident);
    }
    if (ids.length > 0) this.byFingerprint.clear();
    for (const [alias, id] of this.aliases) if (!this.byId.has(id)) this.aliases.delete(alias);
  }

  /** The incident that already explains what this entry only says again. */
  private restatedBy(entry: Entry, finding: Finding, object: Ref | undefined): OpenIncident | undefined {
    if (isNamelessLoss(finding)) {
      return [...this.lostLeases].findLast(({ record }) => couldHaveLogged(record, entry));
    }
    if (!entry.restates || !object) return undefined;
    return this.byObject.on(object).find(({ record }) => couldExplainStatus(record) && affects(record, object));
  }

  private incidentFor(entry: Entry, finding: Finding, object: Ref | undefined): OpenIncident {
    const { shown, hashed } = fingerprintsOf(entry, finding);
    const twin = (): OpenIncident | undefined =>
      object && !finding.culprit ? this.seenByAnotherWitness(entry, finding, object) : undefined;
    const existing = this.known(hashed) ?? this.known(shown) ?? twin();
    if (existing) return this.answerTo(existing.record.count < MOST_FORMER_IDS ? [shown, hashed] : [shown], existing);

    const subject = subjectOf(entry.controller, object?.kind);
    const cap = this.capReached(finding, subject);
    if (!cap) {
      const record = { ...newRecord(this.options.scopeKey, hashed, finding), fingerprint: shown };
      return this.answerTo([shown], this.register(record));
    }
    this.options.onCap(cap);
    const overflow = { ...finding, culprit: null, template: OVERFLOW_TEMPLATE };
    const shared = fingerprintOf(overflow, cap === "templates" ? subject : "");
    return this.known(shared) ?? this.register(newRecord(this.options.scopeKey, shared, overflow));
  }

  /** Makes the ids of these fingerprints resolve to the incident, unless they resolve already. */
  private answerTo(fingerprints: string[], incident: OpenIncident): OpenIncident {
    for (const fingerprint of fingerprints) {
      if (this.known(fingerprint)) continue;
      const alias = incidentId(this.options.scopeKey, fingerprint);
      this.aliases.set(alias, incident.record.id);
      this.options.onAlias(alias, incident.record);
    }
    return incident;
  }

  /** Logs, events and conditions name a controller differently, so the same error on the same object ties them. */
  private seenByAnotherWitness(entry: Entry, { cause, template }: Finding, object: Ref): OpenIncident | undefined {
    const owner = this.options.ownerOf(object);
    // An event that its controller also logs is a witness of its own.
    const [witness] = voiceOf(entry).split(":");
    return [object, ...(owner ? [owner] : [])]
      .flatMap((ref) => this.byObject.on(ref))
      .find(
        ({ record }) =>
          record.cause === cause &&
          record.template === template &&
          !record.culprit &&
          !Object.keys(record.tally).some((voice) => voice.split(":")[0] === witness),
      );
  }

  private capReached({ culprit }: Finding, subject: string): "incidents" | "templates" | undefined {
    const { caps } = this.options;
    if (this.byId.size >= caps.incidents) return "incidents";
    return !culprit && (this.templateCounts.get(subject) ?? 0) >= caps.templates ? "templates" : undefined;
  }

  private resourceIn(incident: OpenIncident, object: Ref, guessed: boolean): ResourceRecord {
    const resource = incident.find(object) ?? this.addResource(incident, object, guessed);
    if (!guessed) incident.confirm(resource, object);
    else if (!resource.ref.kind && object.kind && resource.key !== UNLISTED) resource.ref = copyOfRef(object);
    if (!resource.owner && resource.key !== UNLISTED) {
      resource.owner = this.options.ownerOf(resource.ref);
      if (resource.owner) this.byObject.add(incident, resource);
    }
    return resource;
  }

  private addResource(incident: OpenIncident, object: Ref, guessed: boolean): ResourceRecord {
    const { caps, onCap, unlisted } = this.options;
    const incidentIsFull = incident.record.resources.length >= caps.resourcesPerIncident;
    // Room that others free later is not used, or a resource could be both listed and not.
    if (incidentIsFull || this.resourceCount >= caps.resources || incident.record.unlisted) {
      incident.record.resourcesCapped = true;
      onCap(incidentIsFull ? "resourcesPerIncident" : "resources");
      return unlisted.take(incident.record, object, guessed);
    }
    const resource = incident.addResource(object, guessed);
    this.resourceCount += 1;
    this.byObject.add(incident, resource);
    return resource;
  }

  private known(fingerprint: string): OpenIncident | undefined {
    const cached = this.byFingerprint.get(fingerprint);
    if (cached) return cached;
    const incident = this.get(incidentId(this.options.scopeKey, fingerprint));
    if (incident) this.byFingerprint.set(fingerprint, incident);
    return incident;
  }

  private register(record: IncidentRecord): OpenIncident {
    const incident = new OpenIncident(record, this.attempts);
    this.byId.set(record.id, incident);
    if (record.cause === "leadership-lost" && record.culprit) this.lostLeases.add(incident);
    this.resourceCount += record.resources.length;
    this.countTemplate(record, 1);
    for (const resource of record.resources) this.byObject.add(incident, resource);
    return incident;
  }

  private countTemplate({ culprit, fingerprint }: IncidentRecord, change: number): void {
    if (culprit) return;
    const subject = fingerprint.split("|")[2] ?? "";
    const count = (this.templateCounts.get(subject) ?? 0) + change;
    if (count > 0) this.templateCounts.set(subject, count);
    else this.templateCounts.delete(subject);
  }
}
