import { incidentId } from "@/lib/incidents/fingerprint";
import { type Checkpoint, SERIES_PREFIX } from "@/lib/model/batch";
import { BoundedMap } from "@/lib/model/bounded-map";
import type { Entry } from "@/lib/model/entry";
import type { Scope } from "@/lib/model/incident";

const REMEMBERED = { cluster: 200_000, recording: 200_000, files: 4_000_000 };

/** How far each series, such as a repeating event, has been counted. */
export class SeriesCounts {
  private readonly counts: BoundedMap<string, number>;

  constructor(scopeType: Scope["type"], cursors: Checkpoint["cursors"] = []) {
    this.counts = new BoundedMap(REMEMBERED[scopeType]);
    this.recall(cursors);
  }

  /** Takes stored counts, unless it has counted further since. */
  recall(cursors: Checkpoint["cursors"]): void {
    for (const [cursor, count] of cursors) {
      const key = cursor.startsWith(SERIES_PREFIX) && cursor.slice(SERIES_PREFIX.length);
      if (key && this.counts.get(key) === undefined) this.counts.set(key, Number(count));
    }
  }

  /** The failures that the entry reports beyond those that are counted. */
  repeatsIn({ series }: Entry): number {
    return series ? series.count - (this.counts.get(keyOf(series.id)) ?? 0) : 1;
  }

  /** Returns the cursor to store. */
  advance({ id, count }: NonNullable<Entry["series"]>): [key: string, count: number] {
    const key = keyOf(id);
    this.counts.set(key, count);
    return [SERIES_PREFIX + key, count];
  }
}

export function cursorKeyOf(id: string): string {
  return SERIES_PREFIX + keyOf(id);
}

/** An id can hold any text, even a message with a credential in it, and a key must fit an index. */
export function keyOf(id: string): string {
  return /^[\w./:-]{1,120}$/.test(id) ? id : incidentId("series", id);
}
