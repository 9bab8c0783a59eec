/** One pattern from several, so that a long list of alternatives can be laid out and commented. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

/** Matches the alternatives as words of prose, and not inside a name, a path or a setting. */
export function word(alternatives: RegExp): RegExp {
  return new RegExp(`(?<![\\w./=-])(?:${alternatives.source})(?![\\w/=-])`);
}

/** Matches one pattern and, within a clause or so, the other. */
export function followedBy(first: RegExp, second: RegExp): RegExp {
  return new RegExp(`(?:${first.source})\\b.{0,120}?\\b(?:${second.source})`);
}
