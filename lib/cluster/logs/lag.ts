import type { TimedLine } from "@/lib/model/entry";
import { type Millis, SECOND } from "@/lib/model/time";

/** Just under the time between the kubelet's checks for rotation, which is the least that one file can span. */
const FILE_SPAN = 9 * SECOND;
/** The kubelet is held up only once the buffers on the way are full. */
const BACKLOG_CHARACTERS = 64 * 1024;

/** A kubelet whose reader is two rotations behind skips a file. That shows as a jump in time, just after late lines. */
export class LagMeter {
  /** The shortest delay seen, which stands for the difference between the node's clock and ours. */
  private baseline = Number.POSITIVE_INFINITY;
  private lateCharacters = 0;
  private previous: Millis = 0;

  constructor(private readonly skipped: (from: Millis, to: Millis) => void) {}

  measure(lines: TimedLine[], now: Millis): void {
    for (const { text, time = now } of lines) {
      if (this.lateCharacters > BACKLOG_CHARACTERS && time - this.previous > FILE_SPAN)
        this.skipped(this.previous, time);
      this.previous = time;
      this.baseline = Math.min(this.baseline, now - time);
      this.lateCharacters = now - time - this.baseline > FILE_SPAN ? this.lateCharacters + text.length : 0;
    }
  }
}
