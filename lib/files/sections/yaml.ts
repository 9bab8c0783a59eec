import { createRequire } from "node:module";
import type { Saved } from "@/lib/dump/dump";
import { textAt } from "@/lib/kube/fields";
import { isRecord } from "@/lib/model/json";
import { formatSize, MAX_JSON_DEPTH, MAX_OBJECT_LENGTH } from "../limits";
import { GatheredLines } from "./gathered-lines";
import { indentOf, type Output, replay, type Section, type SectionType } from "./section";
import { parseInPieces } from "./yaml-pieces";

const KEY = /^([a-z]\w{0,62}):(?: |$)/;
const LOG_WORDS = new Set(["error", "panic", "fatal", "warning", "info", "fail", "warn", "send", "reply", "header"]);
/** Parsing YAML is slow, and these wait until a check asks for the object. A Secret's values are never even parsed. */
const UNREAD =
  /^(?:data|stringData|binaryData|managedFields|openAPIV3Schema|template|containers|initContainers|volumes|rules|images):$/;

/** A support bundle's redaction, which YAML would take for an alias where it starts a value. */
const HIDDEN_VALUE = /^( *(?:- )*(?:[\w./-]+: )?)(\*{3}HIDDEN\*{3}[^:\n]*(?::\S[^:\n]*)*)/gm;

/** Past this, the items of a list that names their kind last are read as objects of no known kind. */
const MAX_UNTYPED_LENGTH = 4 * MAX_OBJECT_LENGTH;

function parse(text: string): unknown {
  // Loaded on first use, to keep start-up short.
  const yaml: typeof import("yaml") = createRequire(import.meta.url)("yaml");
  try {
    const quoted = text.replace(HIDDEN_VALUE, (_all, key, value) => key + JSON.stringify(value));
    const options = { logLevel: "error", uniqueKeys: false, prettyErrors: false } as const;
    return parseInPieces(quoted, (piece) => yaml.parse(piece, options));
  } catch {
    return undefined;
  }
}

function parseItem(text: string): unknown {
  const items = parse(text);
  return Array.isArray(items) ? items[0] : undefined;
}

/** One YAML document. The items of a list are parsed one at a time. */
class YamlSection implements Section {
  private read = new GatheredLines();
  /** With the unread parts, once there are any. */
  private whole: GatheredLines | undefined;
  /** What comes before a list's items. */
  private header = "";
  private skipBelow: number | undefined;
  private keys = new Set<string>();
  /** Inside a list of objects: the indentation of its dashes, once the first is seen. */
  private list: { indent?: number; kind?: string; apiVersion?: string } | undefined;
  private hadList = false;
  /** Items with no kind wait for their list's, which comes after them. */
  private untyped: { item: unknown; saved?: Saved }[] = [];
  private untypedLength = 0;

  constructor(
    private readonly output: Output,
    private readonly margin: number,
  ) {}

  take(indented: string): boolean {
    if (indentOf(indented) < this.margin) return false;
    const line = indented.slice(this.margin).trimEnd();
    const indent = indentOf(line);
    const text = line.slice(indent);
    if (text === "..." || (indent === 0 && text[0] === "#")) return true;
    if (indent === 0 && !this.atTop(text)) return false;
    if (this.list && text.startsWith("- ") && indent === (this.list.indent ?? indent)) {
      this.finish();
      this.list.indent = indent;
    }
    if (text !== "items:" || indent > 0) this.add(line, indent, text);
    return true;
  }

  end(): void {
    if (this.keys.has("items")) this.output.sawObjects();
    // A list that ends with an item may have been cut off.
    const list = this.keys.has("items") && !this.list ? parse(`${this.header}\n${this.read.text()}`) : undefined;
    if (this.list) this.finish();
    const type = { kind: textAt(list, "kind")?.replace(/List$/, ""), apiVersion: textAt(list, "apiVersion") };
    for (const { item, saved } of this.untyped) this.output.record(item, type, saved);
    if (list) this.output.endList(list);
    if (!this.hadList) this.finish();
  }

  /** Whether a line with no indentation still belongs to this document. */
  private atTop(text: string): boolean {
    if (text.startsWith("- ")) {
      if (this.read.length === 0 && text.startsWith("- apiVersion:")) this.startList();
      return true;
    }
    const key = KEY.exec(text)?.[1];
    if (!key || LOG_WORDS.has(key) || this.keys.has(key)) return false;
    this.keys.add(key);
    if (this.list) this.finish();
    this.list = undefined;
    if (text === "items:") this.startList();
    return true;
  }

  private startList(): void {
    const header = this.read.text();
    this.list = { kind: /^kind: (\w*)List$/m.exec(header)?.[1], apiVersion: /^apiVersion: (\S+)$/m.exec(header)?.[1] };
    this.header = header;
    this.hadList = true;
    this.clear();
  }

  private clear(): void {
    this.read = new GatheredLines();
    this.whole = undefined;
  }

  private add(line: string, indent: number, text: string): void {
    const below = this.skipBelow;
    if (below !== undefined && (indent > below || (indent === below && text.startsWith("- ")))) {
      this.whole ??= this.read.copy();
      this.whole.add(line);
      return;
    }
    this.skipBelow = UNREAD.test(text) ? indent : undefined;
    if (this.skipBelow !== undefined) this.whole ??= this.read.copy();
    this.whole?.add(line);
    this.read.add(line);
  }

  private holdIfUntyped(item: unknown, length: number, saved: Saved | undefined): boolean {
    if (!isRecord(item) || "kind" in item || !isRecord(item.metadata) || "involvedObject" in item) return false;
    this.untypedLength += saved?.text.length ?? length;
    if (this.untypedLength > MAX_UNTYPED_LENGTH) return false;
    this.untyped.push({ item, saved });
    return true;
  }

  private finish(): void {
    const { read, list, output, whole } = this;
    this.clear();
    const text = read.text();
    if (read.isOverLimit) {
      output.overLimit(`An object is larger than the limit of ${formatSize(MAX_OBJECT_LENGTH)}.`);
    } else if (TOO_DEEP.test(text)) {
      output.overLimit(`YAML is nested deeper than the limit of ${MAX_JSON_DEPTH} levels.`);
    } else if (read.length > 0) {
      const value = parse(text);
      const saved = whole?.isOverLimit ? undefined : { text: whole?.text() ?? text, parse: list ? parseItem : parse };
      const item = list && Array.isArray(value) ? value[0] : asObject(value);
      if (list && !list.kind && this.holdIfUntyped(item, read.length, saved)) return;
      if (output.record(item, list, saved)) return;
      if (!list && !whole && !text.includes("apiVersion:")) replay(text, output);
      else if (value === undefined) output.unread("An object is not valid YAML, and was skipped.");
    }
  }
}

const TOO_DEEP = new RegExp(`[[{]{${MAX_JSON_DEPTH}}|(?:- ){${MAX_JSON_DEPTH}}`);

/** People often paste only an object's status, or only its conditions. */
function asObject(value: unknown): unknown {
  if (Array.isArray(value)) return asObject({ conditions: value });
  if (!isRecord(value) || "metadata" in value) return value;
  const status = "conditions" in value ? value : value.status;
  return isRecord(status) && Array.isArray(status.conditions) ? { ...value, metadata: {}, status } : value;
}

export const yaml: SectionType = {
  start:
    /^(?:(?:- )?apiVersion: \S{1,300}\s*$|kind: [A-Z]\w{1,62}\s*$|(?:items|metadata|spec|status|conditions|data|stringData|involvedObject):\s*$|- last(?:Transition|Probe|Update|Heartbeat)Time: |insertId: )/,
  open: (output, indent) => new YamlSection(output, indent),
};
