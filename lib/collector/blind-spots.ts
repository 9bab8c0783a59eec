import { describeTrouble, type Source } from "@/lib/model/inventory";

const HEALTHY: Source["state"][] = ["streaming", "ended", "connecting"];
const KINDS_NAMED = 12;

/** What could not be read. The `view` role alone is refused a dozen kinds, so those share one sentence. */
export function blindSpotsOf(sources: Source[]): string[] {
  const unread = sources.filter(({ state }) => !HEALTHY.includes(state));
  const refused = unread.filter(({ type, state }) => type === "watch" && state === "forbidden");
  // A second watch of a kind has its purpose after its name.
  const kinds = [...new Set(refused.map(({ name }) => name.split(" ")[0]))].sort();
  const detailsOf = (some: Source[]): string[] => [...new Set(some.flatMap((source) => describeTrouble(source) ?? []))];
  if (kinds.length < 2) return detailsOf(unread);
  const more = kinds.length > KINDS_NAMED ? ` and ${kinds.length - KINDS_NAMED} more` : "";
  return [
    ...detailsOf(unread.filter((source) => !refused.includes(source))),
    `Not allowed to list ${kinds.slice(0, KINDS_NAMED).join(", ")}${more}; grant list and watch on them.`,
  ];
}
