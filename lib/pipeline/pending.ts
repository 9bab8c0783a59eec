import type { Batch, Bulk } from "@/lib/model/batch";
import type { Entry } from "@/lib/model/entry";
import type { IncidentRecord, ResourceRecord } from "@/lib/model/incident";
import type { ControllerInfo, ObjectInfo, Source } from "@/lib/model/inventory";
import type { Json } from "@/lib/model/json";
import type { Mark } from "@/lib/model/mark";
import { redactSurroundings } from "@/lib/parsing/redact";

/** Evidence is cut to this; the whole line was classified. */
const MAX_RAW_LENGTH = 32_768;
const MAX_NEARBY_LENGTH = 2048;
/** Of an incident's failures in one batch. In a storm, the lines around the others are just more of it. */
export const SURROUNDED_AT_EACH_END = 3;
/** Of one batch, besides exemplars. A storm over many incidents would otherwise redact and store each line ten times. */
const SURROUNDED_IN_ALL = 500;
/** With more in a live batch, only each incident's latest failure keeps its lines. A file's batch is large in any case. */
const STORM = 100;

export interface EvidenceLimit {
  failures: number;
  characters: number;
}

/** What has changed since the last commit. */
export class Pending {
  readonly incidents = new Map<IncidentRecord, Set<ResourceRecord>>();
  readonly removedIncidents: string[] = [];
  readonly aliases = new Map<string, string>();
  readonly failures: Batch["failures"] = [];
  readonly marks: Mark[] = [];
  readonly objects: ObjectInfo[] = [];
  readonly sources = new Map<string, Source | null>();
  readonly controllers = new Map<string, ControllerInfo | null>();
  readonly cursors = new Map<string, () => Json>();
  /** How far each series and each unlisted resource has been counted. */
  readonly counts = new Map<string, Batch["cursors"][number]>();
  private readonly evidenceByIncident = new Map<string, Batch["failures"]>();
  private evidenceLength = 0;
  /** Something that people are waiting to see, and not just progress. */
  urgent = false;

  constructor(private readonly isLive: boolean) {}

  touch(record: IncidentRecord, resources: readonly ResourceRecord[]): void {
    const changed = this.incidents.get(record) ?? new Set();
    this.incidents.set(record, changed);
    for (const resource of resources) changed.add(resource);
    this.urgent = true;
  }

  /** A few huge lines weigh as much as many small ones. */
  exceeds(limit: EvidenceLimit): boolean {
    return this.failures.length >= limit.failures || this.evidenceLength >= limit.characters;
  }

  evidenceCount(incidentId: string): number {
    return this.evidenceByIncident.get(incidentId)?.length ?? 0;
  }

  addEvidence(failure: Batch["failures"][number]): void {
    const own = this.evidenceByIncident.get(failure.incidentId) ?? [];
    this.evidenceByIncident.set(failure.incidentId, own);
    this.failures.push(failure);
    this.evidenceLength += failure.raw.length;
    const displaced = own.push(failure) - 1 - SURROUNDED_AT_EACH_END;
    if (displaced >= SURROUNDED_AT_EACH_END) (own[displaced] ?? failure).surroundings = undefined;
  }

  /** Takes out the part that grows with the input, and leaves the rest pending. */
  takeBulk(): Bulk {
    const failures = this.failures.splice(0);
    this.limitSurroundings(failures);
    const cursors = [...this.counts.values(), ...Array.from(this.cursors, ([key, at]): [string, Json] => [key, at()])];
    for (const map of [this.counts, this.cursors, this.evidenceByIncident]) map.clear();
    this.evidenceLength = 0;
    return { failures: failures.map(bounded), objects: this.objects.splice(0), cursors };
  }

  toBatch(): Batch {
    return {
      ...this.takeBulk(),
      incidents: Array.from(this.incidents, ([record, changed]) => ({ record, changedResources: [...changed] })),
      removedIncidents: this.removedIncidents,
      aliases: [...this.aliases],
      marks: this.marks,
      sources: [...this.sources],
      controllers: [...this.controllers],
    };
  }

  private limitSurroundings(failures: Batch["failures"]): void {
    const surrounded = failures.filter(({ surroundings, exemplar }) => surroundings && !exemplar);
    const wanted =
      this.isLive && surrounded.length > STORM
        ? surrounded.filter((failure) => failure === this.evidenceByIncident.get(failure.incidentId)?.at(-1))
        : surrounded;
    const spared = new Set(wanted.slice(-SURROUNDED_IN_ALL));
    for (const failure of surrounded) if (!spared.has(failure)) failure.surroundings = undefined;
  }
}

/** Keeps both ends, because the cause is at the end of a long error. */
export function shorten(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const half = maxLength / 2;
  return `${text.slice(0, half)} … ${text.length - maxLength} characters left out … ${text.slice(-half)}`;
}

export function bounded<Evidence extends Pick<Entry, "raw" | "surroundings">>(failure: Evidence): Evidence {
  const raw = shorten(failure.raw, MAX_RAW_LENGTH);
  const nearby = failure.surroundings && redactSurroundings(failure.surroundings, raw);
  const cut = (lines: string[]): string[] => lines.map((line) => shorten(line, MAX_NEARBY_LENGTH));
  return {
    ...failure,
    raw,
    surroundings: nearby && { before: cut(nearby.before), after: cut(nearby.after), attempt: cut(nearby.attempt) },
  };
}
