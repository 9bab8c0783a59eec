import { readFile } from "node:fs/promises";
import { PassThrough, type Readable } from "node:stream";
import type { Input } from "@/lib/files/read-inputs";
import { codeOf, messageOf, UserError } from "@/lib/model/errors";
import { decodeText, withoutPasteMarks } from "@/lib/model/text";
import type { TeamRule } from "@/lib/rules/classifier";

/** Ctrl-C reaches the writer too, which has a few last lines. */
const LAST_WORDS = 500;

/** Standard input, which a signal ends as if the writer had. A second signal ends the process. */
export function interruptibleStdin(): { stream: Readable; wasInterrupted(): boolean } {
  const stream = new PassThrough();
  process.stdin.on("error", (error) => stream.destroy(error)).pipe(stream);
  let wasInterrupted = false;
  const forget = (): void => void process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  const interrupt = (): void => {
    forget();
    wasInterrupted = true;
    const cutOff = (): void => void process.stdin.unpipe(stream.end()).destroy();
    setTimeout(cutOff, LAST_WORDS).unref();
  };
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt).stdin.on("end", forget);
  return { stream, wasInterrupted: () => wasInterrupted };
}

export function inputsFrom(files: string[], stdin?: Readable): Input[] {
  return [...new Set(files)].map((path) =>
    path === "-" ? { name: "standard input", stream: stdin ?? process.stdin } : { path },
  );
}

/** Reads the text file that a flag names. */
async function readFlagFile(flag: string, file: string): Promise<string> {
  try {
    return withoutPasteMarks(decodeText(await readFile(file)));
  } catch (error) {
    const reason = codeOf(error) === "ENOENT" ? "there is no such file" : messageOf(error);
    throw new UserError(`Cannot read ${file}, given with ${flag}: ${reason}.`);
  }
}

export async function loadTeamRules(file: string | undefined): Promise<TeamRule[]> {
  if (file === undefined) return [];
  const { parseTeamRules } = await import("@/lib/causes/classifier");
  return parseTeamRules(await readFlagFile("--rules", file), file);
}
