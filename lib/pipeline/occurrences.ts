import { createHash } from "node:crypto";
import type { FileStart } from "@/lib/files/read-inputs";
import type { Batch, Checkpoint } from "@/lib/model/batch";
import type { Entry } from "@/lib/model/entry";
import type { Json } from "@/lib/model/json";
import { occurrenceOf } from "@/lib/parsing/occurrence";
import { keyOf, SERIES_PREFIX } from "./series-counts";

const FILE_PREFIX = "undated-file/";

/** One state of a file that had undated failures. A file keeps its `id` as it grows and when it is copied. */
type KnownFile = { id: string; place: string; headLength: number; headDigest: string; size: number | null };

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
  private file: { key: string; state: KnownFile } | undefined;

  constructor(cursors: Checkpoint["cursors"]) {
    this.stored = new Map(cursors);
    this.known = [...this.stored]
      .flatMap(([key, state]) => (key.startsWith(FILE_PREFIX) ? [state as KnownFile] : []))
      .sort((a, b) => b.headLength - a.headLength || (b.size ?? 0) - (a.size ?? 0));
  }

  enter(start: FileStart): void {
    this.start = start;
    this.file = undefined;
  }

  numbered(entry: Entry): Entry {
    if (entry.series) return entry;
    const id = this.idOf(entry);
    const count = (this.counts.get(id) ?? 0) + 1;
    this.counts.set(id, count);
    entry.series = { id, count };
    return entry;
  }

  /** Whether an earlier import held this entry. */
  wasImported({ series }: Entry): boolean {
    return series !== undefined && Number(this.stored.get(SERIES_PREFIX + keyOf(series.id))) >= series.count;
  }

  /** Has the current file recognised under any name, for as long as an incident that it reports is kept. */
  keepFileWith(incidentId: string): void {
    if (this.file) this.kept.set(this.file.key, [this.file.key, this.file.state, incidentId]);
  }

  cursors(): Batch["cursors"] {
    return [...this.kept.values()];
  }

  /** A file that has grown keeps its place and its start. A renamed copy keeps its start and its size. */
  private recognise(): { key: string; state: KnownFile } {
    const { head, size } = this.start;
    const [place, headDigest] = [this.start.place.replaceAll("\\", "/"), digestOf(head)];
    const unmatched = this.known.filter(({ id }) => !this.recognised.has(id));
    const earlier =
      unmatched.find((file) => isSamePlace(place, file.place) && continues(head, size, file)) ??
      unmatched.find((file) => file.headDigest === headDigest && file.size === size);
    const stateId = digestOf(`${place}\n${headDigest}\n${size}`);
    const id = earlier?.id ?? stateId;
    this.recognised.add(id);
    return { key: FILE_PREFIX + stateId, state: { id, place, headLength: head.length, headDigest, size } };
  }

  private idOf(entry: Entry): string {
    const { raw, witness } = entry;
    const byText = digestOf(raw);
    // Stores of release 0.1 know every entry by its text alone.
    if (this.stored.has(SERIES_PREFIX + byText)) return byText;
    if (witness !== "log") return byText;
    const occurrence = occurrenceOf(entry);
    if (occurrence !== undefined) return digestOf(occurrence);
    this.file ??= this.recognise();
    return `${byText}/${this.file.state.id}`;
  }
}
