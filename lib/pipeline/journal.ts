/**
 * Counts cannot be taken apart again: witnesses overlap, and two imports may hold the same lines. So each import keeps a
 * journal of its failures, redacted and classified, from which an incident is counted anew when another import is removed.
 */
import { deflateSync, inflateSync } from "node:zlib";
import type { Batch } from "@/lib/model/batch";
import type { Diagnosis } from "@/lib/model/diagnosis";
import type { Entry } from "@/lib/model/entry";
import type { Finding } from "@/lib/model/finding";
import { type JournalPage, NO_INCIDENT } from "@/lib/model/import";
import type { IncidentRecord } from "@/lib/model/incident";
import type { ObjectInfo } from "@/lib/model/inventory";
import type { Json } from "@/lib/model/json";
import type { Ref } from "@/lib/model/ref";
import type { Judgement } from "./file-admission";
import { bounded, type EvidenceLimit, SURROUNDED_AT_EACH_END } from "./pending";
import { keyOf } from "./series-counts";

export interface PageContent {
  /** Many entries share a finding, so each has only its place in `findings`. */
  entries?: [entry: Entry, finding: number][];
  findings?: Finding[];
  objects?: ObjectInfo[];
  judgement?: Judgement;
  /** What the import's objects showed. A resource's key changes when it is counted anew, so each comes with its name. */
  checked?: { diagnosis: Diagnosis; refs: Ref[] };
  cursors?: [key: string, position: Json][];
  /** Only of a merged import: the incident as it stood. */
  record?: IncidentRecord;
  aliases?: string[];
}

export function unpack(body: string): PageContent {
  return JSON.parse(inflateSync(Buffer.from(body, "base64")).toString());
}

interface Draft {
  content: PageContent;
  entries: [Entry, number][];
  findings: Map<Finding, number>;
}

/** Writes one import's journal. */
export class Journal {
  private readonly drafts = new Map<string, Draft>();
  private size = { failures: 0, characters: 0 };

  constructor(
    private readonly importId: string,
    private nextNumber = 0,
  ) {}

  addFailure(incidentId: string, { fields: _, continuation, position, ...entry }: Entry, finding: Finding): void {
    const { entries, findings } = this.draftOf(incidentId);
    const index = findings.get(finding) ?? findings.size;
    findings.set(finding, index);
    const series = entry.series && { ...entry.series, id: keyOf(entry.series.id) };
    const displaced = entries.push([{ ...entry, series, fields: {} }, index]) - 1 - SURROUNDED_AT_EACH_END;
    const [inTheMiddle] = displaced >= SURROUNDED_AT_EACH_END ? (entries[displaced] ?? []) : [];
    if (inTheMiddle) inTheMiddle.surroundings = undefined;
    this.size.failures += 1;
    this.size.characters += entry.raw.length;
  }

  addObject(object: ObjectInfo): void {
    const { content } = this.draftOf(NO_INCIDENT);
    content.objects ??= [];
    content.objects.push(object);
    this.size.failures += 1;
  }

  addCursors(cursors: Batch["cursors"]): void {
    for (const [key, position, incidentId = NO_INCIDENT] of cursors) {
      const { content } = this.draftOf(incidentId);
      content.cursors ??= [];
      content.cursors.push([key, position]);
    }
  }

  add(incidentId: string, content: PageContent): void {
    Object.assign(this.draftOf(incidentId).content, content);
  }

  exceeds(limit: EvidenceLimit): boolean {
    return this.size.failures >= limit.failures || this.size.characters >= limit.characters;
  }

  takePages(): JournalPage[] {
    const pages = Array.from(this.drafts, ([incidentId, { content, entries, findings }]) => {
      const whole: PageContent = {
        ...content,
        entries: entries.map(([entry, finding]) => [bounded(entry), finding]),
        findings: [...findings.keys()],
      };
      const body = deflateSync(JSON.stringify(whole), { level: 1 }).toString("base64");
      return { importId: this.importId, number: this.nextNumber++, incidentId, body };
    });
    this.drafts.clear();
    this.size = { failures: 0, characters: 0 };
    return pages;
  }

  private draftOf(incidentId: string): Draft {
    const draft = this.drafts.get(incidentId) ?? { content: {}, entries: [], findings: new Map() };
    this.drafts.set(incidentId, draft);
    return draft;
  }
}
