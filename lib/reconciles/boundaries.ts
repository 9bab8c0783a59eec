/** The lines with which frameworks open and close an attempt. */
import type { AttemptLine } from "@/lib/ecosystems/ecosystem";
import { LOG_HABITS } from "@/lib/ecosystems/logs";
import { type Millis, parseDuration, SECOND } from "@/lib/model/time";

export interface Boundary {
  is: AttemptLine["is"];
  /** How long the attempt says that it took. */
  took?: Millis;
  /** How long it asks to wait before the next. */
  wait?: Millis;
}

/** What authors write by hand. "Finished" says nothing of the outcome, since a deferred call logs it after a failure too. */
const CUSTOMARY: AttemptLine[] = [
  {
    wording: /reconciling|(?:start|begin)\w* (?:to )?(?:reconcil|sync)|reconcil\w+ (?:start|call|trigger|request)/,
    is: "start",
    example: "Starting reconciliation",
  },
  { wording: /successfully (?:reconciled|synced)/, is: "succeeded", example: "Successfully synced" },
  {
    wording: /finished (?:reconcil|sync)|reconcil\w+ (?:finished|complete|done)/,
    is: "ended",
    example: "Finished syncing",
  },
];

/** A framework's own wording is tried first. */
export const ATTEMPT_LINES: AttemptLine[] = [...LOG_HABITS.flatMap(({ attempts }) => attempts ?? []), ...CUSTOMARY];

const OPENINGS = ATTEMPT_LINES.map(({ wording, is }) => ({ is, opening: new RegExp(`^(?:${wording.source})`, "i") }));
const HINTS = new RegExp(["econcil", "ynced", "yncing", ...ATTEMPT_LINES.flatMap(({ hint }) => hint ?? [])].join("|"));
const ANYWHERE = anyOf(ATTEMPT_LINES);
const WAITS = ATTEMPT_LINES.filter(({ wording }) => wording.source.includes("<wait>"));
const ANY_WAIT = anyOf(WAITS);

function anyOf(lines: AttemptLine[]): RegExp {
  return new RegExp(lines.map(({ wording }) => wording.source.replace(/\(\?<\w+>/g, "(?:")).join("|"), "i");
}

/** A cheap test on a raw line. */
export function mayBeBoundary(line: string): boolean {
  return HINTS.test(line) && ANYWHERE.test(line);
}

export function boundaryOf(message: string): Boundary | undefined {
  for (const { opening, is } of OPENINGS) {
    const match = opening.exec(message);
    if (match) return { is, took: durationOf(match.groups?.took), wait: durationOf(match.groups?.wait) };
  }
  return undefined;
}

/** The wait that a raw line asks for, read without parsing it. */
export function waitAskedIn(line: string): Millis | undefined {
  const asking = ANY_WAIT.exec(line)?.[0];
  return asking === undefined ? undefined : boundaryOf(asking)?.wait;
}

/** A Go duration, or a number of seconds. */
function durationOf(text: string | undefined): Millis | undefined {
  if (!text) return undefined;
  return Number.isNaN(Number(text)) ? parseDuration(text) : Number(text) * SECOND;
}
