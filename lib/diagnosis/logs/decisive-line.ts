/** Chooses the line of a log's end that best says why its container fails. */
import { isDeliberatePanic } from "@/lib/incidents/deliberate-panic";
import type { Entry, TimedLine } from "@/lib/model/entry";
import type { Finding } from "@/lib/model/finding";
import type { ContainerTrouble, LastLine } from "@/lib/model/last-line";
import { MINUTE, SECOND } from "@/lib/model/time";
import { createLogReader } from "@/lib/parsing/log-reader";
import { redactEntry, redactLines } from "@/lib/parsing/redact";
import { blankInvisible } from "../prose";
import { isFarewell } from "./farewell";

export type Classify = (entry: Entry) => Finding | null;

interface Statement {
  entry: Entry;
  finding: Finding | null;
}

/** How far from the log's end an error may be. A program that went on for longer has survived it. */
const REACH = { exit: { statements: 12, time: 10 * SECOND }, running: { statements: 20, time: 2 * MINUTE } };
/** The heaviest line within reach is chosen, and of equals the latest. */
const WEIGHT = { remark: 1, bareLastLine: 2, farewell: 3, error: 4, givingUp: 5, knownError: 6, fatal: 7 };
const LONGEST = { head: 120, tail: 280 };
/** A program that is started wrongly says why, and then lists all its flags. */
const USAGE = /^usage(?: of \S+)?:/i;
/** A report of an exit or a cancellation, which follows whatever the reason was. */
const AFTERMATH =
  /\b(?:exit(?:ed)?(?: with)?(?: (?:status|code))+:? \d+|context cancell?ed|command failed|for (?:usage|more information|help)|complete log of this run)\b/i;
/** What a runtime prints below an uncaught error. */
const TRAILER = /^(?:Node\.js v[\d.]+|exit status \d+|note: run with `RUST_BACKTRACE.*)$/;
/** How a line in a format of its own says that it is an error: by a tag, or as a runtime reports an exception. */
const OWN_ERROR_MARK = /^.{0,40}?\[(?:error|fatal|alert|crit|emerg)\]|^\*\* \([\w.]+\)|^terminate called /i;
/** What a runtime puts around an exception. */
const FRAMING = /Traceback \(most recent call last\):+ | note: run with `RUST_BACKTRACE.*/g;

function statementsIn(lines: TimedLine[], classify: Classify): Statement[] {
  const entries: Entry[] = [];
  const reader = createLogReader({ emit: (entry) => entries.push(entry) });
  for (const [index, text] of redactLines(lines.map(({ text }) => text)).entries())
    reader.push(text, lines[index]?.time);
  reader.flush();
  return entries
    .filter(({ message, error }) => /\p{L}/u.test(message + (error ?? "")) && !TRAILER.test(message))
    .map(redactEntry)
    .map((entry): Entry => (!entry.level && OWN_ERROR_MARK.test(entry.message) ? { ...entry, level: "error" } : entry))
    .map((entry) => ({ entry, finding: classify(entry) }));
}

/** Python's argparse puts the reason below the usage, where Go's flags put it above. */
function withoutUsage(said: Statement[]): Statement[] {
  const start = said.findLastIndex(({ entry }) => USAGE.test(entry.message));
  const last = said.at(-1);
  if (start < 0 || !last || said.slice(start).some(({ entry }) => entry.level === "info")) return said;
  const endsInError = last.entry.level === "fatal" || /^(?:\S+ )?error: /i.test(last.entry.raw);
  return endsInError ? [...said.slice(0, start), last] : said.slice(0, Math.max(start, 1));
}

function saysNothing({ entry: { message, error, continuation }, finding }: Statement): boolean {
  return (finding?.cause ?? "unknown") === "unknown" && !error && !continuation && isFarewell(message);
}

/** `isParting` is true of the last thing that a program said before it exited, farewells aside. */
function weightOf(statement: Statement, isParting: boolean): number {
  const { entry, finding } = statement;
  const { level, message, raw } = entry;
  if (!finding || finding.disposition === "harmless")
    return isParting && level === null && !AFTERMATH.test(message) ? WEIGHT.bareLastLine : 0;
  const isRoutine = level === "warning" || level === "info" || level === "debug";
  if (!isRoutine && saysNothing(statement)) return WEIGHT.farewell;
  if (isRoutine || (finding.cause === "unknown" && AFTERMATH.test(raw) && finding.summary.length < 80))
    return WEIGHT.remark;
  // Giving up a wait is a consequence of whatever kept failing during it.
  if (finding.cause === "timeout" || isDeliberatePanic(finding)) return WEIGHT.givingUp;
  if (isParting || level === "fatal" || finding.stopsController) return WEIGHT.fatal;
  return finding.cause !== "unknown" || finding.facts.variant ? WEIGHT.knownError : WEIGHT.error;
}

function withinReach(said: Statement[], { statements, time }: typeof REACH.exit): Statement[] {
  const end = said.at(-1)?.entry.time ?? 0;
  return said.slice(-statements).filter(({ entry }) => entry.time === null || end - entry.time <= time);
}

function choose(said: Statement[], state: ContainerTrouble): Statement | undefined {
  // The kernel gives no notice, so the last line is only what it was doing.
  if (state === "out-of-memory") return said.at(-1);
  const exited = state === "crashed" || state === "completed";
  const parting = exited ? said.findLast((statement) => !saysNothing(statement)) : undefined;
  let best = { statement: said.at(-1), weight: 0 };
  for (const statement of withinReach(said, exited ? REACH.exit : REACH.running)) {
    const weight = weightOf(statement, statement === parting);
    if (weight > 0 && weight >= best.weight) best = { statement, weight };
  }
  return best.statement;
}

function textOf({ entry, finding }: Statement): string {
  const own = [entry.message, entry.error].filter(Boolean).join(": ");
  // The reason may stand below the line, as in a traceback, or above it.
  const words = finding && !own.includes(finding.summary.slice(-20)) ? finding.chain.join(": ") : own;
  const text = blankInvisible(words).replace(/\s+/g, " ").replace(FRAMING, "").trim();
  const isLong = text.length > LONGEST.head + LONGEST.tail;
  return isLong ? `${text.slice(0, LONGEST.head)}…${text.slice(-LONGEST.tail)}` : text;
}

/** Undefined for a log that says nothing. */
export function decisiveLine(
  lines: TimedLine[],
  state: ContainerTrouble,
  classify: Classify,
): Pick<LastLine, "text" | "time" | "failure"> | undefined {
  const all = statementsIn(lines, classify);
  const chosen = choose(state === "crashed" ? withoutUsage(all) : all, state);
  if (!chosen) return undefined;
  const { entry } = chosen;
  // Scripts give up in a line with no level and often no word of failure. The exit says that it is an error.
  const finding =
    chosen.finding ?? (state === "crashed" && entry.level === null ? classify({ ...entry, level: "error" }) : null);
  const line = { text: textOf(chosen), ...(entry.time !== null && { time: entry.time }) };
  if (!finding || finding.disposition === "harmless" || state === "out-of-memory") return line;
  const { cause, culprit, facts, permissions, summary, chain, template } = finding;
  return { ...line, failure: { cause, culprit, facts, ...(permissions && { permissions }), summary, chain, template } };
}
