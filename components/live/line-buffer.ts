import type { LiveLine } from "@/lib/model/views";
import type { LineSearch } from "./line-search";

export const LEVEL_FILTERS = { all: "All", warnings: "Warnings", failures: "Failures" };

export interface LineFilter {
  level: keyof typeof LEVEL_FILTERS;
  pod: string | null;
  search?: LineSearch;
}

export function passes(line: LiveLine, { level, pod, search }: LineFilter): boolean {
  const severe = line.level === "warning" || line.level === "error" || line.level === "fatal";
  const loudEnough = level === "all" || line.incidentId !== undefined || (level === "warnings" && severe);
  return loudEnough && (!pod || line.origin?.pod === pod) && (search?.matches(line) ?? true);
}
