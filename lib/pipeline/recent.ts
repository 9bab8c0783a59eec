/** Items with ascending numbers, of which only the latest are kept. */
export class Recent<Item> {
  private items: Item[] = [];
  private sizes: number[] = [];
  private size = 0;
  /** Starting from the clock keeps numbers ascending across a restart, so that a browser's place stays valid. */
  private nextSeq: number;

  constructor(
    startedAt: number,
    private readonly maxItems: number,
  ) {
    this.nextSeq = startedAt * 1000;
  }

  add(item: Item, size: number): void {
    this.items.push(item);
    this.sizes.push(size);
    this.size += size;
    this.nextSeq += 1;
  }

  /** The number that the next item will get. */
  get upcoming(): number {
    return this.nextSeq;
  }

  /** Counts items that would be dropped before anyone could read them. */
  skip(count: number): void {
    this.items = [];
    this.sizes = [];
    this.size = 0;
    this.nextSeq += count;
  }

  trim(maxSize: number): void {
    let dropped = 0;
    while (dropped < this.items.length - 1 && (this.size > maxSize || this.items.length - dropped > this.maxItems)) {
      this.size -= this.sizes[dropped++] ?? 0;
    }
    this.items.splice(0, dropped);
    this.sizes.splice(0, dropped);
  }

  after(seq: number | undefined): { items: [seq: number, item: Item][]; next: number; skipped: boolean } {
    const firstSeq = this.nextSeq - this.items.length;
    const start = seq === undefined ? 0 : Math.max(0, seq + 1 - firstSeq);
    return {
      items: this.items.slice(start).map((item, index) => [firstSeq + start + index, item]),
      next: this.nextSeq - 1,
      skipped: seq !== undefined && seq > 0 && seq + 1 < firstSeq,
    };
  }
}
