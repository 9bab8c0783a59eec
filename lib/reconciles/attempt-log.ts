import type { AttemptsKept, AttemptsWanted } from "@/lib/model/attempts";
import type { Origin } from "@/lib/model/entry";
import { qualifiedName, type Ref, sameObject } from "@/lib/model/ref";
import type { Millis } from "@/lib/model/time";
import type { ObjectWrite } from "@/lib/model/write";
import { readTrack } from "./read-track";
import type { Subject } from "./spotter";
import { keyOfAttempt, Track, type TrackState } from "./track";

/** For all of a cluster's objects. */
const BUDGET_BYTES = 32 * 1024 * 1024;
const LISTINGS_KEPT = 16;

/** Each object's latest attempts, in memory only. Their lines are parsed and redacted when someone looks. */
export class AttemptLog {
  private readonly byName = new Map<string, Track[]>();
  /** With the size that each is counted at, and when it last grew by the count of changes. */
  private readonly tracks = new Map<Track, { size: number; grewAt: number }>();
  /** A loop drops an attempt within moments of its being listed, and so before anyone could open it. */
  private listed: TrackState[] = [];
  private size = 0;
  private changes = 0;
  private hasForgotten = false;

  constructor(
    private readonly since: Millis,
    private readonly budget: number = BUDGET_BYTES,
  ) {}

  read({ object, open }: AttemptsWanted): AttemptsKept {
    const current = this.tracksOn(object).map((track) => track.copy());
    const hasIt = (track: TrackState): boolean =>
      sameObject(track.subject.object, object) && track.attempts.some((one) => keyOfAttempt(track, one) === open);
    const tracks = open === undefined ? current : [...current, ...this.listed].filter(hasIt).slice(0, 1);
    const dropping = tracks.filter(({ notKept }) => notKept.good + notKept.failed > 0);
    this.listed = [...new Set([...dropping, ...this.listed])].slice(0, LISTINGS_KEPT);
    const series = tracks.map((track) => readTrack(track, open));
    return { series, since: this.since, hasForgotten: this.hasForgotten };
  }

  noteWrite(write: ObjectWrite): void {
    if (write.idle) for (const track of this.tracksOn(write.ref)) track.addWrite(write);
  }

  trackOf(subject: Subject, origin: Origin): Track {
    const alike = this.byName.get(subject.key) ?? [];
    const known = alike.find(
      (track) =>
        track.subject.controller === subject.controller &&
        track.origin.workload === origin.workload &&
        track.origin.namespace === origin.namespace &&
        sameObject(track.subject.object, subject.object),
    );
    if (known && !known.subject.object.kind && subject.object.kind) known.subject = structuredClone(subject);
    if (known) return known;
    const track = new Track(`${this.since.toString(36)}-${++this.changes}`, structuredClone(subject), origin);
    this.byName.set(track.subject.key, [...alike, track]);
    this.tracks.set(track, { size: 0, grewAt: this.changes });
    return track;
  }

  /** Counts what a track has gained. */
  account(track: Track): void {
    const counted = this.tracks.get(track);
    if (!counted) return;
    this.size += track.size - counted.size;
    counted.size = track.size;
    counted.grewAt = ++this.changes;
    if (this.size > this.budget) this.forgetQuietest();
  }

  private tracksOn(object: Ref): Track[] {
    return this.byName.get(qualifiedName(object))?.filter(({ subject }) => sameObject(subject.object, object)) ?? [];
  }

  /** A quarter goes at once, so that sorting is rare. What is failing goes last. */
  private forgetQuietest(): void {
    const isFailing = ({ attempts }: Track): number => Number(attempts.at(-1)?.hasFailed ?? false);
    const inOrder = [...this.tracks].sort(
      ([a, one], [b, other]) => isFailing(a) - isFailing(b) || one.grewAt - other.grewAt,
    );
    for (const [track, { size }] of inOrder) {
      if (this.size <= 0.75 * this.budget) break;
      this.size -= size;
      this.tracks.delete(track);
      const name = track.subject.key;
      const others = this.byName.get(name)?.filter((other) => other !== track) ?? [];
      if (others.length > 0) this.byName.set(name, others);
      else this.byName.delete(name);
    }
    this.hasForgotten = true;
  }
}
