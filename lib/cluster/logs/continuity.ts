import { type Millis, SECOND } from "@/lib/model/time";

/** The kubelet takes 10 s between rotations, and between restarts after the first, so a shorter absence hides neither. */
const SAFE_ABSENCE = 8 * SECOND;
/** A file that begins this soon after its container did is the container's first. Start times are whole seconds. */
const START_UP = 3 * SECOND;
/** The runtime notes a container's start once it runs, by when it may have printed its first line. */
const HEAD_START = SECOND;

export const GAP_REASONS = {
  disjoint: "The log was rotated, or its container restarted, while Retrace could not read it.",
  behind: "Retrace fell behind while the log was rotated, so the kubelet may have skipped a file.",
  gone: "The container's log was deleted while Retrace could not read it.",
};

/**
 * Decides whether anything can be missing before a file that does not overlap the lines already taken.
 * No answer says which run of a container it is from, so this goes by what was seen, and when.
 */
export class Continuity {
  /** When a run was last known to be over and read to its end. */
  private completeAt?: Millis;
  private begunAt: Millis = 0;
  private unbroken = false;
  private followsLastRun = false;

  /** A request has been answered. */
  begin(now: Millis): void {
    this.begunAt = now;
    this.unbroken = this.isComplete(now);
    this.followsLastRun = false;
  }

  /** The answer has lines, so its run may write more. */
  joined(): void {
    this.completeAt = undefined;
  }

  /** The previous run was read to its end, or there is none. */
  previousRunRead(): void {
    this.followsLastRun = true;
  }

  /** The answer ended cleanly, which a followed log does when its container exits. */
  ended(hadLines: boolean, now: Millis): void {
    if (hadLines || this.unbroken) this.completeAt = now;
  }

  isComplete(now: Millis): boolean {
    return this.completeAt !== undefined && now - this.completeAt < SAFE_ABSENCE;
  }

  /** For a file that begins at `first`, or is still empty then. `starts` are times at which its run may have begun. */
  isSeamless(first: Millis, starts: (Millis | undefined)[]): boolean {
    const isYoung = (start: Millis): boolean => first - start < START_UP || Math.abs(this.begunAt - start) < START_UP;
    const atStart = starts.some((start) => start !== undefined && first >= start - HEAD_START && isYoung(start));
    return this.unbroken || (this.followsLastRun && atStart);
  }
}
