import type { Source } from "@/lib/model/inventory";
import { sightOf } from "@/lib/model/sight";

/** What could not be read in one pass over a cluster. A watch that has only just begun hides nothing of that pass. */
export function blindSpotsOf(sources: Source[]): string[] {
  return sightOf(sources.filter(({ state, sight }) => state !== "connecting" && sight !== "behind")).blindSpots;
}
