import { expect } from "@playwright/test";
import { launch, type RunOptions, temporaryFolder } from "./retrace";

interface Options extends RunOptions {
  flags?: string[];
  dataDir?: string;
  port?: number;
}

/** Starts `retrace run`, by default on a free port with a new data directory. */
export function launchRun(
  words: string[],
  { flags = [], dataDir = temporaryFolder(), port = 0, ...options }: Options = {},
) {
  const { child, output, closed } = launch(
    ["run", "--no-open", "--port", String(port), "--data-dir", dataDir, ...flags, "--", ...words],
    options,
  );
  const said = () => [...output.stderr.matchAll(/^retrace: (.*)$/gm)].map(([, line]) => line);
  return {
    child,
    output,
    closed,
    /** Retrace's own lines, without their prefix. */
    said,
    async url(): Promise<string> {
      await expect.poll(() => output.stderr, { timeout: 60_000 }).toContain("Retrace is at");
      return /Retrace is at (\S+)/.exec(output.stderr)?.[1] ?? "";
    },
    /** Resolves to the exit status. */
    stop(signal: NodeJS.Signals = "SIGINT") {
      child.kill(signal);
      return closed;
    },
  };
}

export async function runToEnd(words: string[], options?: Options) {
  const { closed, output, said } = launchRun(words, options);
  return { status: await closed, ...output, said: said() };
}

export type Run = ReturnType<typeof launchRun>;
