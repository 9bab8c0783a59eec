import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { type Folding, fold } from "@/lib/incidents/fold";
import { mutedIdOf } from "@/lib/incidents/former-ids";
import { whySetAside } from "@/lib/incidents/severity";
import { statusOf } from "@/lib/incidents/status";
import { currentVerdict, type IncidentRecord } from "@/lib/model/incident";
import type { Millis } from "@/lib/model/time";
import type { IncidentIndex } from "./incident-index";
import { perRecord, type RatedIncident } from "./rated-incident";

/** In a store with more incidents, no request waits for a fold that only repeated failures call for. */
export const FOLDED_AT_ONCE = 2000;
/** Such folds take this share of the thread's time at most. */
const BACKGROUND_SHARE = 0.05;
/** Viewers who see the same of a scope share one. */
const KEPT_PER_SCOPE = 32;

const inBackground = pLimit(1);
/** How long the background waits before its next fold. */
let rest = 0;
const kept = new WeakMap<IncidentIndex, Map<string, FoldedScope[]>>();

/** What links are made of, apart from times, counts and the volatile parts of a text. */
const outlineOf = perRecord((record) => {
  const { id, partial, template, stopsController, tally, resources, origins, diagnosis } = record;
  return JSON.stringify([
    [id, partial, template, stopsController, whySetAside(record), Object.keys(tally)],
    resources.map(({ ref, owner, guessed }) => [ref, owner, guessed]),
    origins.map(({ namespace, workload, pod }) => [namespace, workload ?? pod]),
    [currentVerdict(record) === "recovered", diagnosis?.verdict, diagnosis?.waitsFor, diagnosis?.provides],
    diagnosis?.wasKilled,
  ]);
});

function isSameList<T>(a: readonly T[], b: readonly T[], isAlike: (a: T, b: T) => boolean = () => false): boolean {
  return a === b || (a.length === b.length && a.every((one, index) => one === b[index] || isAlike(one, b[index] as T)));
}

function isSameRating(a: RatedIncident, b: RatedIncident): boolean {
  return (
    a.status === b.status &&
    a.severity === b.severity &&
    a.setAside === b.setAside &&
    a.root === b.root &&
    a.record.facts.reason === b.record.facts.reason &&
    isSameList(a.symptoms, b.symptoms) &&
    isDeepStrictEqual(a.mute, b.mute)
  );
}

/** What a viewer sees of one scope, folded and rated. It is kept between requests, since little changes from one to the next. */
export class FoldedScope {
  folding: Folding;
  private isRefoldDue = false;
  /** In the order of `records`. */
  private ratings: (RatedIncident | undefined)[] = [];
  private hasNewLinks = false;

  constructor(public records: readonly IncidentRecord[]) {
    this.folding = fold(records);
  }

  /** Moves on to later states of the same incidents. Their links stay until the background has folded them anew. */
  advanceTo(records: readonly IncidentRecord[], mayLag: boolean): void {
    const isUnchanged = isSameList(this.records, records);
    if (!isUnchanged)
      this.ratings = records.map((record, index) => (record === this.records[index] ? this.ratings[index] : undefined));
    this.records = records;
    if (isUnchanged) return;
    if (mayLag) this.refoldLater();
    else this.refold();
  }

  /** A rating that has not changed is the very same object, so it can key a cache. */
  rate({ mutes }: IncidentIndex, now: Millis, rate: (record: IncidentRecord) => RatedIncident): RatedIncident[] {
    const { hasNewLinks } = this;
    this.hasNewLinks = false;
    const ratings = this.records.map((record, index) => {
      const last = this.ratings[index];
      if (!last) return rate(record);
      const standsAlone = !hasNewLinks && !last.root && last.symptoms.length === 0;
      const isMuted = last.mute !== null || mutes.has(mutedIdOf(record, mutes));
      if (standsAlone && !isMuted && statusOf(record, now) === last.status) return last;
      const rated = rate(record);
      return isSameRating(rated, last) ? last : rated;
    });
    this.ratings = ratings;
    return ratings;
  }

  private refoldLater(): void {
    this.folding = this.folding.carriedTo(this.records);
    if (this.isRefoldDue) return;
    this.isRefoldDue = true;
    void inBackground(async () => {
      await sleep(rest, undefined, { ref: false });
      const startedAt = performance.now();
      this.refold();
      rest = (performance.now() - startedAt) / BACKGROUND_SHARE;
    });
  }

  private refold(): void {
    this.isRefoldDue = false;
    this.folding = fold(this.records);
    this.hasNewLinks = true;
  }
}

/** `visible` is all that a viewer may see of the scope. Any new incident, object or verdict among it is folded at once. */
export function foldScope(index: IncidentIndex, scope: string, visible: readonly IncidentRecord[]): FoldedScope {
  const byScope = kept.get(index) ?? new Map<string, FoldedScope[]>();
  const recent = byScope.get(scope) ?? [];
  const alike = recent.find(({ records }) => isSameList(records, visible, (a, b) => outlineOf(a) === outlineOf(b)));
  alike?.advanceTo(visible, index.size > FOLDED_AT_ONCE);
  const folded = alike ?? new FoldedScope(visible);
  byScope.set(scope, [folded, ...recent.filter((other) => other !== folded)].slice(0, KEPT_PER_SCOPE));
  for (const key of byScope.keys()) if (!index.byScope.has(key)) byScope.delete(key);
  kept.set(index, byScope);
  return folded;
}
