import { isDeepStrictEqual } from "node:util";
import { BoundedMap } from "@/lib/model/bounded-map";
import type { Finding } from "@/lib/model/finding";
import { type Stencil, stencilOf } from "@/lib/model/stencil";
import type { Statement } from "./error-text";
import type { Emphasis } from "./failure";
import { blankFor, opposite, type serialsIn, withSerials } from "./serials";

const MOST_BYTES = 12_000_000;
const BYTES = { perFinding: 1500, perCharacter: 3 };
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
  /** For other particulars. It is tried when others first come, and is null if they change more than the serials. */
  stencil?: Stencil<Finding | null> | null;
}

interface Answer {
  statement: Statement;
  emphasis: Emphasis;
  finding: Finding | null;
}

/** Remembers what statements were found to mean, so that an error is judged once for all its attempts and objects. */
export class FindingCache {
  private readonly models = new BoundedMap<string, Model>(
    MOST_BYTES,
    (key) => BYTES.perFinding + BYTES.perCharacter * key.length,
  );
  /** Kin share their strings, so comparing them costs far less than making a key. */
  private readonly firstAnswers = new WeakMap<object, Answer>();

  constructor(
    private readonly find: Find,
    private readonly serialsOf: typeof serialsIn,
  ) {}

  get(statement: Statement, emphasis: Emphasis, kin?: object): Finding | null {
    const first = kin && this.firstAnswers.get(kin);
    if (first?.emphasis === emphasis && isSame(first.statement, statement)) return first.finding;
    const finding = this.byModel(statement, emphasis);
    if (kin && !first) this.firstAnswers.set(kin, { statement, emphasis, finding });
    return finding;
  }

  private byModel(statement: Statement, emphasis: Emphasis): Finding | null {
    const text = textOf(statement, emphasis);
    if (text.length > LONGEST_STATEMENT) return this.find(statement, emphasis);
    const { object } = statement;
    const name = object && !text.includes(object.name) ? object.name : undefined;
    const exact = `${text}\0${object?.name}`;
    const unnamed = name === undefined ? exact : text;
    // A text that is a key as it stands needs no search for serials.
    const serials = this.models.get(unnamed) ? [] : this.serialsOf(text, object);
    const key = withSerials(unnamed, serials, serials.map(blankFor));

    const model = this.models.get(key) ?? this.keep(key, { serials, name, finding: this.find(statement, emphasis) });
    const hasSameSerials = serials.every((serial, index) => serial === model.serials[index]);
    if (hasSameSerials && name === model.name) return model.finding;
    if (model.stencil === undefined) model.stencil = this.provenStencil(model, statement, serials, emphasis);
    if (model.stencil) return model.stencil(serials);
    return (this.models.get(exact) ?? this.keep(exact, { serials: [], finding: this.find(statement, emphasis) }))
      .finding;
  }

  /** Asks the rules about particulars that are as unlike the model's as can be, so that even a part of one would show. */
  private provenStencil(model: Model, statement: Statement, serials: string[], emphasis: Emphasis): Model["stencil"] {
    const unlike = model.serials.map(opposite);
    if (new Set(unlike).size < unlike.length) return null;
    const { object, ...trial } = withSerials(statement, serials, unlike);
    const renamed = object && model.name ? { ...object, name: `x${model.name}x` } : object;
    const stencil = stencilOf(model.finding, model.serials);
    return isDeepStrictEqual(this.find({ ...trial, object: renamed }, emphasis), stencil(unlike)) ? stencil : null;
  }

  private keep(key: string, model: Model): Model {
    this.models.set(key, model);
    return model;
  }
}

function isSame(one: Statement, other: Statement): boolean {
  for (const key in one) if (one[key as keyof Statement] !== other[key as keyof Statement]) return false;
  return true;
}

/** All that a finding may depend on, but for the object's name. */
function textOf(statement: Statement, emphasis: Emphasis): string {
  const { message, error, continuation, stack, request, reflector, speaker, childError, reason, object } = statement;
  const context = [emphasis, reason, speaker, object?.group, object?.kind, object?.namespace];
  return [message, error, continuation, stack, request, reflector, childError, ...context].join("\0");
}
