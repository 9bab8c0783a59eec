import type { Output } from "@/lib/model/command";

const NEWLINE = 10;
/** What holding a chunk costs besides its bytes. */
const OVERHEAD = 256;

/** Output that waits to be read. Past its limit it drops what comes, and counts the lines, so that nobody has to wait. */
export class Backlog {
  private readonly waiting: Output[] = [];
  private readonly skippedLines = new Map<Output["stream"], number>();
  private size = 0;

  constructor(private readonly limit: number) {}

  add(output: Output): void {
    const { stream, bytes } = output;
    const skippedLines = this.skippedLines.get(stream);
    // It drains by half before it takes more, so that what is read is in long stretches and not in shreds.
    if (this.size + bytes.length > (skippedLines === undefined ? this.limit : this.limit / 2)) {
      this.skippedLines.set(stream, (skippedLines ?? 0) + countLines(bytes));
      return;
    }
    this.skippedLines.delete(stream);
    this.push({ ...output, skippedLines });
  }

  /** Nothing more will come to carry the count of what was dropped last. */
  end(time: number): void {
    for (const [stream, skippedLines] of this.skippedLines)
      this.push({ stream, time, bytes: new Uint8Array(), skippedLines });
    this.skippedLines.clear();
  }

  /** The oldest output, of about this many bytes. */
  take(bytes: number): Output[] {
    let [count, taken] = [0, 0];
    for (; taken < bytes && count < this.waiting.length; count++)
      taken += (this.waiting[count]?.bytes.length ?? 0) + OVERHEAD;
    this.size -= taken;
    return this.waiting.splice(0, count);
  }

  private push(output: Output): void {
    this.waiting.push(output);
    this.size += output.bytes.length + OVERHEAD;
  }
}

export function countLines(bytes: Uint8Array): number {
  let lines = 0;
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) lines++;
  return lines;
}
