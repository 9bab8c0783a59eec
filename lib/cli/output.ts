import colors from "picocolors";
import type { ImportProgress } from "@/lib/model/views";
import { oneLine, plainText } from "@/lib/reports/plain-text";

const PROGRESS_AFTER = 1000;
const PROGRESS_EVERY = { terminal: 200, file: 5000 };

export function terminalOptions(): { color: boolean; width: number } {
  const color = colors.isColorSupported && (process.stdout.isTTY || Boolean(process.env.FORCE_COLOR));
  return { color, width: process.stdout.columns || 100 };
}

/** Messages go to standard error, so that standard output holds only results. */
export function printNotice(message: string): void {
  process.stderr.write(`${oneLine(message)}\n`);
}

export function printError(message: string): void {
  process.stderr.write(`retrace: ${plainText(message)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined)}\n`);
}

/** Prints what `printJson` does, but one item of a list at a time, since the whole text may be tens of megabytes. */
export function printJsonInParts<List extends string>(value: Record<List, unknown[]>, list: List): void {
  if (process.stdout.isTTY) {
    printJson(value);
    return;
  }
  const opening = `"${list}":[`;
  const frame = JSON.stringify({ ...value, [list]: [] });
  const inside = frame.indexOf(opening) + opening.length;
  process.stdout.write(frame.slice(0, inside));
  for (const [index, item] of value[list].entries()) process.stdout.write((index ? "," : "") + JSON.stringify(item));
  process.stdout.write(`${frame.slice(inside)}\n`);
}

/** Shows how far a long read has come; a short one shows nothing. */
export function createProgress(): { update(progress: ImportProgress): void; end(): void } {
  const { isTTY } = process.stderr;
  let dueAt = Date.now() + (isTTY ? PROGRESS_AFTER : PROGRESS_EVERY.file);
  return {
    update({ name, bytes, totalBytes, lines }) {
      if (Date.now() < dueAt) return;
      dueAt = Date.now() + PROGRESS_EVERY[isTTY ? "terminal" : "file"];
      const share = totalBytes ? `${Math.floor((100 * bytes) / totalBytes)}%, ` : "";
      const text = oneLine(`Reading ${name.slice(-40)}: ${share}${lines.toLocaleString("en-US")} lines`);
      process.stderr.write(isTTY ? `\r\x1b[K${text}` : `${text}\n`);
    },
    end() {
      if (isTTY) process.stderr.write("\r\x1b[K");
    },
  };
}
