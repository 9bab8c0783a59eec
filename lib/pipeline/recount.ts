import type { Batch, Checkpoint } from "@/lib/model/batch";
import type { Diagnosis } from "@/lib/model/diagnosis";
import type { Entry } from "@/lib/model/entry";
import type { Finding } from "@/lib/model/finding";
import { type Imported, type ImportRecord, type JournalPage, NO_INCIDENT } from "@/lib/model/import";
import { FILES_SCOPE, type IncidentRecord } from "@/lib/model/incident";
import { sameObject } from "@/lib/model/ref";
import type { Classifier } from "@/lib/rules/classifier";
import { applyJudgement } from "./file-admission";
import { Journal, type PageContent, unpack } from "./journal";
import { Ledger } from "./ledger";
import { Overflow } from "./overflow";

/** What one import that stays gave to the incidents that are counted anew. */
export interface Contribution {
  record: ImportRecord;
  pages: AsyncIterable<JournalPage>;
  /** No page of its journal has this number, or a higher one. */
  nextNumber: number;
}

export interface RecountOptions {
  classifier: Classifier;
  /** The store without the incidents that are counted anew. */
  checkpoint: Checkpoint;
  /** The pages of the merged import, which are where counting starts. */
  start: AsyncIterable<JournalPage> | JournalPage[];
  commit(rebuilt: Imported): Promise<void>;
}

/** Counts incidents anew from the journals of their imports, oldest first. The pages are written anew too, since a failure may now belong elsewhere. */
export async function recount(
  contributions: Contribution[],
  { classifier, checkpoint, start, commit }: RecountOptions,
): Promise<void> {
  const { batch: restored, pages } = await restore(start, checkpoint);
  const overflow = new Overflow();
  let replay: Replay | undefined;
  const ledger = new Ledger(
    {
      scope: FILES_SCOPE,
      classifier,
      now: () => replay?.contribution.record.importedAt ?? 0,
      onCounted: (...failure) => replay?.note(...failure, true),
      onRepeat: (...failure) => replay?.note(...failure, false),
    },
    checkpoint,
  );
  try {
    const batches = [restored];
    for (const contribution of contributions) {
      replay = new Replay(contribution, ledger);
      await replay.run(overflow);
      batches.push(ledger.takeBatch());
    }
    await commit(overflow.with(batches, pages));
  } finally {
    await overflow.close();
  }
}

/** Puts the incidents that the pages hold into the checkpoint, and returns what stores them again. */
async function restore(
  start: RecountOptions["start"],
  checkpoint: Checkpoint,
): Promise<{ batch: Batch; pages: JournalPage[] }> {
  const pages: JournalPage[] = [];
  const batch: Batch = {
    ...{ incidents: [], aliases: [], cursors: [], removedIncidents: [] },
    ...{ failures: [], marks: [], objects: [], sources: [], controllers: [] },
  };
  for await (const page of start) {
    const { record, aliases = [], cursors = [] } = unpack(page.body);
    if (!record) continue;
    pages.push(page);
    checkpoint.incidents.push(record);
    batch.incidents.push({ record, changedResources: record.resources });
    for (const alias of aliases) for (const { aliases } of [batch, checkpoint]) aliases.push([alias, record.id]);
    for (const [key, position] of cursors) {
      checkpoint.cursors.push([key, position]);
      batch.cursors.push([key, position, record.id]);
    }
  }
  return { batch, pages };
}

type Findings = Pick<PageContent, "judgement" | "checked" | "cursors">;

/** One import, read again from its journal. */
class Replay {
  private readonly journal: Journal;
  /** What the import found out at its end, by the incident that its pages were of. */
  private readonly findings = new Map<string, Findings>();
  private readonly pageOf = new WeakMap<Entry, string>();
  private readonly met = new Map<IncidentRecord, { formerly: string; isCounted: boolean }>();

  constructor(
    readonly contribution: Contribution,
    private readonly ledger: Ledger,
  ) {
    this.journal = new Journal(contribution.record.id, contribution.nextNumber);
  }

  note(record: IncidentRecord | undefined, entry: Entry, finding: Finding, isNew: boolean): void {
    this.journal.addFailure(record?.id ?? NO_INCIDENT, entry, finding);
    if (!record) return;
    const met = this.met.get(record) ?? { formerly: this.pageOf.get(entry) ?? NO_INCIDENT, isCounted: false };
    this.met.set(record, { ...met, isCounted: met.isCounted || isNew });
  }

  async run(overflow: Overflow): Promise<void> {
    const { ledger, journal } = this;
    for await (const page of this.contribution.pages) {
      this.read(page);
      await overflow.relieve(ledger, journal);
    }
    ledger.settle();
    ledger.completeOwners();
    for (const record of ledger.records()) {
      const met = this.met.get(record);
      const findings =
        this.findings.get(record.id) ?? (met && { judgement: this.findings.get(met.formerly)?.judgement });
      if (findings) this.conclude(record, findings, met?.isCounted ?? false);
    }
    journal.add(NO_INCIDENT, { judgement: this.findings.get(NO_INCIDENT)?.judgement });
    await overflow.take(ledger, journal);
  }

  private read({ incidentId, body }: JournalPage): void {
    const { entries = [], findings = [], objects = [], ...found } = unpack(body);
    this.findings.set(incidentId, { ...this.findings.get(incidentId), ...found });
    for (const object of objects) {
      this.ledger.addObject(object);
      this.journal.addObject(object);
    }
    for (const [entry, index] of entries) {
      this.pageOf.set(entry, incidentId);
      this.ledger.addClassified(entry, findings[index] as Finding);
    }
  }

  private conclude(record: IncidentRecord, findings: Findings, isCounted: boolean): void {
    const { ledger } = this;
    const { judgement, checked, cursors = [] } = findings;
    if (checked) ledger.applyDiagnosis(record.id, withKeysOf(record, checked));
    if (judgement) applyJudgement(record, isCounted ? judgement : { end: judgement.end });
    for (const [key, position] of cursors) ledger.keepCount(key, position, record.id);
    record.storedAt = Math.max(record.storedAt ?? 0, this.contribution.record.importedAt);
    ledger.touch(record);
    this.journal.add(record.id, findings);
  }
}

function withKeysOf(record: IncidentRecord, { diagnosis, refs }: NonNullable<PageContent["checked"]>): Diagnosis {
  const resources = diagnosis.resources.flatMap((checked) => {
    const name = refs[checked.key];
    const resource = name && record.resources.find(({ ref }) => sameObject(ref, name));
    return resource ? { ...checked, key: resource.key } : [];
  });
  return { ...diagnosis, resources };
}
