/** Few of a fleet's incidents change between two requests, so queries work on blocks of them and remember the results. */
import type { Scope } from "@/lib/model/incident";
import { isBounded } from "./count";
import type { IncidentFilter } from "./filter";
import type { RatedIncident } from "./rated-incident";

const BLOCK = 100;
const KEYS_PER_BLOCK = 8;

/** None for a range of time, which is mostly relative to the request and so never comes twice. */
export function blockKey(filter: IncidentFilter, scopes: Iterable<Scope>): string | undefined {
  if (isBounded(filter)) return undefined;
  return JSON.stringify([filter, (filter.q || filter.cluster) && Array.from(scopes, ({ key, name }) => [key, name])]);
}

/**
 * Makes a function that gives a result for each block, and computes only those in which an incident has changed. `key`
 * must hold all else that a result depends on; without one, nothing is remembered.
 */
export function inBlocks<Result>(): (
  byScope: RatedIncident[][],
  key: string | undefined,
  compute: (block: RatedIncident[]) => Result,
) => Result[] {
  const byFirst = new WeakMap<RatedIncident, { key: string; block: RatedIncident[]; result: Result }[]>();

  function resultOf(block: RatedIncident[], key: string, compute: (block: RatedIncident[]) => Result): Result {
    const first = block[0] as RatedIncident;
    const valid = (byFirst.get(first) ?? []).filter(
      (kept) => kept.block.length === block.length && block.every((rated, index) => rated === kept.block[index]),
    );
    const found = valid.find((kept) => kept.key === key) ?? { key, block, result: compute(block) };
    byFirst.set(first, [found, ...valid.filter((kept) => kept !== found)].slice(0, KEYS_PER_BLOCK));
    return found.result;
  }

  return (byScope, key, compute) =>
    byScope.flatMap((incidents) =>
      key === undefined
        ? [compute(incidents)]
        : Array.from({ length: Math.ceil(incidents.length / BLOCK) }, (_, index) =>
            resultOf(incidents.slice(index * BLOCK, (index + 1) * BLOCK), key, compute),
          ),
    );
}
