import { existsSync, readFileSync } from "node:fs";
import { isIPv6 } from "node:net";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { UserError } from "@/lib/model/errors";
import { type Cluster, type Kubeconfig, readKubeconfigs, type User } from "./kubeconfig-file";

const SERVICE_ACCOUNT_DIR = "/var/run/secrets/kubernetes.io/serviceaccount";
const CONTEXTS_LISTED = 20;
const USER_INFO = /(?<=^\w+:\/\/)[^/]*@/;

/** One cluster and the way in. Plain data, so it can cross to a thread; it holds credentials, so never print it. */
export interface Target {
  name: string;
  /** Absent in-cluster. */
  context?: string;
  server: string;
  /** The context's namespace, or the pod's own. */
  namespace?: string;
  cluster: Cluster;
  user: User;
  /** The kubeconfigs that it came from, which are read again when its credentials are refused. */
  files: string[];
}

interface Targets {
  targets: Target[];
  /** Why there are none. */
  problem?: string;
}

/** Finds clusters by kubectl's rules. Only what the user named outright is worth refusing to start for. */
export function loadTargets(
  options: { kubeconfig?: string; contexts?: string[] },
  serviceAccountDir: string = SERVICE_ACCOUNT_DIR,
): Targets {
  const contexts = [...new Set(options.contexts)];
  try {
    const candidates = options.kubeconfig ? [resolve(options.kubeconfig)] : defaultFiles();
    const files = options.kubeconfig ? candidates : candidates.filter(existsSync);
    const config = readKubeconfigs(files);
    if (contexts.length > 0) return { targets: contexts.map((context) => targetOf(config, context, files)) };
    if (config.currentContext) return { targets: [targetOf(config, config.currentContext, files)] };
    const inCluster = options.kubeconfig ? undefined : inClusterTarget(serviceAccountDir);
    if (inCluster) return { targets: [inCluster] };
    throw new UserError(
      files.length === 0
        ? `No kubeconfig was found at ${candidates.join(" or ")}; set KUBECONFIG or pass --kubeconfig.`
        : `The kubeconfig ${files.join(", ")} sets no current context; ${contextAdvice(config)}.`,
    );
  } catch (error) {
    if (options.kubeconfig || contexts.length > 0 || !(error instanceof UserError)) throw error;
    return { targets: [], problem: error.message };
  }
}

/** The user as the kubeconfig has it now, since `kubectl config set-credentials` and login tools rewrite it. */
export function currentUserOf(target: Target): User {
  if (!target.context) return target.user;
  try {
    const reloaded = targetOf(readKubeconfigs(target.files), target.context, target.files);
    // Credentials that are meant for another server are never sent to this one.
    return reloaded.server === target.server ? reloaded.user : target.user;
  } catch {
    return target.user;
  }
}

function defaultFiles(): string[] {
  const listed = (process.env.KUBECONFIG ?? "").split(delimiter).filter(Boolean);
  return listed.length > 0 ? [...new Set(listed.map((file) => resolve(file)))] : [join(homedir(), ".kube", "config")];
}

function targetOf(config: Kubeconfig, name: string, files: string[]): Target {
  const context = config.contexts.get(name);
  if (!context) {
    const where = files.length > 0 ? `is not in ${files.join(", ")}` : "is unknown, because no kubeconfig was found";
    throw new UserError(`The context "${name}" ${where}; ${contextAdvice(config)}.`);
  }
  const cluster = config.clusters.get(context.cluster);
  if (!cluster)
    throw new UserError(
      `The context "${name}" names the cluster "${context.cluster}", for which the kubeconfig gives no server; add one with kubectl config set-cluster.`,
    );
  const user = config.users.get(context.user) ?? {};
  // The address is shown in errors and on pages, so it keeps no password.
  const server = withScheme(cluster).replace(USER_INFO, "").replace(/\/$/, "");
  if (!URL.canParse(server) || !/^https?:/i.test(server))
    throw new UserError(
      `The server of the cluster "${context.cluster}" is not an HTTP or HTTPS address; correct it with kubectl config set-cluster.`,
    );
  return { name, context: name, server, namespace: context.namespace || undefined, cluster, user, files };
}

/** To kubectl a bare `localhost:8001` is plain HTTP. Settings for TLS show that it was not meant so. */
function withScheme({ server, caData, caFile, skipTLSVerify }: Cluster): string {
  if (server.includes("://")) return server;
  return `${caData || caFile || skipTLSVerify ? "https" : "http"}://${server}`;
}

function contextAdvice({ contexts }: Kubeconfig): string {
  const names = [...contexts.keys()].sort();
  if (names.length === 0) return "name a kubeconfig that has a context with --kubeconfig";
  const rest = names.length > CONTEXTS_LISTED ? ` and ${names.length - CONTEXTS_LISTED} more` : "";
  return `pass --context with one of: ${names.slice(0, CONTEXTS_LISTED).join(", ")}${rest}`;
}

function inClusterTarget(dir: string): Target | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
  const tokenFile = join(dir, "token");
  if (!host || !port || !existsSync(tokenFile)) return undefined;
  const name = "in-cluster";
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const namespaceFile = join(dir, "namespace");
  return {
    name,
    server,
    namespace: existsSync(namespaceFile) ? readFileSync(namespaceFile, "utf8").trim() : undefined,
    cluster: { server, caFile: join(dir, "ca.crt") },
    user: { tokenFile },
    files: [],
  };
}
