import type { Dump } from "@/lib/dump/dump";
import { type Input, readInputs } from "@/lib/files/read-inputs";
import { DEFAULT_CAPS } from "@/lib/incidents/caps";
import type { Batch } from "@/lib/model/batch";
import { FILES_SCOPE, type IncidentRecord } from "@/lib/model/incident";
import type { ImportProgress } from "@/lib/model/views";
import { FileAdmission } from "./file-admission";
import { Ledger, type LedgerOptions } from "./ledger";
import { silenceIn } from "./silence-in-dump";

const EVIDENCE_IN_REPORTS = 10;

interface ReadOptions extends Pick<LedgerOptions, "classifier" | "onFailure"> {
  /** A failure is an incident even if it had ended by the end of the input. */
  countsEnded?: boolean;
  /** False where no report will quote the failures. */
  keepsEvidence?: boolean;
  onProgress?(progress: ImportProgress): void;
}

export interface FileFindings {
  lines: number;
  warnings: string[];
  unread: string[];
  records: IncidentRecord[];
  dump: Dump;
  /** The first few of each incident. */
  failures: Batch["failures"];
}

/** Reads files into incidents that live only in memory. Every resource is listed. */
export async function analyzeFiles(
  inputs: Input[],
  {
    classifier,
    onFailure,
    countsEnded,
    keepsEvidence = true,
    ...hooks
  }: ReadOptions & { surroundings?: boolean; onLine?(text: string): void },
): Promise<FileFindings> {
  const startedAt = Date.now();
  const unlimited = Number.POSITIVE_INFINITY;
  const admission = new FileAdmission();
  const ledger = new Ledger({
    scope: FILES_SCOPE,
    classifier,
    onFailure,
    now: () => startedAt,
    caps: { ...DEFAULT_CAPS, resources: unlimited, resourcesPerIncident: unlimited },
    onCounted: (record, entry) => admission.note(record, entry),
    maxEvidence: keepsEvidence ? EVIDENCE_IN_REPORTS : 0,
  });
  const read = await readInputs(inputs, {
    ...hooks,
    wants: classifier.wants,
    onEntry: (entry) => ledger.add(entry),
    onObject: (object) => ledger.addObject(object),
  });
  for (const entry of await silenceIn(read.dump)) ledger.add(entry);
  ledger.settle();
  ledger.completeOwners();
  const records = ledger.records();
  await admission.judge(ledger, records, read, countsEnded);
  const { lines, warnings, unread, dump } = read;
  const { failures, sources } = ledger.takeBatch();
  return {
    lines,
    warnings: [...warnings, ...sources.flatMap(([, cap]) => cap?.detail ?? [])],
    unread,
    records,
    dump,
    failures,
  };
}
