import type { TimedLine } from "./entry";
import type { Condition } from "./inventory";
import type { Ref } from "./ref";

export interface ManagedFieldsEntry {
  manager?: string;
  operation?: string;
  subresource?: string;
  time?: string;
  fieldsV1?: Record<string, unknown>;
}

export interface ObjectMeta {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  deletionGracePeriodSeconds?: number;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: { apiVersion: string; kind: string; name: string; uid: string; controller?: boolean }[];
  managedFields?: ManagedFieldsEntry[];
}

/** An object as the API server sends it. `apiVersion` and `kind` are filled in for list items too. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
  spec?: Record<string, unknown>;
  status?: Record<string, unknown> & { conditions?: (Condition & { observedGeneration?: number })[] };
  [field: string]: unknown;
}

/** A kind that the API server serves, at its preferred version. */
export interface ApiResource {
  /** Empty for the core group. */
  group: string;
  version: string;
  kind: string;
  plural: string;
  shortNames: string[];
  namespaced: boolean;
  verbs: string[];
  subresources: string[];
}

/** "Not there" and "not allowed to look" are different answers. `partial` is what a dump has of a list that it lacks. */
export type Lookup<T> =
  { state: "found"; value: T } | { state: "absent" } | { state: "unreadable"; reason: string; partial?: T };

/** Names a kind by `kind`, plural or short name, in any case. With no group, the core and built-in groups win. */
export interface KindQuery {
  group?: string;
  kind: string;
}

/** Who the API server takes someone for. An authorizer may narrow a token by `extra`, as OpenShift's scopes do. */
export interface UserInfo {
  user: string;
  groups: string[];
  uid?: string;
  extra?: Record<string, string[]>;
}

export interface AccessQuestion extends UserInfo {
  verb: string;
  group: string;
  resource: string;
  subresource?: string;
  namespace?: string;
  name?: string;
}

export interface ListOptions {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  limit?: number;
  /** Only `metadata` is wanted. */
  metadataOnly?: boolean;
}

export interface LogAddress {
  namespace: string;
  pod: string;
  container: string;
  /** The run before the container's last restart. */
  previous?: boolean;
  /** How many of its last lines to read, in place of `LOG_TAIL.lines`. */
  lines?: number;
}

/** How much of a log's end is read. It has room for a stack trace or a usage text below the line that matters. */
export const LOG_TAIL = { lines: 300, lineLength: 8 * 1024 };

/** Read-only questions to one cluster. No method throws, and any about a Secret is `unreadable` without a request. */
export interface ClusterReader {
  /** The kubeconfig context, for the commands that a check leaves to the user. */
  context?: string;
  /** It answers from files, so reads cost nothing and there will be no later look. */
  isDump?: boolean;
  /** Cached for a few seconds. */
  resources(): Promise<Lookup<ApiResource[]>>;
  /** `absent` when the kind is not served. */
  resolve(query: KindQuery): Promise<Lookup<ApiResource>>;
  /** `absent` when the object, or its kind, does not exist. The namespace is ignored for cluster-scoped kinds. */
  get(ref: Ref & { kind: string }): Promise<Lookup<KubeObject>>;
  list(query: KindQuery, options?: ListOptions): Promise<Lookup<KubeObject[]>>;
  /** The last lines of one run of a container, not yet redacted. `absent` when there is no such run. */
  logTail(address: LogAddress): Promise<Lookup<TimedLine[]>>;
  /** A SubjectAccessReview. */
  reviewAccess(question: AccessQuestion): Promise<Lookup<{ allowed: boolean; reason?: string }>>;
  /** A TokenReview; `absent` when the token is rejected. */
  reviewToken(token: string): Promise<Lookup<UserInfo>>;
}

export interface WatchHandlers {
  /** Called for each listed, added or changed object. After a relist, unchanged objects come again. */
  upsert(object: KubeObject): void;
  /** Also called for an object that a relist no longer finds, and then with only its identity. */
  remove(object: KubeObject): void;
  /** The first list is complete, or was refused. */
  synced?(): void;
}

/** List, then watch, in the namespaces that are wanted and allowed, until the signal aborts. Reports its own `Source`. */
export type Watch = (
  resource: ApiResource,
  handlers: WatchHandlers,
  options: {
    signal: AbortSignal;
    fieldSelector?: string;
    labelSelector?: string;
    metadataOnly?: boolean;
    /** In every namespace that is allowed, even when only some are wanted. */
    everywhere?: boolean;
    /** Tells its source from another watch of the same kind. */
    purpose?: string;
  },
) => void;

export function groupOf(apiVersion: string): string {
  const slash = apiVersion.indexOf("/");
  return slash < 0 ? "" : apiVersion.slice(0, slash);
}

export function refOf({ apiVersion, kind, metadata: { namespace, name } }: KubeObject): Ref & { kind: string } {
  const group = groupOf(apiVersion);
  return { ...(group && { group }), kind, ...(namespace && { namespace }), name };
}

/** The owner that controls an object, else its first. */
export function ownerOf({ metadata }: KubeObject): (Ref & { kind: string }) | undefined {
  const owner = metadata.ownerReferences?.find(({ controller }) => controller) ?? metadata.ownerReferences?.[0];
  if (!owner) return undefined;
  const namespace = owner.kind === "Node" ? undefined : metadata.namespace;
  return refOf({ apiVersion: owner.apiVersion, kind: owner.kind, metadata: { name: owner.name, namespace } });
}
