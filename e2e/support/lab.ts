import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { mkdtemp, readFile, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse, stringify } from "yaml";

const SCRIPT = fileURLToPath(new URL("../lab/cluster", import.meta.url));
const TOOLS = process.env.LAB_TOOLS ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "lab-cluster");

export interface AuditEvent {
  verb: string;
  requestURI: string;
  userAgent?: string;
  user: { username?: string };
  objectRef?: { apiGroup?: string; resource?: string; subresource?: string; namespace?: string; name?: string };
  responseStatus?: { code: number };
}

/** Why tests that need the lab cannot run, or nothing when they can. In CI they must run, so there it throws. */
export function labSkipReason(): string | undefined {
  if (process.env.RETRACE_LAB_DIR) return undefined;
  const reason = "No lab cluster: run `npm test`, or `e2e/lab/cluster up DIR` and set RETRACE_LAB_DIR=DIR.";
  if (process.env.CI === "true") throw new Error(reason);
  return reason;
}

/** Resolves with standard output, and rejects with standard error unless the exit status is 0. */
function run(command: string, args: string[], input = ""): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn(command, args, { env: { ...process.env, ...lab.env } });
    let stdout = "";
    let stderr = "";
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      stdout += text;
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr += text;
    });
    child.on("error", reject).on("close", (status) => {
      if (status === 0) resolve(stdout);
      else reject(new Error(`${command} ${args.join(" ")} exited with ${status}: ${stderr}`));
    });
    // A command that reads nothing may exit before its input is written; its status tells the story.
    child.stdin.on("error", () => {}).end(input);
  });
}

/** Several objects, as `kubectl -f -` reads them. */
export function toStream(objects: object[]): string {
  return objects.map((item) => JSON.stringify(item)).join("\n");
}

/** The cluster that `e2e/lab/cluster` started in RETRACE_LAB_DIR, as its administrator. */
export const lab = {
  get dir(): string {
    return process.env.RETRACE_LAB_DIR ?? "";
  },

  get kubeconfig(): string {
    return join(lab.dir, "admin.kubeconfig");
  },

  get port(): number {
    return Number(new URL(parse(readFileSync(lab.kubeconfig, "utf8")).clusters[0].cluster.server).port);
  },

  /** Puts kubectl on the PATH, and points it at the lab. */
  get env(): { PATH: string; KUBECONFIG: string } {
    return { PATH: `${join(TOOLS, "conda/bin")}${delimiter}${process.env.PATH}`, KUBECONFIG: lab.kubeconfig };
  },

  kubectl(args: string[], input?: string): Promise<string> {
    return run("kubectl", args, input);
  },

  apply(objects: string | object | object[]): Promise<string> {
    const input = typeof objects === "string" ? objects : toStream([objects].flat());
    // Loading the server's OpenAPI documents would cost far more than the request itself.
    return lab.kubectl(["apply", "--validate=false", "--openapi-patch=false", "-f", "-"], input);
  },

  shell(command: string): Promise<string> {
    return run("bash", ["-e", "-o", "pipefail", "-c", command]);
  },

  /** The path of a kubeconfig, with the context `lab`, for an existing account given as `namespace/name`. */
  async kubeconfigFor(serviceAccount: string | { namespace: string; name: string }): Promise<string> {
    const [namespace = "", name = ""] =
      typeof serviceAccount === "string" ? serviceAccount.split("/") : [serviceAccount.namespace, serviceAccount.name];
    const token = (await lab.kubectl(["-n", namespace, "create", "token", name, "--duration=24h"])).trim();
    const config = {
      ...parse(await readFile(lab.kubeconfig, "utf8")),
      users: [{ name, user: { token } }],
      contexts: [{ name: "lab", context: { cluster: "lab", user: name } }],
    };
    const path = join(await mkdtemp(join(lab.dir, "account-")), "kubeconfig");
    await writeFile(path, stringify(config), { mode: 0o600 });
    return path;
  },

  /** Kills the API server at once, and resolves when its replacement is ready, at least 3 s later. */
  async killApiServer(): Promise<void> {
    await run(SCRIPT, ["kill-api-server", lab.dir]);
    await lab.shell("for _ in {1..120}; do sleep 1; kubectl get --raw /readyz && exit; done; exit 1");
  },

  /** Every request so far, except those of the control plane and of accounts in kube-system. */
  async auditLog(): Promise<AuditEvent[]> {
    const lines = (await readFile(join(lab.dir, "logs/audit.log"), "utf8")).split("\n");
    return lines.slice(0, -1).map((line) => JSON.parse(line));
  },
};
