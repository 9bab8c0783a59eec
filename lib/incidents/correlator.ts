import type { Entry } from "@/lib/model/entry";
import type { Finding } from "@/lib/model/finding";
import type { IncidentRecord, ResourceRecord } from "@/lib/model/incident";
import { qualifiedName, type Ref } from "@/lib/model/ref";
import { MINUTE } from "@/lib/model/time";
import { fingerprintOf, incidentId, subjectOf } from "./fingerprint";
import { OpenIncident, type Sighting } from "./open-incident";
import { isNoise } from "./severity";
import { affects } from "./victims";

export interface Caps {
  incidents: number;
  /** Incidents with no culprit, for one controller and kind. */
  templates: number;
  resourcesPerIncident: number;
  resources: number;
}

export const DEFAULT_CAPS: Caps = {
  incidents: 10_000,
  templates: 1000,
  resourcesPerIncident: 5000,
  resources: 100_000,
};

/** Past a cap, failures are still counted, in one incident for each cause. */
export const OVERFLOW_TEMPLATE = "(too many different messages to keep apart)";

interface Options {
  scopeKey: string;
  caps: Caps;
  ownerOf(ref: Ref): Ref | undefined;
  /** An id that now stands for another incident. */
  onAlias(alias: string, incident: IncidentRecord): void;
  onCap(cap: keyof Caps): void;
}

export interface Placement {
  incident: OpenIncident;
  resource: ResourceRecord | null;
  /** The first failure of this incident or of this resource. */
  isFirst: boolean;
  /** How much the incident's count grew. */
  added: number;
}

/** Decides which incident each failure belongs to. It touches neither clock nor storage. */
export class Correlator {
  private readonly byId = new Map<string, OpenIncident>();
  private readonly aliases = new Map<string, string>();
  /** Saves hashing each failure's fingerprint. */
  private readonly byFingerprint = new Map<string, OpenIncident>();
  /** By the qualified name of each resource and of its owner. */
  private readonly byObject = new Map<string, Set<OpenIncident>>();
  private readonly templateCounts = new Map<string, number>();
  private resourceCount = 0;
  private lastLostLease: OpenIncident | undefined;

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
    const subject = subjectOf(entry.controller, (finding.object ?? entry.object)?.kind);
    return this.known(fingerprintOf(finding, subject))?.record;
  }

  add(entry: Entry, finding: Finding, repeats: number): Placement {
    const object = finding.object ?? entry.object;
    const restated = this.restatedBy(entry, finding, object);
    const incident = restated ?? this.incidentFor(entry, finding, object);
    const sighting: Sighting = { entry, finding, repeats, echo: restated !== undefined };
    if (finding.cause === "leadership-lost" && finding.culprit) this.lastLostLease = incident;

    const guessed = (finding.object ? finding.objectGuessed : entry.objectGuessed) ?? false;
    const resource = !object
      ? null
      : restated
        ? (incident.find(object) ?? null)
        : this.resourceIn(incident, object, guessed);
    const isFirst = (resource ?? incident.record).count === 0;
    return { incident, resource, isFirst, added: incident.count(sighting, resource) };
  }

  remove(id: string): void {
    const incident = this.byId.get(id);
    if (!incident) return;
    const { record } = incident;
    this.byId.delete(id);
    this.resourceCount -= record.resources.length;
    this.countTemplate(record, -1);
    for (const [fingerprint, known] of this.byFingerprint)
      if (known === incident) this.byFingerprint.delete(fingerprint);
    for (const [alias, target] of this.aliases) if (target === id) this.aliases.delete(alias);
    for (const { ref, owner } of record.resources) {
      for (const name of [ref, owner ?? ref].map(qualifiedName)) {
        const incidents = this.byObject.get(name);
        if (incidents?.delete(incident) && incidents.size === 0) this.byObject.delete(name);
      }
    }
  }

  /** The incident that already explains what this entry only says again. */
  private restatedBy(entry: Entry, finding: Finding, object: Ref | undefined): OpenIncident | undefined {
    if (finding.cause === "leadership-lost" && !finding.culprit) {
      // A replica names the Lease that it failed to renew, and then exits with a line that names nothing.
      const lost = this.lastLostLease?.record;
      const samePod = !entry.origin || lost?.origins.some(({ pod }) => pod === entry.origin?.pod);
      const justBefore = Math.abs((entry.time ?? lost?.lastSeen ?? 0) - (lost?.lastSeen ?? 0)) < MINUTE;
      return samePod && justBefore ? this.lastLostLease : undefined;
    }
    if (!entry.restates || !object) return undefined;
    return this.incidentsOn(object).find(
      ({ record }) => !isNoise(record) && record.diagnosis?.verdict !== "recovered" && affects(record, object),
    );
  }

  private incidentFor(entry: Entry, finding: Finding, object: Ref | undefined): OpenIncident {
    const subject = subjectOf(entry.controller, object?.kind);
    const fingerprint = fingerprintOf(finding, subject);
    const known = this.known(fingerprint);
    if (known) return known;

    const twin = object && !finding.culprit ? this.seenByAnotherWitness(entry, finding, object) : undefined;
    if (twin) {
      const alias = incidentId(this.options.scopeKey, fingerprint);
      this.aliases.set(alias, twin.record.id);
      this.options.onAlias(alias, twin.record);
      return twin;
    }

    const cap = this.capReached(finding, subject);
    if (!cap) return this.register(newRecord(this.options.scopeKey, fingerprint, finding));
    this.options.onCap(cap);
    const overflow = { ...finding, culprit: null, template: OVERFLOW_TEMPLATE };
    const shared = fingerprintOf(overflow, cap === "templates" ? subject : "");
    return this.known(shared) ?? this.register(newRecord(this.options.scopeKey, shared, overflow));
  }

  /** Logs, events and conditions name a controller differently, so the same error on the same object ties them. */
  private seenByAnotherWitness(
    { witness }: Entry,
    { cause, template }: Finding,
    object: Ref,
  ): OpenIncident | undefined {
    const owner = this.options.ownerOf(object);
    return [object, ...(owner ? [owner] : [])]
      .flatMap((ref) => this.incidentsOn(ref))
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

  private resourceIn(incident: OpenIncident, object: Ref, guessed: boolean): ResourceRecord | null {
    const resource = incident.find(object) ?? this.addResource(incident, object, guessed);
    if (!resource) return null;
    if (!guessed) incident.confirm(resource, object);
    if (!resource.owner) {
      resource.owner = this.options.ownerOf(resource.ref);
      if (resource.owner) this.indexObject(resource.owner, incident);
    }
    return resource;
  }

  private addResource(incident: OpenIncident, object: Ref, guessed: boolean): ResourceRecord | null {
    const { caps, onCap } = this.options;
    const incidentIsFull = incident.record.resources.length >= caps.resourcesPerIncident;
    if (incidentIsFull || this.resourceCount >= caps.resources) {
      incident.record.resourcesCapped = true;
      onCap(incidentIsFull ? "resourcesPerIncident" : "resources");
      return null;
    }
    const resource = incident.addResource(object, guessed);
    this.resourceCount += 1;
    this.indexObject(resource.ref, incident);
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
    const incident = new OpenIncident(record);
    this.byId.set(record.id, incident);
    this.resourceCount += record.resources.length;
    this.countTemplate(record, 1);
    for (const { ref, owner } of record.resources) {
      this.indexObject(ref, incident);
      if (owner) this.indexObject(owner, incident);
    }
    return incident;
  }

  private countTemplate({ culprit, fingerprint }: IncidentRecord, change: number): void {
    if (culprit) return;
    const subject = fingerprint.split("|")[2] ?? "";
    this.templateCounts.set(subject, (this.templateCounts.get(subject) ?? 0) + change);
  }

  private incidentsOn(ref: Ref): OpenIncident[] {
    return [...(this.byObject.get(qualifiedName(ref)) ?? [])];
  }

  private indexObject(ref: Ref, incident: OpenIncident): void {
    const name = qualifiedName(ref);
    this.byObject.set(name, (this.byObject.get(name) ?? new Set()).add(incident));
  }
}

function newRecord(scope: string, fingerprint: string, finding: Finding): IncidentRecord {
  const { cause, culprit, summary, chain, facts, template, disposition } = finding;
  return {
    id: incidentId(scope, fingerprint),
    fingerprint,
    scope,
    cause,
    culprit,
    title: "",
    summary,
    chain,
    facts,
    template,
    permissions: [],
    controllers: [],
    origins: [],
    resources: [],
    count: 0,
    tally: {},
    firstSeen: null,
    lastSeen: null,
    streak: { since: null, count: 0 },
    persistent: false,
    activity: [],
    disposition,
    stopsController: false,
  };
}
