import type { Level } from "@/lib/model/entry";

const SPELLINGS: Record<Level, string> = {
  debug: "d t debug debu dbg dbug trace trac trc trce fine finer finest verbose",
  info: "i n info inf information notice normal",
  warning: "w warn warning wrn",
  error: "e error erro err eror fail severe",
  fatal: "f c fatal fata ftl panic pani dpanic crit critical alert emergency",
};

const LEVELS = new Map(
  Object.entries(SPELLINGS).flatMap(([level, words]) => words.split(" ").map((word) => [word, level as Level])),
);

/** The level words of text headers, as a pattern's source. */
export const LEVEL = "(?:TRACE|DEBUG|INFO|NOTICE|WARNING|WARN|ERROR|SEVERE|CRITICAL|FATAL|DPANIC|PANIC)";

export function levelOf(value: unknown): Level | undefined {
  if (typeof value === "string")
    return LEVELS.get(value.toLowerCase()) ?? (/^level\(-/i.test(value) ? "debug" : undefined);
  // pino and bunyan count from 10 (trace) to 60 (fatal).
  if (typeof value !== "number" || value < 10) return undefined;
  return (["debug", "debug", "debug", "info", "warning", "error"] as const)[Math.floor(value / 10)] ?? "fatal";
}
