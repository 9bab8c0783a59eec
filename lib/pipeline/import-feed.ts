import type { Checkpoint } from "@/lib/model/batch";
import type { Entry } from "@/lib/model/entry";
import type { ObjectInfo } from "@/lib/model/inventory";
import type { Ledger } from "./ledger";
import type { Identified, Occurrences } from "./occurrences";
import { cursorKeyOf } from "./series-counts";

/** Gives those of these cursors that are stored. */
export type ReadCursors = (keys: string[]) => Promise<Checkpoint["cursors"]>;

/**
 * Holds what an import has read until the store has said which of it was counted before. The store has a count for each
 * failure that was ever imported, and this way an import reads only those that it meets.
 */
export class ImportFeed {
  private waiting: (Identified | ObjectInfo)[] = [];

  constructor(
    private readonly ledger: Ledger,
    private readonly occurrences: Occurrences,
    private readonly readCursors: ReadCursors | undefined,
  ) {}

  addEntry(entry: Entry): void {
    this.waiting.push(this.occurrences.identify(entry));
  }

  addObject(object: ObjectInfo): void {
    this.waiting.push(object);
  }

  /** Passes everything on to the ledger, in the order in which it came. */
  async flush(): Promise<void> {
    const { ledger, occurrences, waiting } = this;
    this.waiting = [];
    if (this.readCursors) {
      const ids = new Set(waiting.flatMap((one) => ("entry" in one ? [...one.formerIds, one.id] : [])));
      const counts = await this.readCursors(Array.from(ids, cursorKeyOf));
      occurrences.recall(counts);
      ledger.recall(counts);
    }
    for (const one of waiting) {
      if ("entry" in one) ledger.add(occurrences.numbered(one));
      else ledger.addObject(one);
    }
  }
}
