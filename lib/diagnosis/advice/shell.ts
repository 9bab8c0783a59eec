import { INVISIBLE } from "../prose";

/** A program's arguments, which become shell text only in `render`. */
export interface Command {
  program: "kubectl" | "helm" | "sh";
  args: string[];
  /** Appended to, so that running the command again cannot empty an earlier copy. */
  appendTo?: string;
}

const PLAIN_WORD = /^[\w@%+:,./-][\w@%+=:,./-]*$/;
const CONTEXT_FLAGS = { kubectl: "--context", helm: "--kube-context", sh: undefined };

export function quote(word: string): string {
  return PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
}

/** JSON in which every character is visible, and which YAML reads too. */
export function visibleJson(value: unknown): string {
  return JSON.stringify(value).replace(INVISIBLE, (character) =>
    character
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join(""),
  );
}

/**
 * One line in which each command runs only if the one before succeeded. There is none when a word has an invisible
 * character: quotes would tame it for the shell, but not for the terminal that it is pasted into.
 */
export function render(chain: Command[], context?: string): string | undefined {
  const line = chain
    .map(({ program, args, appendTo }) => {
      const flag = CONTEXT_FLAGS[program];
      const words = [program, ...(context && flag ? [flag, context] : []), ...args].map(quote);
      return [...words, ...(appendTo ? [">>", quote(appendTo)] : [])].join(" ");
    })
    .join(" && ");
  return line && line.search(INVISIBLE) < 0 ? line : undefined;
}
