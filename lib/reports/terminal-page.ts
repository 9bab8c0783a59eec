import picocolors from "picocolors";
import { oneLine, plainText } from "./plain-text";

export type Paint = (text: string) => string;

export interface TerminalOptions {
  color: boolean;
  width: number;
}

const NARROWEST = 40;
/** Prose is hard to read past this, however wide the window. */
const WIDEST = 110;

/** Lines for a terminal. Every method strips its text before painting it, so no log can add an escape sequence. */
export class TerminalPage {
  readonly colors: ReturnType<typeof picocolors.createColors>;
  private readonly width: number;
  private readonly lines: string[] = [];

  constructor({ color, width }: TerminalOptions) {
    this.colors = picocolors.createColors(color);
    this.width = Math.min(WIDEST, Math.max(NARROWEST, width || 80));
  }

  /** Wrapped prose. `lead` is painted already, and takes the place of the first line's indent, as `margin` does of the others'. */
  prose(
    text: string,
    indent: number,
    { paint = String, lead, margin = " ".repeat(indent) }: { paint?: Paint; lead?: string; margin?: string } = {},
  ): void {
    for (const [index, line] of wrap(oneLine(text), Math.max(NARROWEST / 2, this.width - indent)).entries()) {
      this.lines.push((index === 0 ? (lead ?? margin) : margin) + paint(line));
    }
  }

  /** Never wrapped or prefixed, so that it can be copied. Text of several lines may depend on its own indentation. */
  code(text: string, indent: number, paint: Paint): void {
    const lines = plainText(text).trimEnd().split("\n");
    const margin = lines.length > 1 ? "" : " ".repeat(indent);
    for (const line of lines) this.lines.push(margin + paint(line));
  }

  rule(): void {
    this.gap();
    this.lines.push(this.colors.dim("─".repeat(this.width)));
  }

  gap(): void {
    if (this.lines.at(-1)) this.lines.push("");
  }

  toString(): string {
    return `${this.lines.join("\n").trimEnd()}\n`;
  }
}

/** Breaks only at spaces, so that a long name or URL stays in one piece. */
function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = "";
  for (const word of text.split(" ")) {
    if (line && line.length + 1 + word.length > width) {
      lines.push(line);
      line = word;
    } else {
      line = line ? `${line} ${word}` : word;
    }
  }
  return line ? [...lines, line] : lines;
}
