/** `a, b and 3 more`. */
export function someOf(names: string[], shown: number = 5): string {
  const rest = names.length - shown;
  return names.slice(0, shown).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}
