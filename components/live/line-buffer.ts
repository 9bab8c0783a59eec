import type { LiveLine } from "@/lib/model/views";

export const LEVEL_FILTERS = { all: "All", warnings: "Warnings", failures: "Failures" };

export interface LineFilter {
  level: keyof typeof LEVEL_FILTERS;
  pod: string | null;
  /** In lower case. */
  text: string;
}

export function contains({ raw, object }: LiveLine, text: string): boolean {
  return (
    raw.toLowerCase().includes(text) || (object !== undefined && `${object.namespace}/${object.name}`.includes(text))
  );
}

export function passes(line: LiveLine, { level, pod, text }: LineFilter): boolean {
  const severe = line.level === "warning" || line.level === "error" || line.level === "fatal";
  const loudEnough = level === "all" || line.incidentId !== undefined || (level === "warnings" && severe);
  return loudEnough && (!pod || line.origin?.pod === pod) && (!text || contains(line, text));
}
