import type { Batch, Bulk } from "@/lib/model/batch";
import type { Imported, JournalPage } from "@/lib/model/import";
import { DiskQueue } from "./disk-queue";
import type { Journal } from "./journal";
import type { Ledger } from "./ledger";

const IN_MEMORY = { failures: 10_000, characters: 16_000_000 };

/** Holds on disk the parts of an import that grow with its input, until all of it can be stored at once. */
export class Overflow {
  private readonly bulk = new DiskQueue<Bulk>();
  private readonly pages = new DiskQueue<JournalPage[]>();

  async relieve(ledger: Ledger, journal: Journal): Promise<void> {
    if (ledger.exceeds(IN_MEMORY) || journal.exceeds(IN_MEMORY)) await this.take(ledger, journal);
  }

  async take(ledger: Ledger, journal: Journal): Promise<void> {
    await this.bulk.push(ledger.takeBulk());
    await this.pages.push(journal.takePages());
  }

  /** `last` are the pages that never left memory, so that a small import needs no room in the temporary folder. */
  with(batches: Batch[], last: JournalPage[] = []): Imported {
    const { bulk, pages } = this;
    async function* allPages(): AsyncIterable<JournalPage[]> {
      yield* pages;
      yield last;
    }
    return { batches, bulk, pages: allPages() };
  }

  async close(): Promise<void> {
    await Promise.all([this.bulk.close(), this.pages.close()]);
  }
}
