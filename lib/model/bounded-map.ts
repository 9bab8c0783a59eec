/**
 * A map that forgets its least recently written half when it is full. It costs nothing per entry and nothing to load,
 * which is why the path of each line uses it. Elsewhere, use lru-cache.
 */
export class BoundedMap<Key, Value> {
  private recent = new Map<Key, Value>();
  private older = new Map<Key, Value>();
  private weight = 0;

  /** The capacity is a number of entries, or with `weigh` the total weight of what is written. */
  constructor(
    private readonly capacity: number,
    private readonly weigh?: (key: Key, value: Value) => number,
  ) {}

  get(key: Key): Value | undefined {
    return this.recent.get(key) ?? this.older.get(key);
  }

  set(key: Key, value: Value): void {
    this.recent.set(key, value);
    this.weight = this.weigh ? this.weight + this.weigh(key, value) : this.recent.size;
    if (this.weight < this.capacity / 2) return;
    this.older = this.recent;
    this.recent = new Map();
    this.weight = 0;
  }
}
