import { createHash, type Hash, randomBytes } from "node:crypto";
import { type Input, type ReadResult, readInputs } from "@/lib/files/read-inputs";
import { failureCountOf } from "@/lib/incidents/victims";
import type { Checkpoint } from "@/lib/model/batch";
import type { Entry } from "@/lib/model/entry";
import type { Finding } from "@/lib/model/finding";
import { type Imported, type ImportRecord, NO_INCIDENT } from "@/lib/model/import";
import { FILES_SCOPE, type IncidentRecord } from "@/lib/model/incident";
import type { Source } from "@/lib/model/inventory";
import type { ImportProgress, ImportResult } from "@/lib/model/views";
import type { Classifier } from "@/lib/rules/classifier";
import { FileAdmission } from "./file-admission";
import { ImportFeed, type ReadCursors } from "./import-feed";
import { Journal } from "./journal";
import { Ledger } from "./ledger";
import { digestOf, Occurrences } from "./occurrences";
import { Overflow } from "./overflow";
import { silenceIn } from "./silence-in-dump";

export interface ImportOptions {
  classifier: Classifier;
  /** It needs no counts of series. */
  checkpoint: Checkpoint;
  /** Absent where nothing was imported before. */
  readCursors?: ReadCursors;
  earlier: ImportRecord[];
  by?: string;
  onProgress?(progress: ImportProgress): void;
  /** Called once, after everything was read, so that an import is stored whole or not at all. */
  commit(record: ImportRecord, imported: Imported): Promise<void>;
}

/** Reads files into the store. A failure that an earlier import stored is not counted again. */
export async function importFiles(inputs: Input[], options: ImportOptions): Promise<ImportResult> {
  const { classifier, checkpoint, readCursors, earlier, by = null, commit, onProgress } = options;
  const id = randomBytes(8).toString("hex");
  const [admission, journal, overflow] = [new FileAdmission(), new Journal(id), new Overflow()];
  const occurrences = new Occurrences(checkpoint.cursors, !readCursors);
  const seen = new Set<IncidentRecord>();
  const texts: Hash[] = [];
  const entries = { added: 0, known: 0 };

  function note(record: IncidentRecord | undefined, entry: Entry, finding: Finding, isNew: boolean): void {
    journal.addFailure(record?.id ?? NO_INCIDENT, entry, finding);
    if (isNew) entries.added += 1;
    else if (occurrences.wasImported(entry)) entries.known += 1;
    if (!record) return;
    seen.add(record);
    admission.note(record, entry, isNew);
    if (entry.witness === "log") occurrences.keepFileWith(record.id);
  }

  const ledger = new Ledger(
    {
      scope: FILES_SCOPE,
      classifier,
      now: Date.now,
      onCounted: (...failure) => note(...failure, true),
      onRepeat: (...failure) => note(...failure, false),
    },
    checkpoint,
  );
  const feed = new ImportFeed(ledger, occurrences, readCursors);
  const countBefore = totalOf(ledger.records());
  try {
    const read = await readInputs(inputs, {
      wants: classifier.wants,
      surroundings: true,
      onProgress,
      onFile(file) {
        occurrences.enter(file);
        texts.push(createHash("sha1"));
      },
      onText: (text) => texts.at(-1)?.update(text),
      onObject(object) {
        feed.addObject(object);
        journal.addObject(object);
      },
      onEntry: (entry) => feed.addEntry(entry),
      drain: () => feed.flush().then(() => overflow.relieve(ledger, journal)),
    });
    for (const entry of await silenceIn(read.dump)) feed.addEntry(entry);
    await feed.flush();
    ledger.settle();
    const { lines, files, skipped, warnings } = read;
    const told = { lines, files, skipped, warnings, known: entries.known };
    if (files === 0 && seen.size === 0) return { ...told, outcome: "skipped", id: null, failures: 0, incidentIds: [] };

    ledger.completeOwners();
    for (const record of ledger.changedRecords()) seen.add(record);
    await judge(seen, { admission, ledger, journal }, read);
    journal.addCursors(occurrences.cursors());

    const digest = digestOfAll(texts);
    const twin = entries.added === 0 ? earlier.findLast((other) => other.digest === digest) : undefined;
    const sources = sourcesOf(twin?.id ?? id, inputs, read);
    const record: ImportRecord = twin ?? {
      ...{ id, by, digest, lines, warnings },
      name: sources.map(({ name }) => name).join(", "),
      // Imports are counted anew in the order of their times, so no two may have the same.
      importedAt: Math.max(Date.now(), (earlier.at(-1)?.importedAt ?? 0) + 1),
      sourceIds: sources.map((source) => source.id),
    };
    if (!twin) for (const source of sources) ledger.setSource(source.id, source);
    const batch = ledger.takeBatch();
    batch.cursors.push(...occurrences.cursors());
    const imported = overflow.with([batch], journal.takePages());
    await commit(record, twin ? { ...imported, pages: [] } : imported);

    const holdsNothingNew = entries.added === 0 && entries.known > 0 && !read.dump.hasObjects;
    return {
      ...told,
      outcome: twin || holdsNothingNew ? "already-imported" : "read",
      id: record.id,
      sameAs: twin?.name,
      failures: totalOf(ledger.records()) - countBefore,
      incidentIds: Array.from(seen, (incident) => incident.id),
    };
  } finally {
    await overflow.close();
  }
}

/** Decides on each incident that the import met, and writes down what it went by. */
async function judge(
  seen: Set<IncidentRecord>,
  { admission, ledger, journal }: { admission: FileAdmission; ledger: Ledger; journal: Journal },
  read: ReadResult,
): Promise<void> {
  const before = new Map(Array.from(seen, (record) => [record, record.diagnosis]));
  await admission.judge(ledger, seen, read);
  for (const record of seen) {
    const { diagnosis, resources } = record;
    const isChecked = diagnosis && diagnosis !== before.get(record);
    journal.add(record.id, {
      judgement: admission.judgementOf(record),
      checked: isChecked ? { diagnosis, refs: resources.map(({ ref }) => ref) } : undefined,
    });
    // Retention starts again, or a file that is opened once more could vanish at once.
    record.storedAt = Date.now();
    ledger.touch(record);
  }
  journal.add(NO_INCIDENT, { judgement: { end: read.dump.moment ?? read.latestTime } });
}

/** An archive may list its files in any order. */
function digestOfAll(texts: Hash[]): string {
  const digests = texts.map((text) => text.digest("hex"));
  return digestOf(digests.sort().join());
}

function sourcesOf(importId: string, inputs: Input[], { lines, latestTime, warnings }: ReadResult): Source[] {
  return inputs.map((input, index) => ({
    id: `file/${importId}/${index}`,
    type: "file",
    name: input.name ?? ("path" in input ? input.path : ""),
    state: "ended",
    detail: warnings.join(" ") || undefined,
    lastLineAt: latestTime ?? undefined,
    gaps: [],
    ...(inputs.length === 1 && { lines }),
  }));
}

function totalOf(records: IncidentRecord[]): number {
  return records.reduce((total, record) => total + failureCountOf(record), 0);
}
