import { isDeepStrictEqual } from "node:util";
import type { Finding } from "@/lib/model/finding";
import type { Statement } from "./error-text";
import type { Emphasis } from "./failure";
import { blankFor, opposite, type serialsIn, withSerials } from "./serials";

/** The cache is emptied when what it has taken adds up to about this many bytes. */
const MOST_BYTES = 12_000_000;
const BYTES = { perFinding: 800, perCharacter: 3 };
const LONGEST_STATEMENT = 32_768;

export type Find = (statement: Statement, emphasis: Emphasis) => Finding | null;

/** What may differ between statements that mean the same. */
interface Particulars {
  serials: string[];
  /** The object's, where the statement does not mention it. */
  name?: string;
}

/** The first of the statements that differ only in their particulars. */
interface Model extends Particulars {
  finding: Finding | null;
  /** Whether other particulars change only the serials in its finding. It is tried when others first come. */
  carriesOver?: boolean;
}

/** Remembers what statements were found to mean, so that an error is judged once for all its attempts and objects. */
export class FindingCache {
  private readonly models = new Map<string, Model>();
  private bytes = 0;

  constructor(
    private readonly find: Find,
    private readonly serialsOf: typeof serialsIn,
  ) {}

  get(statement: Statement, emphasis: Emphasis): Finding | null {
    const text = textOf(statement, emphasis);
    if (text.length > LONGEST_STATEMENT) return this.find(statement, emphasis);
    const { object } = statement;
    const name = object && !text.includes(object.name) ? object.name : undefined;
    const exact = `${text}\0${object?.name}`;
    const unnamed = name === undefined ? exact : text;
    // A text that is a key as it stands needs no search for serials.
    const serials = this.models.has(unnamed) ? [] : this.serialsOf(text, object);
    const key = withSerials(unnamed, serials, serials.map(blankFor));

    const model = this.models.get(key) ?? this.keep(key, { serials, name, finding: this.find(statement, emphasis) });
    const hasSameSerials = serials.every((serial, index) => serial === model.serials[index]);
    if (hasSameSerials && name === model.name) return model.finding;
    model.carriesOver ??= this.carriesOver(model, statement, serials, emphasis);
    if (model.carriesOver) return hasSameSerials ? model.finding : withSerials(model.finding, model.serials, serials);
    return (this.models.get(exact) ?? this.keep(exact, { serials: [], finding: this.find(statement, emphasis) }))
      .finding;
  }

  /** Asks the rules about particulars that are as unlike the model's as can be, so that even a part of one would show. */
  private carriesOver(model: Model, statement: Statement, serials: string[], emphasis: Emphasis): boolean {
    const unlike = model.serials.map(opposite);
    if (new Set(unlike).size < unlike.length) return false;
    const { object, ...trial } = withSerials(statement, serials, unlike);
    const renamed = object && model.name ? { ...object, name: `x${model.name}x` } : object;
    const found = this.find({ ...trial, object: renamed }, emphasis);
    return isDeepStrictEqual(found, withSerials(model.finding, model.serials, unlike));
  }

  private keep(key: string, model: Model): Model {
    if (this.bytes > MOST_BYTES) {
      this.models.clear();
      this.bytes = 0;
    }
    this.models.set(key, model);
    this.bytes += BYTES.perFinding + BYTES.perCharacter * key.length;
    return model;
  }
}

/** All that a finding may depend on, but for the object's name. */
function textOf(statement: Statement, emphasis: Emphasis): string {
  const { message, error, continuation, stack, request, reflector, speaker, childError, reason, object } = statement;
  const context = [emphasis, reason, speaker, object?.group, object?.kind, object?.namespace];
  return [message, error, continuation, stack, request, reflector, childError, ...context].join("\0");
}
