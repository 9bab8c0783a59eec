import type { Batch, Bulk } from "./batch";
import type { Millis } from "./time";

/** What one upload, or one `retrace open`, brought. */
export interface ImportRecord {
  id: string;
  name: string;
  importedAt: Millis;
  by: string | null;
  /** Of its files' text, whatever they were named and however they were packed. */
  digest?: string;
  lines: number | null;
  warnings: string[];
  /** Its rows among the sources. */
  sourceIds: string[];
  /** It stands for all that was imported until then, and its journal holds only the incidents as they stood. At most one has it. */
  mergedAt?: Millis;
}

/** In the place of an incident's id, on the pages that hold an import's objects and the failures of no known incident. */
export const NO_INCIDENT = "";

/** A part of what one import gave to one incident. `body` is packed, and only `lib/pipeline/journal` reads it. */
export interface JournalPage {
  importId: string;
  /** Ascending within its import. */
  number: number;
  incidentId: string;
  body: string;
}

/** What reading files, or their journals, leaves to be stored. `bulk` and `pages` may wait on disk. */
export interface Imported {
  batches: Batch[];
  bulk: AsyncIterable<Bulk>;
  pages: AsyncIterable<JournalPage[]> | JournalPage[][];
}

export interface Removal {
  record: ImportRecord;
  /** Those that it gave something to. Each is replaced by what the other imports make of it, if anything. */
  incidentIds: string[];
  /** Evidence, marks and objects that were stored until then are in no journal, and stay. */
  keepUntil: Millis;
}
