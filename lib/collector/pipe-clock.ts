import { HOUR, MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { parseLine } from "@/lib/parsing/parse-line";

const ZONES = { step: 15 * MINUTE, widest: 14 * HOUR };
const DELIVERY = 3 * SECOND;

/** Dates the lines of a pipe, which may begin with history, as `kubectl logs -f` does. */
export class PipeClock {
  /** That of the last line with a time of its own. A stack trace is as old as the line above it. */
  private history: { time: Millis; arrivedAt: Millis } | undefined;

  timeOf(text: string, arrivedAt: Millis): Millis {
    const time = ownTime(text, arrivedAt);
    if (time !== null) this.history = isNow(time, arrivedAt) ? undefined : { time, arrivedAt };
    return this.history && arrivedAt - this.history.arrivedAt < DELIVERY ? this.history.time : arrivedAt;
  }
}

function ownTime(text: string, now: Millis): Millis | null {
  return /\d\d:\d\d|\d{10}/.test(text) ? parseLine(text, undefined, now).time : null;
}

/** Many loggers print local time and name no zone, so a line that is off by just a zone's offset is new. */
function isNow(time: Millis, now: Millis): boolean {
  const age = now - time;
  const offset = Math.round(age / ZONES.step) * ZONES.step;
  return age < 0 || (age <= ZONES.widest + DELIVERY && Math.abs(age - offset) < DELIVERY);
}
