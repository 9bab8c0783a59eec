import type { IncidentRecord } from "@/lib/model/incident";

/** The content was refused. A reload that could not be delivered is tried again. */
const CAUSES = new Set(["invalid-spec", "unknown"]);
const RELOAD = /\breload/i;
const SETTINGS = /config|corefile|settings|\brules?\b/i;
const RELOADED =
  /\breload\w* (?:\S+ ){0,3}(?:complete|succe|done|finished)|\b(?:successfully|completed|finished) (?:re)?load|\bconfig\w* (?:file )?(?:was |has been )?reloaded/i;
const QUALIFIED = /\b(?:not|fail\w*|error|unable)\b/i;

/** A program has refused its new configuration, and runs on with the old. It says so once, so silence proves nothing. */
export function isRejectedReload(record: Omit<IncidentRecord, "title">): boolean {
  const { cause, chain, level, resources, teamAdvice } = record;
  if (level !== "error" || teamAdvice || !CAUSES.has(cause) || resources.some(({ guessed }) => !guessed)) return false;
  const text = chain.join(": ");
  return RELOAD.test(text) && SETTINGS.test(text) && !/\bretr(?:y|ying)\b/i.test(text);
}

export function reportsReload(line: string): boolean {
  return RELOADED.test(line) && !QUALIFIED.test(line);
}
