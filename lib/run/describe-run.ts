import { basename } from "node:path";
import type { Run } from "@/lib/model/command";
import { shellWord } from "@/lib/model/shell-word";
import type { Millis } from "@/lib/model/time";
import { redact } from "@/lib/parsing/redact";
import { oneLine, truncate } from "@/lib/reports/plain-text";

const NAMING_WORDS = 3;
const LONGEST = { name: 63, commandLine: 200 };

/** `make run` and `make test` are two programs, and a program with other flags or settings is the same one. */
function nameOf(words: string[]): string {
  const flagAt = words.findIndex((word) => word.startsWith("-"));
  const naming = words.slice(0, flagAt < 0 ? undefined : flagAt).filter((word) => !/[=\s]/.test(word));
  const name = naming
    .slice(0, NAMING_WORDS)
    .map((word) => basename(word))
    .join("-");
  return (
    name
      .replace(/[^\w.]+/g, "-")
      .replace(/^[-.]+|[-.]+$/g, "")
      .slice(0, LONGEST.name) || "command"
  );
}

export function describeRun(words: string[], startedAt: Millis): Run {
  const commandLine = truncate(oneLine(redact(words.map(shellWord).join(" "))), LONGEST.commandLine);
  return { commandLine, name: nameOf(words), startedAt };
}
