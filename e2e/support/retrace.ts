import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");
export const BIN = join(ROOT, "dist/retrace.js");

const temporaryFolders: string[] = [];
const children = new Set<ReturnType<typeof spawn>>();

process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  for (const folder of temporaryFolders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});

/** A folder that is removed when the tests end. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "retrace-test-"));
  temporaryFolders.push(folder);
  return folder;
}

export interface RunOptions {
  /** Null leaves standard input open. */
  input?: string | Buffer | null;
  env?: Record<string, string | undefined>;
  /** The command in place of this checkout's build, as for an installed package. */
  command?: string[];
  cwd?: string;
  /** In a process group of its own, as a shell starts it. */
  detached?: boolean;
}

export function launch(args: string[], { input, env, command = [process.execPath, BIN], cwd, detached }: RunOptions) {
  // No test may find the developer's own cluster or data.
  const isolation = {
    KUBECONFIG: "/nonexistent/kubeconfig",
    KUBERNETES_SERVICE_HOST: undefined,
    RETRACE_DATABASE_URL: undefined,
  };
  const [program = "", ...leading] = command;
  const child = spawn(program, [...leading, ...args], {
    cwd,
    detached,
    env: { ...process.env, FORCE_COLOR: undefined, ...isolation, ...env },
  });
  const output = { stdout: "", stderr: "" };
  children.add(child);
  child.stdin.on("error", () => {});
  if (input !== null) child.stdin.end(input);
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  const closed = once(child, "close").then(([status]) => {
    children.delete(child);
    return status as number | null;
  });
  return { child, output, closed };
}

/** Runs a command to its end. */
export async function runRetrace(args: string[], options: RunOptions = {}) {
  const { output, closed } = launch(args, options);
  return { status: await closed, ...output };
}

/** Starts `serve`, `open` or `demo`, by default on a free port with a new data directory, and waits until it serves. */
export async function startRetrace(
  args: string[] = [],
  options: RunOptions & { dataDir?: string; port?: number } = {},
) {
  const { dataDir = temporaryFolder(), port = 0 } = options;
  const { child, output, closed } = launch(
    [...args, "--no-open", "--port", String(port), "--data-dir", dataDir],
    options,
  );
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on("data", () => {
      const address = /http:\/\/\S+(?=\n)/.exec(output.stdout)?.[0];
      if (address) resolve(address);
    });
    void closed.then((status) => reject(new Error(`retrace exited with ${status}: ${output.stderr}`)));
  });

  /** The JSON at a path such as /api/v1/status. */
  async function get(path: string) {
    const response = await fetch(url + path);
    if (!response.ok) throw new Error(`GET ${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }

  return {
    url,
    port: Number(new URL(url).port),
    pid: child.pid as number,
    dataDir,
    output: () => output.stdout + output.stderr,
    get,
    /** `query` is as in a URL, such as `cause=forbidden`. */
    incidents: async (query = "") => (await get(`/api/v1/incidents?limit=1000&${query}`)).incidents,
    /** Resolves to the exit status. */
    stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return closed;
    },
  };
}

export type Retrace = Awaited<ReturnType<typeof startRetrace>>;
