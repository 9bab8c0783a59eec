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

/** The first statement of its kind. */
interface Model {
  serials: string[];
  finding: Finding | null;
  /** Whether other serials change nothing in the finding but themselves. It is tried when others first come. */
  carriesOver?: boolean;
}

/** Remembers what statements were found to mean. Those that differ only in their serials are judged as one. */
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
    const repeated = this.models.get(text);
    if (repeated) return repeated.finding;

    const serials = this.serialsOf(text, statement.object);
    const key = withSerials(text, serials, serials.map(blankFor));
    const model = this.models.get(key);
    if (!model) return this.keep(key, serials, this.find(statement, emphasis));
    model.carriesOver ??= this.carriesOver(model, statement, serials, emphasis);
    if (model.carriesOver) return withSerials(model.finding, model.serials, serials);
    return this.keep(text, [], this.find(statement, emphasis));
  }

  /** Asks the rules about serials that are as unlike the model's as can be. A serial that they cut short shows, too. */
  private carriesOver(model: Model, statement: Statement, serials: string[], emphasis: Emphasis): boolean {
    const unlike = model.serials.map(opposite);
    if (new Set(unlike).size < unlike.length) return false;
    const found = this.find(withSerials(statement, serials, unlike), emphasis);
    return isDeepStrictEqual(found, withSerials(model.finding, model.serials, unlike));
  }

  private keep(key: string, serials: string[], finding: Finding | null): Finding | null {
    if (this.bytes > MOST_BYTES) {
      this.models.clear();
      this.bytes = 0;
    }
    this.models.set(key, { serials, finding });
    this.bytes += BYTES.perFinding + BYTES.perCharacter * key.length;
    return finding;
  }
}

function textOf(statement: Statement, emphasis: Emphasis): string {
  const { message, error, continuation, stack, request, reflector, speaker, childError, reason, object } = statement;
  const about = `${object?.group}\0${object?.kind}\0${object?.namespace}\0${object?.name}`;
  return [emphasis, reason, about, speaker, message, error, continuation, stack, request, reflector, childError].join(
    "\0",
  );
}
