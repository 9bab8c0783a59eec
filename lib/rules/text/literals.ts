/** Plain characters that no quantifier follows, an escape, a class, a count, a group's opening, or one character. */
const TOKEN =
  /[\w :"',=-]+(?![?*+{])|\\.|\[\^?(?:\\.|[^\\\]])*\]|\{\d+,?\d*\}|\((?:\?(?:<?[=!]|P?<\w+>|[a-zA-Z-]*:?))?|./gs;
/** Syntax whose extent this reader does not know. */
const UNSUPPORTED = /\\[QpPxuc\d]|\[:\^?[a-z]+:\]|\[\^?\]/;
const PLAIN = /^[\w :"',=-]/;
const FEW_CHARACTERS = /^(?:\\[./(]|\[[\w :"',]{1,3}\])$/;
const OPTIONAL = /^(?:[?*]|\{0)/;
const LOOKAROUND = /^\(\?<?[=!]/;
const MOST_LITERALS = 16;

/** What is known of all the matches of part of a pattern. */
interface Literals {
  /** Each match contains one of these. */
  some: string[];
  /** Each match is exactly one of them, so they can be joined to their neighbours. */
  exact: boolean;
}

const ANYTHING: Literals = { some: [""], exact: false };

/** Strings of which every match of a regular expression contains at least one. An empty one means that none is known. */
export function requiredLiterals(source: string): string[] {
  if (UNSUPPORTED.test(source)) return ANYTHING.some;
  return readAlternatives((source.match(TOKEN) ?? []).reverse()).some;
}

/** Consumes tokens, which are in reverse order, up to and including the end of the current group. */
function readAlternatives(tokens: string[]): Literals {
  const alternatives = [readSequence(tokens)];
  while (tokens.pop() === "|") alternatives.push(readSequence(tokens));
  return { some: alternatives.flatMap(({ some }) => some), exact: alternatives.every(({ exact }) => exact) };
}

function readSequence(tokens: string[]): Literals {
  let best = [""];
  let run = [""];
  let exact = true;
  while (!/^[|)]$/.test(tokens.at(-1) ?? ")")) {
    const item = readItem(tokens);
    if (item.exact && run.length * item.some.length <= MOST_LITERALS) {
      run = run.flatMap((start) => item.some.map((end) => start + end));
      continue;
    }
    best = rarer(rarer(best, run), item.some);
    run = item.exact ? item.some : [""];
    exact = false;
  }
  return { some: rarer(best, run), exact };
}

function readItem(tokens: string[]): Literals {
  const token = tokens.pop() ?? "";
  let item = readAtom(token, tokens);
  while (/^(?:[?*+]|\{\d)/.test(tokens.at(-1) ?? "")) {
    item = repeated(item, tokens.pop() ?? "");
  }
  return item;
}

function readAtom(token: string, tokens: string[]): Literals {
  if (PLAIN.test(token)) return { some: [token], exact: true };
  if (FEW_CHARACTERS.test(token)) return { some: [...token.replace(/[\\[\]]/g, "")], exact: true };
  if (!token.startsWith("(")) return ANYTHING;
  const group = readAlternatives(tokens);
  return LOOKAROUND.test(token) ? ANYTHING : group;
}

function repeated({ some, exact }: Literals, quantifier: string): Literals {
  if (quantifier === "?" && exact) return { some: [...some, ""], exact };
  return OPTIONAL.test(quantifier) ? ANYTHING : { some, exact: false };
}

function rarer(a: string[], b: string[]): string[] {
  return shortest(b) > shortest(a) ? b : a;
}

function shortest(literals: string[]): number {
  return literals.reduce((least, { length }) => Math.min(least, length), Number.POSITIVE_INFINITY);
}
