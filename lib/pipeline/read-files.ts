import { createHash } from "node:crypto";
import { type Input, readInputs } from "@/lib/files/read-inputs";
import { DEFAULT_CAPS } from "@/lib/incidents/caps";
import { failureCountOf } from "@/lib/incidents/victims";
import type { Batch, Checkpoint } from "@/lib/model/batch";
import type { Entry } from "@/lib/model/entry";
import { FILES_SCOPE, type IncidentRecord } from "@/lib/model/incident";
import type { ImportProgress, ImportResult } from "@/lib/model/views";
import { redactEntry } from "@/lib/parsing/redact";
import type { Classifier } from "@/lib/rules/classifier";
import { Ledger } from "./ledger";

const EVIDENCE_IN_REPORTS = 10;
const PER_COMMIT = { failures: 10_000, characters: 16_000_000 };

interface ReadOptions {
  classifier: Classifier;
  onProgress?(progress: ImportProgress): void;
}

export interface FileFindings {
  lines: number;
  warnings: string[];
  records: IncidentRecord[];
  /** The first few of each incident. */
  failures: Batch["failures"];
}

/** Reads files into incidents that live only in memory. Every resource is listed. */
export async function analyzeFiles(
  inputs: Input[],
  { classifier, ...hooks }: ReadOptions & { surroundings?: boolean; onLine?(text: string): void },
): Promise<FileFindings> {
  const startedAt = Date.now();
  const unlimited = Number.POSITIVE_INFINITY;
  const ledger = new Ledger({
    scope: FILES_SCOPE,
    classifier,
    now: () => startedAt,
    caps: { ...DEFAULT_CAPS, resources: unlimited, resourcesPerIncident: unlimited },
    maxEvidence: EVIDENCE_IN_REPORTS,
  });
  const { lines, latestTime, warnings } = await readInputs(inputs, {
    ...hooks,
    wants: classifier.wants,
    onEntry: (entry) => ledger.add(entry),
    onObject: (object) => ledger.addObject(object),
  });
  ledger.settle();
  ledger.completeOwners();
  const records = ledger.records();
  for (const record of records) record.asOf = latestTime;
  const { failures, sources } = ledger.takeBatch();
  return { lines, warnings: [...warnings, ...sources.flatMap(([, cap]) => cap?.detail ?? [])], records, failures };
}

/** Reads files into the store. A failure that an earlier import stored is not counted again. */
export async function importFiles(
  inputs: Input[],
  options: ReadOptions & { checkpoint: Checkpoint; commit(batch: Batch): Promise<void> },
): Promise<ImportResult> {
  const { classifier, checkpoint, commit, onProgress } = options;
  const ledger = new Ledger({ scope: FILES_SCOPE, classifier, now: Date.now }, checkpoint);
  const countBefore = totalOf(ledger.records());
  const identified = createIdentifier();
  const seen = new Set<IncidentRecord>();
  const commitPending = (): Promise<void> => {
    for (const record of ledger.pending.incidents.keys()) {
      seen.add(record);
      record.asOf ??= null;
    }
    return commit(ledger.takeBatch());
  };

  const { lines, latestTime, warnings } = await readInputs(inputs, {
    wants: classifier.wants,
    surroundings: true,
    onProgress,
    onObject: (object) => ledger.addObject(object),
    onEntry(entry) {
      const record = ledger.add(identified(entry)) ?? ledger.incidentOf(redactEntry(entry));
      if (record) seen.add(record);
    },
    drain: async () => (ledger.pending.exceeds(PER_COMMIT) ? commitPending() : undefined),
  });
  ledger.settle();
  ledger.completeOwners();
  for (const record of [...seen, ...ledger.pending.incidents.keys()]) {
    record.asOf = latestTime === null ? record.asOf : Math.max(latestTime, record.asOf ?? latestTime);
    // Retention starts again, or a file that is opened once more could vanish at once.
    record.storedAt = Date.now();
    ledger.pending.touch(record, []);
  }
  for (const input of inputs) {
    const name = input.name ?? ("path" in input ? input.path : "");
    const id = `file/${digestOf(name)}`;
    const detail = warnings.join(" ") || undefined;
    const source = { id, name, detail, lastLineAt: latestTime ?? undefined, gaps: [] };
    ledger.pending.sources.set(id, { ...source, type: "file", state: "ended", ...(inputs.length === 1 && { lines }) });
  }
  await commitPending();
  const failures = totalOf(ledger.records()) - countBefore;
  return { lines, failures, warnings, incidentIds: Array.from(seen, ({ id }) => id) };
}

function totalOf(records: IncidentRecord[]): number {
  return records.reduce((total, record) => total + failureCountOf(record), 0);
}

function digestOf(text: string): string {
  return createHash("sha1").update(text).digest("base64url").slice(0, 16);
}

/** Makes each entry the Nth occurrence of its text, which a later import of the same or a longer file meets again. */
function createIdentifier(): (entry: Entry) => Entry {
  const occurrences = new Map<string, number>();
  return (entry) => {
    if (entry.series) return entry;
    const id = digestOf(entry.raw);
    const count = (occurrences.get(id) ?? 0) + 1;
    occurrences.set(id, count);
    entry.series = { id, count };
    return entry;
  };
}
