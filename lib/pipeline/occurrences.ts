import { createHash } from "node:crypto";
import type { FileStart } from "@/lib/files/read-inputs";
import type { Batch, Checkpoint } from "@/lib/model/batch";
import type { Entry } from "@/lib/model/entry";
import type { Json } from "@/lib/model/json";
import { addedByKubectl, isDatedByProgram, occurrenceOf, withoutKubectl } from "@/lib/parsing/occurrence";
import { cursorKeyOf } from "./series-counts";

const FILE_PREFIX = "undated-file/";

/** Two logs whose programs wrote this much alike are taken for one, if kubectl saved them in different ways. */
const TELLING_LENGTH = 1024;
const MOST_TIME_IDS = 2000;

/** One state of a file that had undated failures. A file keeps its `id` as it grows and when it is copied. */
type KnownFile = {
  id: string;
  place: string;
  headLength: number;
  headDigest: string;
  size: number | null;
  saved?: Saved;
  /** Of a log that first came with `--timestamps`: the ids that each text had, in order, for a copy without them. */
  timeIds?: Record<string, string[]>;
};

/** How kubectl saved a log, and the digest of what its program wrote first. */
type Saved = { prefix?: string; isStamped: boolean; start: string };

type FileCursor = { key: string; state: KnownFile };

export interface Identified {
  entry: Entry;
  id: string;
  /** What earlier versions knew it by. The first of these that is stored takes the place of `id`. */
  formerIds: string[];
  file: FileCursor | undefined;
}

export function digestOf(content: string | Buffer): string {
  return createHash("sha1").update(content).digest("base64url").slice(0, 16);
}

/** An upload has only the end of its path. */
function isSamePlace(one: string, other: string): boolean {
  return one === other || one.endsWith(`/${other}`) || other.endsWith(`/${one}`);
}

function continues(head: Buffer, size: number | null, earlier: KnownFile): boolean {
  const hasShrunk = size !== null && size < (earlier.size ?? 0);
  return !hasShrunk && digestOf(head.subarray(0, earlier.headLength)) === earlier.headDigest;
}

/** Two copies with timestamps need not be recognised, as their times tell. */
function isSavedOtherwise(one: Saved, other: Saved | undefined): boolean {
  if (one.start !== other?.start || (one.isStamped && other.isStamped)) return false;
  if (one.prefix && other.prefix && one.prefix !== other.prefix) return false;
  return one.isStamped !== other.isStamped || one.prefix !== other.prefix;
}

/**
 * Makes each imported entry the Nth occurrence of its text, which a later import of the same or a longer log meets
 * again. Text with no timestamp is the same failure only at the same time, or where there is none, in the same file.
 */
export class Occurrences {
  private readonly counts = new Map<string, number>();
  private readonly stored: Map<string, Json>;
  /** The longest first, since a file continues each of its own earlier states. */
  private readonly known: KnownFile[];
  /** Two files of one import are never the same earlier file. */
  private readonly recognised = new Set<string>();
  private readonly kept = new Map<string, Batch["cursors"][number]>();
  private start: FileStart = { place: "", head: Buffer.alloc(0), size: null };
  /** Looked up at the file's first undated entry. */
  private file: FileCursor | undefined;
  /** That of the entry which was numbered last. */
  private numberedFile: FileCursor | undefined;
  /** Whether all the times in the file's head are kubectl's. */
  private isDatedByKubectl = false;
  /** How often each text has come in the file, up to a limit in all. */
  private inFile = { texts: new Map<string, number>(), total: 0 };

  constructor(
    cursors: Checkpoint["cursors"],
    private readonly isStoreEmpty = false,
  ) {
    this.stored = new Map(cursors);
    this.known = [...this.stored]
      .flatMap(([key, state]) => (key.startsWith(FILE_PREFIX) ? [state as KnownFile] : []))
      .sort((a, b) => b.headLength - a.headLength || (b.size ?? 0) - (a.size ?? 0));
  }

  enter(start: FileStart): void {
    this.start = start;
    this.file = undefined;
    this.inFile = { texts: new Map(), total: 0 };
    const head = start.head.toString();
    this.isDatedByKubectl = addedByKubectl(head).isStamped && !head.split("\n").some(isDatedByProgram);
  }

  identify(entry: Entry): Identified {
    const formerIds: string[] = [];
    const id = entry.series?.id ?? this.idOf(entry, this.isStoreEmpty ? undefined : formerIds);
    return { entry, id, formerIds, file: this.file };
  }

  /** Takes the stored counts of the ids that were identified. */
  recall(cursors: Checkpoint["cursors"]): void {
    for (const [key, count] of cursors) this.stored.set(key, count);
  }

  numbered({ entry, formerIds, file, ...own }: Identified): Entry {
    this.numberedFile = file;
    if (entry.series) return entry;
    const id = formerIds.find((former) => this.stored.has(cursorKeyOf(former))) ?? own.id;
    const count = (this.counts.get(id) ?? 0) + 1;
    this.counts.set(id, count);
    entry.series = { id, count };
    return entry;
  }

  /** Whether an earlier import held this entry. */
  wasImported({ series }: Entry): boolean {
    return series !== undefined && Number(this.stored.get(cursorKeyOf(series.id))) >= series.count;
  }

  /** Has the current file recognised under any name, for as long as an incident that it reports is kept. */
  keepFileWith(incidentId: string): void {
    const file = this.numberedFile;
    if (file) this.kept.set(file.key, [file.key, file.state, incidentId]);
  }

  cursors(): Batch["cursors"] {
    return [...this.kept.values()];
  }

  /** A file that has grown keeps its place and its start. A renamed copy keeps its start and its size. */
  private recognise(): FileCursor {
    const { head, size } = this.start;
    const [place, headDigest] = [this.start.place.replaceAll("\\", "/"), digestOf(head)];
    const unmatched = this.known.filter(({ id }) => !this.recognised.has(id));
    const text = head.toString();
    const saved = { ...addedByKubectl(text), start: digestOf(withoutKubectl(text).slice(0, TELLING_LENGTH)) };
    const earlier =
      unmatched.find((file) => isSamePlace(place, file.place) && continues(head, size, file)) ??
      unmatched.find((file) => file.headDigest === headDigest && file.size === size) ??
      unmatched.find((file) => isSavedOtherwise(saved, file.saved));
    const stateId = digestOf(`${place}\n${headDigest}\n${size}`);
    const id = earlier?.id ?? stateId;
    this.recognised.add(id);
    const timeIds = earlier ? structuredClone(earlier.timeIds) : saved.isStamped ? {} : undefined;
    return {
      key: FILE_PREFIX + stateId,
      state: { id, place, headLength: head.length, headDigest, size, saved, timeIds },
    };
  }

  private idOf(entry: Entry, formerIds: string[] | undefined): string {
    const { raw, witness } = entry;
    if (witness !== "log") return digestOf(raw);
    // Stores of release 0.1 know every entry by its text alone.
    formerIds?.push(digestOf(raw));
    const occurrence = occurrenceOf(entry);
    const byTime = occurrence === undefined ? undefined : digestOf(occurrence);
    if (byTime !== undefined && !this.isDatedByKubectl) {
      // Earlier versions knew a bare line among dated ones by the time that it was given.
      const former = formerIds && occurrenceOf({ ...entry, surroundings: undefined });
      if (former && former !== occurrence) formerIds?.push(digestOf(former));
      return byTime;
    }
    this.file ??= this.recognise();
    const { id, timeIds } = this.file.state;
    // Earlier versions knew an undated line with its prefix.
    if (!timeIds) formerIds?.push(`${digestOf(raw)}/${id}`);
    const written = digestOf(withoutKubectl(raw));
    return (timeIds && this.byTimeIn(timeIds, written, byTime)) ?? `${written}/${id}`;
  }

  /** Notes the id of a text that has a time, and finds it again for one that has none. */
  private byTimeIn(timeIds: Record<string, string[]>, text: string, byTime: string | undefined): string | undefined {
    const { texts } = this.inFile;
    if (++this.inFile.total > MOST_TIME_IDS) return byTime;
    const nth = texts.get(text) ?? 0;
    texts.set(text, nth + 1);
    if (byTime === undefined) return timeIds[text]?.[nth];
    timeIds[text] ??= [];
    timeIds[text][nth] = byTime;
    return byTime;
  }
}
