import { BoundedMap } from "@/lib/model/bounded-map";
import { detach } from "@/lib/model/detach";
import type { Origin } from "@/lib/model/entry";
import { qualifiedName, type Ref, sameObject } from "@/lib/model/ref";
import { type Millis, SECOND } from "@/lib/model/time";
import type { ObjectWrite } from "@/lib/model/write";
import { statedTime } from "@/lib/parsing/line-time";
import { parseLine } from "@/lib/parsing/parse-line";
import { waitAskedIn } from "./boundaries";
import type { Sighting, Subject } from "./spotter";

const HOT = {
  /** A controller's backoff allows about ten quick retries, and a rollout a few dozen reconciles in a burst. */
  attempts: { fewest: 50, shortest: 0 },
  /** Without attempt ids, a quick burst of one message may be a single reconcile going through a list. */
  messages: { fewest: 50, shortest: 2 * SECOND },
  /** Each of these is known to have achieved nothing, so fewer will do. */
  rewrites: { fewest: 20, shortest: SECOND },
};
const LONGEST_PAUSE = SECOND;
/** Polling once a second is a choice, and with whole-second timestamps it shows no longer pause either. */
const SLOWEST_AVERAGE = SECOND / 2;
/** To ask for less is not to wait at all. */
const SHORTEST_WAIT = 100;
/** From this many on, a run's lines are searched for their own times. Most runs end sooner, and cost nothing. */
const SUSPICIOUS = 10;

const REMEMBERED = 20_000;
const RUNS_PER_NAME = 16;
const LONGEST_KEPT_TEXT = 2000;

interface Pace {
  from: Millis;
  to: Millis;
  count: number;
}

/** One object's reconciles, or its idle rewrites, that follow each other without a pause. */
export interface Run extends Omit<Subject, "key">, Pace {
  of: keyof typeof HOT;
  /** Its latest lines, by the times that they state. */
  stated?: Pace;
  /** Of attempts and messages: the log, and a line of the run that is not yet redacted. */
  origin?: Origin;
  sample?: string;
  /** Of rewrites: the latest. */
  rewrite?: ObjectWrite["idle"];
  /** The wait that the latest attempt asked for. */
  wait?: Millis;
  /** One attempt may announce several steps, so each message is counted by itself. */
  message?: string;
}

/** Finds objects that are reconciled or rewritten without pause and without progress, in bounded memory. */
export class HotLoopDetector {
  private readonly runsByName = new BoundedMap<string, Run[]>(REMEMBERED);
  private readonly rewritesByOwner = new BoundedMap<string, { owner: Ref; run: Run }>(REMEMBERED);

  /** `onHot` is called each time that a hot run grows, with the same object. */
  constructor(private readonly onHot: (run: Run) => void) {}

  seeLine({ subject, text, time, origin, id, isFirst, boundary }: Sighting): void {
    const counts = id ? isFirst : boundary?.is === "start" || boundary?.is === "succeeded";
    if (counts && time !== null) {
      const run = this.extend(subject, id ? "attempts" : "messages", time, boundary?.message);
      if (run.count >= SUSPICIOUS && run.sample === undefined) checkStatedPace(run, text);
      if (isHot(run)) {
        run.origin = origin;
        run.sample ??= detach(text.slice(0, LONGEST_KEPT_TEXT));
        this.onHot(run);
      }
    }
    const wait = id ? waitAskedIn(text) : boundary?.wait;
    if (wait === undefined) return;
    for (const run of this.runsOn(subject.object)) if (run.controller === subject.controller) run.wait = wait;
  }

  seeWrite({ ref, owner, time, idle }: ObjectWrite): void {
    if (!idle) {
      this.endRuns(ref);
      return;
    }
    const run = this.extend({ object: ref, key: qualifiedName(ref) }, "rewrites", time);
    run.rewrite = idle;
    if (!isHot(run)) return;
    if (owner) this.rewritesByOwner.set(qualifiedName(owner), { owner, run });
    this.onHot(run);
  }

  /** An object's latest runs, hot or not, and the hot rewriting of something that it owns, which wakes it too. */
  runsAround(object: Ref): Run[] {
    const owned = this.rewritesByOwner.get(qualifiedName(object));
    return [...this.runsOn(object), ...(owned && sameObject(owned.owner, object) ? [owned.run] : [])];
  }

  private runsOn(object: Ref): Run[] {
    return this.runsByName.get(qualifiedName(object))?.filter((run) => sameObject(run.object, object)) ?? [];
  }

  private endRuns(object: Ref): void {
    const name = qualifiedName(object);
    const others = this.runsByName.get(name)?.filter((run) => !sameObject(run.object, object));
    if (others) this.runsByName.set(name, others);
  }

  private extend({ controller, object, guessed, key }: Subject, of: Run["of"], time: Millis, message?: string): Run {
    let runs = this.runsByName.get(key) ?? [];
    const isOwn = (run: Run): boolean => run.controller === controller && sameObject(run.object, object);
    if (
      of !== "rewrites" &&
      hasWaited(
        runs.find((run) => run.wait && isOwn(run)),
        time,
      )
    ) {
      runs = runs.filter((run) => !sameObject(run.object, object));
    }
    const last = runs.find((run) => run.of === of && run.message === message && isOwn(run));
    if (last && goOn(last, time)) {
      this.runsByName.set(key, runs);
      return last;
    }
    const run = { controller, object, guessed, of, message, from: time, to: time, count: 1 };
    const others = runs.filter((other) => other !== last).sort((a, b) => b.to - a.to);
    this.runsByName.set(key, [run, ...others.slice(0, RUNS_PER_NAME - 1)]);
    return run;
  }
}

/** An attempt that comes when its controller asked for it starts afresh. */
function hasWaited(run: Run | undefined, time: Millis): boolean {
  return run?.wait !== undefined && run.wait >= SHORTEST_WAIT && time - run.to >= 0.9 * run.wait;
}

function paceFrom(time: Millis): Pace {
  return { from: time, to: time, count: 1 };
}

/** Counts one more, if that keeps the pace. A slow run is ended, so that a loop which follows is not averaged away. */
function goOn(pace: Pace, time: Millis): boolean {
  const isSlow = time - pace.from > LONGEST_PAUSE + pace.count * SLOWEST_AVERAGE;
  if (isSlow || Math.abs(time - pace.to) > LONGEST_PAUSE) return false;
  pace.to = Math.max(pace.to, time);
  pace.count += 1;
  return true;
}

/** Lines that were held back come all at once, as from `go test` or a buffered stream. Their own times tell. */
function checkStatedPace(run: Run, text: string): void {
  const time = statedTime(text, run.to) ?? parseLine(text, undefined, run.to).time;
  if (time === null) return;
  if (!run.stated) run.stated = paceFrom(time);
  else if (!goOn(run.stated, time)) Object.assign(run, paceFrom(run.to), { stated: undefined });
}

function isHot({ of, from, to, count }: Run): boolean {
  return count >= HOT[of].fewest && to - from >= HOT[of].shortest;
}

export function overlap(a: Run, b: Run): boolean {
  return a.from <= b.to + LONGEST_PAUSE && b.from <= a.to + LONGEST_PAUSE;
}
