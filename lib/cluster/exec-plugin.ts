import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { finished } from "node:stream/promises";
import { isatty } from "node:tty";
import { stripVTControlCharacters } from "node:util";
import { parse } from "yaml";
import { z } from "zod";
import { codeOf, messageOf, UserError } from "@/lib/model/errors";
import { formatDuration, MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { pause } from "./backoff";
import { type Cluster, type ExecConfig, readPem } from "./kubeconfig-file";

/** A silent plugin may have opened a browser. One that has prompted gets as long as a device code lasts. */
const PATIENCE = { silent: 3 * MINUTE, prompted: 15 * MINUTE };
/** A plugin that has spoken, and still runs after this, is waiting for a person. */
const PROMPT_AFTER = SECOND / 2;
const LONGEST_QUOTE = 2000;

const outputSchema = z.object({
  status: z.object({
    token: z.string().nullish(),
    clientCertificateData: z.string().nullish(),
    clientKeyData: z.string().nullish(),
    expirationTimestamp: z.string().nullish(),
  }),
});

export interface Issued {
  token?: string;
  cert?: string;
  key?: string;
  expiresAt?: Millis;
}

interface RunOptions {
  /** Ends the plugin. */
  signal?: AbortSignal;
  patience?: typeof PATIENCE;
}

/** Runs a kubeconfig's credential plugin as kubectl does: it may prompt on standard error, and read a terminal. */
export async function runExecPlugin(exec: ExecConfig, cluster: Cluster, options: RunOptions = {}): Promise<Issued> {
  const status = parseOutput(await run(exec, cluster, options));
  if (!status?.token && !(status?.clientCertificateData && status.clientKeyData))
    throw failure(exec, "printed no token or certificate; check that kubectl works with this context");
  return {
    token: status.token ?? undefined,
    cert: status.clientCertificateData ?? undefined,
    key: status.clientKeyData ?? undefined,
    expiresAt: Date.parse(status.expirationTimestamp ?? "") || undefined,
  };
}

function parseOutput(stdout: string): z.infer<typeof outputSchema>["status"] | undefined {
  try {
    // kubectl takes YAML as well as JSON.
    return outputSchema.parse(parse(stdout, { logLevel: "error", uniqueKeys: false })).status;
  } catch {
    return undefined;
  }
}

async function run(exec: ExecConfig, cluster: Cluster, { signal, patience = PATIENCE }: RunOptions): Promise<string> {
  if (!exec.command) throw new UserError("The kubeconfig's exec section names no command; fetch the kubeconfig again.");
  const interactive = exec.interactiveMode !== "Never" && isatty(0);
  if (exec.interactiveMode === "Always" && !interactive)
    throw failure(exec, "needs a terminal (interactiveMode: Always); start Retrace in one");
  const env = {
    ...process.env,
    ...Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value ?? ""])),
    KUBERNETES_EXEC_INFO: JSON.stringify(execInfo(exec, cluster, interactive)),
  };
  const child = spawn(programOf(exec), exec.args ?? [], {
    env,
    signal,
    killSignal: "SIGKILL",
    stdio: [interactive ? "inherit" : "ignore", "pipe", "pipe"],
  });
  let timer: NodeJS.Timeout | undefined;
  let waited: number | undefined;
  const allow = (limit: number): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      waited = limit;
      child.kill("SIGKILL");
      child.stdout.destroy();
    }, limit);
  };
  allow(patience.silent);
  const remarks = new Remarks(child.stderr, () => allow(patience.prompted));
  try {
    const [[code, killedBy], stdout] = await Promise.all([once(child, "exit"), text(child.stdout)]);
    await remarks.end();
    if (code === 0) {
      remarks.show();
      return stdout;
    }
    const said = remarks.quote() || `status ${code ?? killedBy}`;
    throw failure(exec, `failed (${said}); sign in again, and check that kubectl works`);
  } catch (error) {
    if (waited)
      throw failure(exec, `gave no answer in ${formatDuration(waited)}; run kubectl once in a terminal to sign in`);
    if (error instanceof UserError) throw error;
    if (codeOf(error) !== "ENOENT") throw failure(exec, `could not be run (${codeOf(error) ?? messageOf(error)})`);
    throw failure(exec, `is not installed or not on PATH; ${inOneLine(exec.installHint ?? "") || "install it"}`);
  } finally {
    await remarks.end();
    clearTimeout(timer);
  }
}

/** kubectl finds a plugin on its own PATH, whatever PATH it then gives it. Node.js would look on the latter. */
function programOf({ command, env }: ExecConfig): string {
  if (isAbsolute(command) || !env?.some(({ name }) => name === "PATH")) return command;
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, command)).find(existsSync) ?? command;
}

/**
 * A plugin's standard error. A prompt is passed on at once. The last words of a plugin that fails are only quoted in
 * the error, or each retry would print them again.
 */
class Remarks {
  private said = "";
  private isShown = false;
  private prompt?: NodeJS.Timeout;

  constructor(
    private readonly stream: Readable,
    onPrompt: () => void,
  ) {
    stream.setEncoding("utf8").on("data", (words: string) => {
      this.said = (this.said + words).slice(-32 * LONGEST_QUOTE);
      if (this.isShown) process.stderr.write(words);
      this.prompt ??= setTimeout(() => {
        this.show();
        onPrompt();
      }, PROMPT_AFTER);
    });
  }

  show(): void {
    if (!this.isShown && this.said) process.stderr.write(this.said);
    this.isShown = true;
  }

  /** A browser that the plugin opened can hold the pipe for hours. */
  async end(): Promise<void> {
    clearTimeout(this.prompt);
    const drained = new AbortController();
    finished(this.stream)
      .catch(() => {})
      .then(() => drained.abort());
    await pause(PROMPT_AFTER / 2, drained.signal);
    this.stream.destroy();
    clearTimeout(this.prompt);
  }

  quote(): string {
    const said = inOneLine(this.said);
    return said.length > LONGEST_QUOTE ? `…${said.slice(-LONGEST_QUOTE).replace(/^\S*/, "")}` : said;
  }
}

function inOneLine(words: string): string {
  return stripVTControlCharacters(words).trim().replace(/\s+/g, " ").replace(/\.$/, "");
}

function failure({ command }: ExecConfig, fault: string): UserError {
  return new UserError(`The credential plugin ${command} ${fault}.`);
}

function execInfo(exec: ExecConfig, cluster: Cluster, interactive: boolean): object {
  const describeCluster = (): object => {
    const ca = readPem(cluster.caData, cluster.caFile, "certificate authority");
    return {
      server: cluster.server,
      "tls-server-name": cluster.tlsServerName,
      "insecure-skip-tls-verify": cluster.skipTLSVerify || undefined,
      "certificate-authority-data": ca && Buffer.from(ca).toString("base64"),
      "proxy-url": cluster.proxyUrl,
      "disable-compression": cluster.disableCompression || undefined,
      config: cluster.execConfig ?? null,
    };
  };
  return {
    apiVersion: exec.apiVersion ?? "client.authentication.k8s.io/v1",
    kind: "ExecCredential",
    spec: { interactive, cluster: exec.provideClusterInfo ? describeCluster() : undefined },
  };
}
