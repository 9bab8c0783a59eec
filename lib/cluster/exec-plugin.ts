import { execFile } from "node:child_process";
import { z } from "zod";
import { UserError } from "@/lib/model/errors";
import { formatDuration, MINUTE, type Millis } from "@/lib/model/time";
import { type Cluster, type ExecConfig, readPem } from "./kubeconfig-file";

/** Long enough for a plugin that opens a browser to sign in. */
const PLUGIN_TIMEOUT = MINUTE;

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

/** Runs a kubeconfig's credential plugin, without a terminal. */
export async function runExecPlugin(
  exec: ExecConfig,
  cluster: Cluster,
  timeout: number = PLUGIN_TIMEOUT,
): Promise<Issued> {
  const status = parseOutput(await run(exec, cluster, timeout));
  if (!status?.token && !(status?.clientCertificateData && status.clientKeyData))
    throw new UserError(
      `The credential plugin ${exec.command} printed no token or certificate; check that kubectl works with this context.`,
    );
  return {
    token: status.token ?? undefined,
    cert: status.clientCertificateData ?? undefined,
    key: status.clientKeyData ?? undefined,
    expiresAt: Date.parse(status.expirationTimestamp ?? "") || undefined,
  };
}

function parseOutput(stdout: string): z.infer<typeof outputSchema>["status"] | undefined {
  try {
    return outputSchema.parse(JSON.parse(stdout)).status;
  } catch {
    return undefined;
  }
}

function run(exec: ExecConfig, cluster: Cluster, timeout: number): Promise<string> {
  const env = {
    ...process.env,
    ...Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify(execInfo(exec, cluster)),
  };
  return new Promise((resolve, reject) => {
    const child = execFile(
      exec.command,
      exec.args ?? [],
      { env, timeout, killSignal: "SIGKILL" },
      (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        const said = stderr.trim().split("\n").at(-1)?.slice(0, 300);
        const hint = exec.installHint?.trim().replace(/\s+/g, " ").replace(/\.$/, "");
        let fault = `failed (${said || `status ${error.code ?? error.signal}`}); sign in again, and check that kubectl works`;
        if (error.code === "ENOENT") fault = `is not installed or not on PATH; ${hint || "install it"}`;
        else if (error.killed)
          fault = `gave no answer in ${formatDuration(timeout)}; run kubectl once in a terminal to sign in`;
        reject(new UserError(`The credential plugin ${exec.command} ${fault}.`));
      },
    );
    child.stdin?.end();
  });
}

function execInfo(exec: ExecConfig, cluster: Cluster): object {
  const describeCluster = (): object => {
    const ca = readPem(cluster.caData, cluster.caFile, "certificate authority");
    return {
      server: cluster.server,
      "tls-server-name": cluster.tlsServerName,
      "insecure-skip-tls-verify": cluster.skipTLSVerify,
      "certificate-authority-data": ca && Buffer.from(ca).toString("base64"),
      "proxy-url": cluster.proxyUrl,
    };
  };
  return {
    apiVersion: exec.apiVersion ?? "client.authentication.k8s.io/v1",
    kind: "ExecCredential",
    spec: { interactive: false, cluster: exec.provideClusterInfo ? describeCluster() : undefined },
  };
}
