import { isDeleteCall } from "@/lib/kube/delete-calls";
import { isBuiltIn } from "@/lib/kube/kinds";
import { isCommand } from "@/lib/model/command";
import { detach } from "@/lib/model/detach";
import type { Diagnosis } from "@/lib/model/diagnosis";
import type { Entry, Level, Origin } from "@/lib/model/entry";
import type { Disposition, Finding, Permission } from "@/lib/model/finding";
import type { IncidentRecord, ResourceRecord, Tally } from "@/lib/model/incident";
import { copyOfRef, qualifiedName, type Ref, sameObject } from "@/lib/model/ref";
import { type Millis, SECOND } from "@/lib/model/time";
import { addActivity } from "./activity";
import { attemptOf, type LatestAttempts } from "./attempts";
import { controllerKey } from "./fingerprint";
import { newResource } from "./new-record";
import {
  endStreak,
  extendStreak,
  failsEveryRetry,
  hasOutlasted,
  isPersistent,
  SHORTEST_BREAK,
  type TimeSpan,
} from "./streak";
import { UNLISTED } from "./unlisted-resources";

const MAX_SPANS = { incident: 240, resource: 48 };
const MAX_LISTED = { controllers: 20, origins: 20, reporters: 6, permissions: 200 };
const DISPOSITIONS: Disposition[] = ["harmless", "transient", "failure"];
const LEVELS: (Level | null | undefined)[] = [undefined, "debug", "info", "warning", null, "error", "fatal"];
/** An object that is converged, and has not failed for this long, has healed. */
const HEALED_AFTER = 30 * SECOND;

export interface ClassifiedEntry {
  entry: Entry;
  finding: Finding;
  /** New failures that the entry reports. */
  repeats: number;
  /** It says again what the incident already knows, so it is evidence and nothing more. */
  echo?: boolean;
}

/** An incident that is taking failures: its record, and the lookups that counting needs. */
export class OpenIncident {
  private readonly byName = new Map<string, ResourceRecord[]>();
  /** The sum of the resources' counts. A guess may be another name for a listed resource, so it is not added. */
  private attributed = 0;
  private lastUnattributed: Millis | null;

  constructor(
    readonly record: IncidentRecord,
    private readonly attempts: LatestAttempts,
  ) {
    for (const resource of record.resources) this.index(resource);
    this.attributed += record.unlisted?.count ?? 0;
    this.lastUnattributed = record.lastSeen;
  }

  find(ref: Ref): ResourceRecord | undefined {
    return this.byName.get(qualifiedName(ref))?.find((resource) => sameObject(resource.ref, ref));
  }

  addResource(ref: Ref, guessed: boolean): ResourceRecord {
    const resource = newResource(this.record.resources.length, ref, guessed);
    this.record.resources.push(resource);
    this.index(resource);
    return resource;
  }

  /** Fills in what an entry that names the resource for certain adds to it. */
  confirm(resource: ResourceRecord, ref: Ref): void {
    if (!resource.guessed && (resource.ref.kind || !ref.kind) && (resource.ref.group || !ref.group)) return;
    if (resource.guessed) this.attribute(resource, resource.count);
    resource.ref = copyOfRef({ ...resource.ref, ...ref });
    resource.guessed = undefined;
  }

  count(classified: ClassifiedEntry, resource: ResourceRecord | null): void {
    const { record } = this;
    const { entry, finding } = classified;
    const voice = voiceOf(entry);
    const repeats = this.newAttempts(classified, voice, resource);
    const span = spanOf(entry, repeats, resource ?? record);

    if (resource) {
      const added = Math.max(0, raise(resource.tally, voice, repeats) - resource.count);
      if (!resource.guessed) this.attribute(resource, added);
      // Events are throttled, so only a log shows every attempt. The scheduler and the kubelet wait longer with a pod.
      const isRace =
        finding.disposition === "transient" &&
        voice === "log" &&
        isBuiltIn(resource.ref) &&
        resource.ref.kind !== "Pod";
      extendStreak(resource.streak, resource.lastSeen, span, added, SHORTEST_BREAK[isRace ? "afterRace" : "usual"]);
      const isListed = resource.key !== UNLISTED;
      if (isListed && !classified.echo && isLatest(entry, resource)) {
        resource.summary = finding.summary;
        resource.facts = finding.facts;
      }
      if (isListed && !classified.echo) noteReporters(resource, entry);
      if (entry.objectTerminating) resource.terminating = true;
      if (!resource.deleteFailed && isDeleteCall(finding.chain, entry.reason)) resource.deleteFailed = true;
      advance(resource, span, added, isListed ? MAX_SPANS.resource : 0);
      record.persistent ||= isPersistent(resource.streak, resource.lastSeen, record.culprit);
      record.persistent ||= isCommand(entry.origin) && failsEveryRetry(resource);
    } else {
      extendStreak(record.streak, this.lastUnattributed, span, repeats);
      this.lastUnattributed = entry.time;
      record.persistent ||= isPersistent(record.streak, entry.time, record.culprit);
    }

    if (!classified.echo) record.persistent ||= hasOutlasted(entry.lasted ?? 0);
    const added = Math.max(record.count, this.attributed, raise(record.tally, voice, repeats)) - record.count;
    if (!classified.echo) this.describe(entry, finding);
    else if (entry.witness === "condition") record.restatedInStatus = true;
    if (!resource && entry.origin) countInOrigin(record, entry.origin, added);
    advance(record, span, added, MAX_SPANS.incident);
  }

  /** Returns the resources that the checks taught us something about. */
  applyDiagnosis(diagnosis: Diagnosis): ResourceRecord[] {
    this.record.diagnosis = diagnosis;
    return diagnosis.resources.flatMap(({ key, state, ref, owner }) => {
      const resource = this.record.resources[key];
      if (!resource) return [];
      const before = JSON.stringify([resource.ref, resource.owner, resource.streak]);
      if (ref && sameObject(ref, resource.ref)) resource.ref = { ...resource.ref, ...ref };
      if (owner) resource.owner = owner;
      if (diagnosis.verdict === "present" && state === "failing") {
        this.record.persistent ||= hasOutlasted(diagnosis.at - (resource.streak.since ?? diagnosis.at));
      }
      const settled = state === "converged" || state === "gone";
      if (settled && diagnosis.at - (resource.lastSeen ?? 0) > HEALED_AFTER) endStreak(resource.streak);
      return before === JSON.stringify([resource.ref, resource.owner, resource.streak]) ? [] : [resource];
    });
  }

  private attribute({ key }: ResourceRecord, count: number): void {
    this.attributed += count;
    if (key === UNLISTED && this.record.unlisted) this.record.unlisted.count += count;
  }

  private index(resource: ResourceRecord): void {
    const name = qualifiedName(resource.ref);
    this.byName.set(name, (this.byName.get(name) ?? []).concat(resource));
    if (!resource.guessed) this.attributed += resource.count;
  }

  private newAttempts(
    { entry, finding, repeats, echo }: ClassifiedEntry,
    voice: string,
    resource: ResourceRecord | null,
  ): number {
    if (echo) return 0;
    if (voice === "condition" && !entry.presumed) return (resource ?? this.record).tally.condition ? 0 : 1;
    if (voice !== "log") return repeats;
    const last = this.attempts.get(resource ?? this.record);
    if (!last && entry.attemptId !== undefined && entry.attemptId === resource?.attemptId) return 0;
    const attempt = attemptOf(entry, finding.template, resource !== null, last);
    if (resource) resource.attemptId = attempt.id;
    if (attempt === last) return 0;
    this.attempts.set(resource ?? this.record, attempt);
    return repeats;
  }

  private describe(entry: Entry, finding: Finding): void {
    const { record } = this;
    const rank = DISPOSITIONS.indexOf(finding.disposition) - DISPOSITIONS.indexOf(record.disposition);
    if (rank > 0) record.disposition = finding.disposition;
    // A harmless line that shares a culprit, such as a standby's, must not replace the account of the real failure.
    if (rank > 0 || (rank === 0 && isLatest(entry, record))) {
      record.summary = finding.summary;
      record.chain = finding.chain;
      record.facts = finding.facts;
      record.expiresAt = finding.expiresAt;
      record.teamAdvice = finding.teamAdvice;
    }
    const level = levelOf(entry);
    if (LEVELS.indexOf(level) > LEVELS.indexOf(record.level)) record.level = level;
    record.stopsController ||= finding.stopsController && rank >= 0;
    if (entry.controller) addOnce(record.controllers, entry.controller, sameController, MAX_LISTED.controllers);
    if (entry.origin) addOnce(record.origins, entry.origin, sameContainer, MAX_LISTED.origins);
    for (const permission of finding.permissions ?? []) {
      addOnce(record.permissions, permission, samePermission, MAX_LISTED.permissions);
    }
  }
}

/** Whose tally an entry goes to. */
export function voiceOf({ witness, reason }: Entry): string {
  if (witness === "event") return `event:${reason ?? ""}`;
  return witness === "log" && reason ? `logged-event:${reason}` : witness;
}

/** Events have no level above Warning, and some loggers mark an error only by its field. */
function levelOf({ level, witness, reason, error }: Entry): Level | null {
  const isWarningEvent = level === "warning" && (witness !== "log" || reason !== undefined);
  return isWarningEvent || (level === null && error !== undefined) ? "error" : level;
}

/** An event's new repeats happened some time between what we last knew and its latest. */
function spanOf({ time, series }: Entry, repeats: number, { lastSeen }: Seen): TimeSpan {
  if (time === null || repeats <= 1 || !series) return [time, time];
  const since = repeats === series.count ? series.since : lastSeen;
  return [Math.min(since ?? time, time), time];
}

type Seen = Pick<ResourceRecord, "count" | "firstSeen" | "lastSeen" | "activity">;

function isLatest({ time }: Entry, { lastSeen }: Seen): boolean {
  return time === null || lastSeen === null || time >= lastSeen;
}

function advance(seen: Seen, [since, until]: TimeSpan, added: number, maxSpans: number): void {
  seen.count += added;
  if (since === null || until === null) return;
  seen.firstSeen = Math.min(seen.firstSeen ?? since, since);
  seen.lastSeen = Math.max(seen.lastSeen ?? until, until);
  if (added <= 0 || maxSpans <= 0) return;
  // Pushing to an empty list makes room for seventeen items, and many resources fail only once.
  if (seen.activity.length === 0) seen.activity = [[since, until, added]];
  else addActivity(seen.activity, [since, until, added], maxSpans);
}

function raise(tally: Tally, voice: string, by: number): number {
  const total = (tally[voice] ?? 0) + by;
  if (by > 0) tally[voice] = total;
  return total;
}

function noteReporters(resource: ResourceRecord, { controller, origin }: Entry): void {
  for (const name of [controller, origin?.workload]) {
    if (!name || resource.reporters?.includes(name)) continue;
    resource.reporters = (resource.reporters ?? []).concat(detach(name)).slice(-MAX_LISTED.reporters);
  }
}

function countInOrigin({ origins }: IncidentRecord, origin: Origin, added: number): void {
  const listed = origins.find((other) => sameContainer(other, origin));
  if (listed) listed.count = (listed.count ?? 0) + added;
}

/** A full list drops its oldest item. */
function addOnce<T>(list: T[], item: T, same: (a: T, b: T) => boolean, max: number): void {
  if (list.includes(item) || list.some((listed) => same(listed, item))) return;
  if (list.push(structuredClone(item)) > max) list.shift();
}

function sameController(a: string, b: string): boolean {
  return controllerKey(a) === controllerKey(b);
}

function sameContainer(a: Origin, b: Origin): boolean {
  return a.pod === b.pod && a.container === b.container && a.namespace === b.namespace;
}

function samePermission(a: Permission, b: Permission): boolean {
  return a.verb === b.verb && a.resource === b.resource && a.group === b.group && a.namespace === b.namespace;
}
