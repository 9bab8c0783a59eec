import { BoundedMap } from "@/lib/model/bounded-map";
import type { Entry } from "@/lib/model/entry";
import { type Ref, refKey } from "@/lib/model/ref";
import { type Millis, SECOND } from "@/lib/model/time";
import { createLogReader } from "@/lib/parsing/log-reader";

/** A controller's backoff allows about ten quick retries, and a rollout a few dozen reconciles in a burst. */
const FEWEST_RECONCILES = 50;
const LONGEST_PAUSE = SECOND;
/** Polling once a second is a choice, and with whole-second timestamps it shows no longer pause either. */
const SLOWEST_AVERAGE = SECOND / 2;
/** Without attempt ids, a quick burst of one message may be a single reconcile going through a list. */
const SHORTEST_WITHOUT_IDS = 2 * SECOND;

const REMEMBERED = 20_000;
const MOST_LOOPS = 1000;
const LONGEST_KEPT_TEXT = 2000;

const ABOUT_A_RECONCILE = /econcil|yncing/;
const ATTEMPT_ID = /reconcile_?id\W{1,8}([\w-]{1,64})/i;
const STARTS_AN_ATTEMPT =
  /^(?:reconciling|(?:start|begin)\w* (?:to )?(?:reconcil|sync)|reconcil\w+ (?:start|call|trigger|request))/i;

interface Run {
  from: Millis;
  to: Millis;
  reconciles: number;
}

/** One object's longest run of reconciles without a pause. */
export interface HotLoop extends Run {
  controller?: string;
  object: Ref;
  /** A line from the run, not yet redacted. */
  sample: string;
}

/** Finds objects that are reconciled without pause. It parses one line of each attempt, in bounded memory. */
export class HotLoopDetector {
  private readonly attempts = new BoundedMap<string, true>(REMEMBERED);
  private readonly runs = new BoundedMap<string, Run>(REMEMBERED);
  private readonly found = new Map<string, HotLoop>();
  private readonly reader = createLogReader({ emit: (entry) => this.count(entry), now: Date.now() });

  read(line: string): void {
    if (!ABOUT_A_RECONCILE.test(line)) return;
    const attempt = ATTEMPT_ID.exec(line)?.[1];
    if (attempt && this.attempts.get(attempt)) return;
    this.reader.push(line);
    this.reader.flush();
  }

  /** Longest first. */
  loops(): HotLoop[] {
    return [...this.found.values()].sort((a, b) => b.reconciles - a.reconciles);
  }

  private count(entry: Entry): void {
    if (!entry.object || entry.time === null) return;
    const attempt = ATTEMPT_ID.exec(entry.raw)?.[1];
    if (attempt) this.attempts.set(detached(attempt), true);
    else if (!STARTS_AN_ATTEMPT.test(entry.message)) return;

    const subject = `${entry.controller}|${refKey(entry.object)}`;
    // One attempt may announce several steps, so each message is counted by itself.
    const run = this.extend(attempt ? subject : `${subject}|${entry.message}`, entry.time);
    if (isHot(run, attempt !== undefined)) this.keep(subject, run, entry, entry.object);
  }

  private extend(key: string, time: Millis): Run {
    const run = this.runs.get(key);
    const next =
      run && Math.abs(time - run.to) <= LONGEST_PAUSE && keepsPace(run, time)
        ? { from: run.from, to: Math.max(run.to, time), reconciles: run.reconciles + 1 }
        : { from: time, to: time, reconciles: 1 };
    this.runs.set(detached(key), next);
    return next;
  }

  private keep(subject: string, run: Run, { controller, raw }: Entry, object: Ref): void {
    const known = this.found.get(subject);
    if (known) Object.assign(known, run.reconciles > known.reconciles && run);
    else if (this.found.size < MOST_LOOPS) {
      this.found.set(
        detached(subject),
        structuredClone({ ...run, controller, object, sample: raw.slice(0, LONGEST_KEPT_TEXT) }),
      );
    }
  }
}

/** A slow run is ended, so that a loop which follows it is not averaged away. */
function keepsPace({ from, reconciles }: Run, time: Millis): boolean {
  return time - from <= LONGEST_PAUSE + reconciles * SLOWEST_AVERAGE;
}

function isHot({ from, to, reconciles }: Run, hasIds: boolean): boolean {
  return reconciles >= FEWEST_RECONCILES && (hasIds || to - from >= SHORTEST_WITHOUT_IDS);
}

/** A substring keeps the whole chunk that it was cut from in memory; a copy does not. */
function detached(text: string): string {
  return Buffer.from(text.slice(0, LONGEST_KEPT_TEXT)).toString();
}
