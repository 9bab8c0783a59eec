import { readLine } from "@/lib/parsing/line";

const LEAST_LINES = 10;
/** Someone who reports a bug quotes its error before they have written this many lines. */
const LONGER_THAN_A_REPORT = 60;
/** English sentences are a third of these, and log messages, which are clipped, far less. */
const JOINING_WORDS = new Set(
  `a all an and any are as be by for from if in is it its may not of on or other shall such that the their these this to
  under which will with you your`.split(/\s+/),
);
const LEAST_JOINING = 0.3;
/** A sentence that goes on after a comma, or one that starts in the middle of a line. */
const RUNNING_ON = /[a-z], +[a-z]|[a-z]\. +[A-Z]/i;
/** A chain of wrapped errors, a key with its value, or a dump. */
const MACHINE_WRITTEN = /\S: \S.*\S: \S|\w=\S|\{/;

/** Whether a logger, a runtime or a failing command began the line. */
export function hasHeader(line: string): boolean {
  const { grammar, wrapped } = readLine(line, undefined, new Set());
  return grammar !== undefined || wrapped;
}

/** Whether these first lines are running text, such as a licence or a manual, whose "must not" reports nothing. */
export function isDocument(head: string[], mayBeBugReport: boolean): boolean {
  const lines = head.map((line) => line.trim()).filter(Boolean);
  if (lines.length < LEAST_LINES || lines.some(hasHeader)) return false;
  if (mayBeBugReport && (lines.length < LONGER_THAN_A_REPORT || lines.some((line) => line.includes("`")))) return false;
  const shareOf = (pattern: RegExp): number =>
    lines.filter((line) => pattern.test(line.slice(0, 2000))).length / lines.length;
  const words =
    lines
      .join(" ")
      .toLowerCase()
      .match(/[a-z]+/g) ?? [];
  return (
    words.filter((word) => JOINING_WORDS.has(word)).length >= LEAST_JOINING * words.length &&
    shareOf(RUNNING_ON) >= 0.25 &&
    shareOf(MACHINE_WRITTEN) < 0.05 &&
    // A program repeats itself.
    new Set(lines.map((line) => line.slice(0, 20))).size >= 0.8 * lines.length
  );
}
