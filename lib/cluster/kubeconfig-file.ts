import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { parseAllDocuments } from "yaml";
import { z } from "zod";
import { codeOf, messageOf, UserError } from "@/lib/model/errors";
import { decodeText } from "@/lib/model/text";

const text = z.string().nullish();
const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
/** kubectl reads YAML 1.1, where `yes` and `on` are true. */
const flag = z.union([z.boolean(), z.stringbool()]).nullish();
const name = scalar.nullish().transform((value) => value ?? "");

/** The parser would stop at 100, and a file of many clusters can share one anchor more often. */
const MOST_ALIASES = 10_000;
const EXEC_EXTENSION = "client.authentication.k8s.io/exec";

const execSchema = z.object({
  command: name,
  apiVersion: text,
  args: z.array(scalar).nullish(),
  env: z.array(z.object({ name, value: scalar.nullish() })).nullish(),
  installHint: text,
  provideClusterInfo: flag,
  interactiveMode: text,
});

// The Kubernetes client's own reader drops `extensions`, `tokenFile` and `as-groups`.
const clusterSchema = z.object({
  server: text,
  "certificate-authority": text,
  "certificate-authority-data": text,
  "insecure-skip-tls-verify": flag,
  "tls-server-name": text,
  "proxy-url": text,
  "disable-compression": flag,
  extensions: z.array(z.object({ name, extension: z.unknown().optional() })).nullish(),
});

const contextSchema = z.object({ cluster: name, user: name, namespace: name });

const userSchema = z.object({
  token: scalar.nullish(),
  tokenFile: text,
  username: text,
  password: scalar.nullish(),
  "client-certificate": text,
  "client-certificate-data": text,
  "client-key": text,
  "client-key-data": text,
  as: text,
  "as-uid": text,
  "as-groups": z.array(z.string()).nullish(),
  "as-user-extra": z.record(z.string(), z.array(z.string())).nullish(),
  "auth-provider": z.object({ name, config: z.record(z.string(), scalar.nullish()).nullish() }).nullish(),
  exec: execSchema.nullish(),
});

const fileSchema = z.object({
  "current-context": scalar.nullish(),
  clusters: z.array(z.object({ name, cluster: clusterSchema.nullish() })).nullish(),
  contexts: z.array(z.object({ name, context: contextSchema.nullish() })).nullish(),
  users: z.array(z.object({ name, user: userSchema.nullish() })).nullish(),
});

export type ExecConfig = z.infer<typeof execSchema>;
export type User = z.infer<typeof userSchema>;
type Context = z.infer<typeof contextSchema>;
type Locate = (path: string | null | undefined) => string | undefined;

export interface Cluster {
  server: string;
  caData?: string;
  caFile?: string;
  skipTLSVerify?: boolean;
  tlsServerName?: string;
  proxyUrl?: string;
  disableCompression?: boolean;
  /** What a credential plugin is to be told about this cluster. */
  execConfig?: unknown;
}

export interface Kubeconfig {
  currentContext?: string;
  clusters: Map<string, Cluster>;
  contexts: Map<string, Context>;
  users: Map<string, User>;
}

/** Merges as kubectl does: the first file to set a name, or the current context, wins. */
export function readKubeconfigs(files: string[]): Kubeconfig {
  const merged: Kubeconfig = { clusters: new Map(), contexts: new Map(), users: new Map() };
  for (const file of files) {
    const config = parseFile(file);
    const locate: Locate = (path) => (path ? resolve(dirname(file), path) : undefined);
    merged.currentContext ||= config["current-context"] ?? undefined;
    for (const { name, cluster } of config.clusters ?? [])
      if (cluster?.server) keepFirst(merged.clusters, name, clusterOf(cluster, locate));
    for (const { name, context } of config.contexts ?? []) if (context) keepFirst(merged.contexts, name, context);
    for (const { name, user } of config.users ?? []) keepFirst(merged.users, name, locateFiles(user ?? {}, locate));
  }
  return merged;
}

function keepFirst<T>(entries: Map<string, T>, name: string, entry: T): void {
  if (!entries.has(name)) entries.set(name, entry);
}

function clusterOf(written: z.infer<typeof clusterSchema>, locate: Locate): Cluster {
  return {
    server: written.server ?? "",
    caData: written["certificate-authority-data"] || undefined,
    caFile: locate(written["certificate-authority"]),
    skipTLSVerify: written["insecure-skip-tls-verify"] ?? false,
    tlsServerName: written["tls-server-name"] || undefined,
    proxyUrl: written["proxy-url"] || undefined,
    disableCompression: written["disable-compression"] ?? false,
    execConfig: written.extensions?.find((extension) => extension.name === EXEC_EXTENSION)?.extension,
  };
}

function locateFiles(user: User, locate: Locate): User {
  const { exec } = user;
  return {
    ...user,
    tokenFile: locate(user.tokenFile),
    "client-certificate": locate(user["client-certificate"]),
    "client-key": locate(user["client-key"]),
    // A bare command is looked up on PATH.
    exec: exec && /[\\/]/.test(exec.command) ? { ...exec, command: locate(exec.command) ?? exec.command } : exec,
  };
}

function parseFile(file: string): z.infer<typeof fileSchema> {
  const source = decodeText(readConfigured(file, "kubeconfig"));
  let document: unknown;
  try {
    // kubectl reads the first document, and no further.
    const [first] = parseAllDocuments(source, { uniqueKeys: false, merge: true, logLevel: "error" });
    if (first?.errors[0]) throw first.errors[0];
    document = first?.toJS({ maxAliasCount: MOST_ALIASES });
  } catch (error) {
    // The parser's message goes on to quote the file, which holds credentials.
    const place = / at line \d+/.exec(messageOf(error))?.[0] ?? "";
    throw new UserError(`The kubeconfig ${file} is not valid YAML${place}; fix it, or name another with --kubeconfig.`);
  }
  const result = fileSchema.safeParse(document ?? {});
  if (result.success) return result.data;
  const field = result.error.issues[0]?.path.join(".");
  const fault = field ? `has an invalid value at ${field}` : "is not a kubeconfig";
  throw new UserError(`The file ${file} ${fault}; fix it, or name another with --kubeconfig.`);
}

const FILE_FAULTS: Record<string, string> = {
  ENOENT: "does not exist; check the path",
  ENOTDIR: "does not exist; check the path",
  EACCES: "may not be read by this user; check its permissions",
  EISDIR: "is a folder; name the file inside it",
};

/** Reads a kubeconfig, or a file that one names. */
export function readConfigured(file: string, role: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    const fault = FILE_FAULTS[codeOf(error) ?? ""] ?? `cannot be read (${messageOf(error)}); check the path`;
    throw new UserError(`The ${role} ${file} ${fault}.`);
  }
}

/** A certificate or key, given inline as base64 or as a file. */
export function readPem(
  data: string | null | undefined,
  file: string | null | undefined,
  role: string,
): string | undefined {
  if (data) return Buffer.from(String(data), "base64").toString();
  return file ? readConfigured(file, role).toString() : undefined;
}
