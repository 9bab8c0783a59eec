import { MAX_OBJECT_LENGTH } from "../limits";

const LINES_PER_BLOCK = 1000;

/** The lines of one object, up to the limit. They are joined as they come, since a short line costs twice its text. */
export class GatheredLines {
  length = 0;
  private readonly blocks: string[] = [];
  private lines: string[] = [];

  get isOverLimit(): boolean {
    return this.length > MAX_OBJECT_LENGTH;
  }

  add(line: string): void {
    this.length += line.length + 1;
    if (this.isOverLimit || this.lines.push(line) < LINES_PER_BLOCK) return;
    this.blocks.push(this.lines.join("\n"));
    this.lines = [];
  }

  copy(): GatheredLines {
    const copy = new GatheredLines();
    copy.length = this.length;
    copy.blocks.push(...this.blocks);
    copy.lines.push(...this.lines);
    return copy;
  }

  text(): string {
    return [...this.blocks, ...this.lines].join("\n");
  }
}
