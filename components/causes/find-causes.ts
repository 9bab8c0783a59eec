import { causeLabel } from "@/components/incidents/signals";
import type { CauseInfo } from "@/lib/model/finding";
import { createSearch } from "@/lib/model/search";

function whose(causes: CauseInfo[], query: string, textsOf: (cause: CauseInfo) => string[]): CauseInfo[] {
  const matches = createSearch(query);
  // Backticks are not on the screen.
  return causes.filter((cause) =>
    matches({ text: textsOf(cause).join("\n").replaceAll("`", "").toLowerCase(), objects: [] }),
  );
}

const namesOf = ({ id }: CauseInfo): string[] => [causeLabel(id), id];
const headingsOf = (cause: CauseInfo): string[] => [...namesOf(cause), cause.title];

/** Those that are called so, and then those whose title says so. */
export function causesNamed(causes: CauseInfo[], query: string): CauseInfo[] {
  const exact = causes.filter((cause) =>
    headingsOf(cause).some((heading) => heading.toLowerCase() === query.trim().toLowerCase()),
  );
  return [...new Set([...exact, ...whose(causes, query, namesOf), ...whose(causes, query, headingsOf)])];
}

/** After those, the ones that mention it anywhere. */
export function causesMentioning(causes: CauseInfo[], query: string): CauseInfo[] {
  const mentioning = whose(causes, query, (cause) => [
    ...headingsOf(cause),
    cause.explanation,
    cause.notThis ? `Not this: ${cause.notThis}` : "",
    ...cause.examples,
  ]);
  return [...new Set([...causesNamed(causes, query), ...mentioning])];
}
