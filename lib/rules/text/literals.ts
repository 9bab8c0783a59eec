/** An escape, a class, a repetition count or any single character. */
const TOKEN = /\\.|\[\^?(?:\\.|[^\\\]])*\]|\{\d+,?\d*\}|[\s\S]/g;
/** Syntax whose extent this reader does not know. */
const UNSUPPORTED = /\\[QpPxuc\d]|\[:|\[\^?\]/;

/**
 * For each top-level alternative of a regular expression, the longest run of letters, digits and spaces that all its
 * matches contain. An empty string stands for an alternative that has none.
 */
export function requiredLiterals(source: string): string[] {
  if (UNSUPPORTED.test(source)) return [""];
  const literals: string[] = [];
  let longest = "";
  let run = "";
  let depth = 0;
  for (const token of [...(source.match(TOKEN) ?? []), "|"]) {
    if (depth === 0 && /^[a-z\d ]$/i.test(token)) {
      run += token;
      continue;
    }
    if (/^[?*{]/.test(token)) run = run.slice(0, -1);
    if (run.length > longest.length) longest = run;
    run = "";
    if (token === "(") depth++;
    if (token === ")") depth--;
    if (token === "|" && depth === 0) {
      literals.push(longest);
      longest = "";
    }
  }
  return literals;
}
